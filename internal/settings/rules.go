package settings

import (
	"cmp"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
)

// Switches are the entries of the rules key, in the file's order.
type Switches []Switch

// Switch turns one rule, given by code or name, on or off.
type Switch struct {
	Rule     string
	On       bool
	Severity finding.Severity // empty for the rule's own
	line     int
}

// UnmarshalYAML keeps each switch's line, for Validate. Settings.check has rejected the invalid ones.
func (sw *Switches) UnmarshalYAML(node *yaml.Node) error {
	for pair := range slices.Chunk(node.Content, 2) {
		entry, _ := decodeSwitch(pair[0], pair[1])
		*sw = append(*sw, entry)
	}
	return nil
}

func decodeSwitch(key, value *yaml.Node) (sw Switch, ok bool) {
	sw = Switch{Rule: key.Value, line: key.Line}
	if value.Decode(&sw.Severity) == nil && (sw.Severity == finding.Error || sw.Severity == finding.Warning) {
		sw.On = true
		return sw, true
	}
	sw.Severity = ""
	ok = value.ShortTag() != "!!null" && value.Decode(&sw.On) == nil
	return sw, ok
}

func (s *Settings) switchOf(r rule.Info) Switch {
	if i := slices.IndexFunc(s.Rules, func(sw Switch) bool { return r.Is(sw.Rule) }); i >= 0 {
		return s.Rules[i]
	}
	return Switch{On: !r.Off}
}

// Enabled reports whether a rule is on.
func (s *Settings) Enabled(r rule.Info) bool { return s.switchOf(r).On }

// Severity returns the severity of a rule's findings.
func (s *Settings) Severity(r rule.Info) finding.Severity {
	return cmp.Or(s.switchOf(r).Severity, r.Severity)
}

// Validate rejects a switch that names none of the rules, or one that another switch names too.
func (s *Settings) Validate(rules []rule.Info) error {
	var errs []error
	firstLine := map[string]int{}
	for _, sw := range s.Rules {
		i := slices.IndexFunc(rules, func(r rule.Info) bool { return r.Is(sw.Rule) })
		if i < 0 {
			var names []string
			for _, r := range rules {
				names = append(names, r.Name)
			}
			errs = append(errs, s.errorAt(sw.line, "unknown rule %q%s (opvet explain lists the rules)", sw.Rule, hint(sw.Rule, names)))
			continue
		}
		r := rules[i]
		if line, seen := firstLine[r.Code]; seen {
			errs = append(errs, s.errorAt(sw.line, "%s %s is already set on line %d", r.Code, r.Name, line))
		}
		firstLine[r.Code] = sw.line
	}
	return errors.Join(errs...)
}
