package reference

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/internal/output/markdown"
	"github.com/opvet/opvet/internal/text/document"
	"github.com/opvet/opvet/internal/text/grammar"
)

var docsDrift = &check.Rule{Info: check.Info{
	Code: "OP406", Name: "docs-drift", Severity: check.Error,
	Summary: "a generated section of a Markdown file differs from the source",
	Doc: "`opvet docs` writes the text between `<!-- opvet:tools -->` or `<!-- opvet:commands -->` and `<!-- /opvet -->`. " +
		"The rule reports a section that it would change, and a marker that names no program or command, or lacks its partner.\n\n" +
		"Sections describe the build that manifests do. They are not compared when the program is linted for another.",
}}

// Subject is a main package, as a generated section describes it.
type Subject struct {
	Dir     string
	Binary  string
	Surface *inventory.Surface
	// Helper is set if the settings say that it has no contract, and OtherBuild if it was not loaded as for its manifest.
	Helper, OtherBuild bool
}

// Section is a generated part of a Markdown file.
type Section struct {
	Marker document.Comment
	// End is where the closing marker begins. The section begins where Marker ends.
	End int
	// Text is what belongs between the markers, unless Err says why there is no telling.
	Text string
	Err  error
	// Unknown counts what is missing from Text, since it is not known.
	Unknown    int
	OtherBuild bool
}

// IsMarker reports whether a comment opens or closes a section.
func IsMarker(c document.Comment) bool {
	return c.Level > 0 && slices.Contains([]string{"opvet:tools", "opvet:commands", "/opvet"}, strings.Fields(c.Text)[0])
}

// Sections returns those of a document, given its comments.
func Sections(d Document, comments []document.Comment, subjects []Subject) (sections []Section) {
	markers := slices.DeleteFunc(slices.Clone(comments), func(c document.Comment) bool { return !IsMarker(c) })
	for i := 0; i < len(markers); i++ {
		s := Section{Marker: markers[i], End: markers[i].End}
		switch {
		case s.Marker.Text == "/opvet":
			s.Err = errors.New("this marker closes no section")
		case i+1 == len(markers) || markers[i+1].Text != "/opvet":
			s.Err = errors.New("this section is never closed; end it with <!-- /opvet -->")
		case s.Marker.Nested || markers[i+1].Nested:
			s.Err, i = errors.New("a section cannot be within a list, a quote or an HTML element; put an empty line before each marker"), i+1
		default:
			i++
			s.End = markers[i].Start
			s.Err = s.generate(d, subjects)
		}
		sections = append(sections, s)
	}
	return sections
}

func (s *Section) generate(d Document, subjects []Subject) error {
	words := strings.Fields(s.Marker.Text)
	kind, words := strings.TrimPrefix(words[0], "opvet:"), words[1:]
	subjects, err := choose(subjects, kind, words, d.File)
	if err != nil {
		return err
	}
	var r markdown.Reference
	var tools []*inventory.Operation
	for _, subject := range subjects {
		s.OtherBuild, tools = s.OtherBuild || subject.OtherBuild, append(tools, subject.Surface.Operations...)
		if root := mainTree(subject.Surface); root != nil && kind == "commands" {
			path, err := descend(root, words[min(1, len(words)):])
			if err != nil {
				return err
			}
			r.Commands(path, s.Marker.Level)
		}
	}
	if kind == "tools" {
		if len(words) > 1 {
			return errors.New("opvet:tools takes only the name of a program")
		}
		slices.SortStableFunc(tools, func(a, b *inventory.Operation) int { return strings.Compare(a.Name, b.Name) })
		r.Tools(slices.DeleteFunc(tools, func(o *inventory.Operation) bool { return !o.Reached }), s.Marker.Level)
	}
	if s.Text, s.Unknown = "\n\n"+r.String()+"\n", r.Unknown; r.String() == "" {
		return fmt.Errorf("no %s were found to describe; opvet inspect shows what was", kind)
	}
	if lines := bytes.Count(d.Data, []byte("\n")); 2*bytes.Count(d.Data, []byte("\r\n")) > lines {
		s.Text = strings.ReplaceAll(s.Text, "\n", "\r\n")
	}
	return nil
}

// mainTree returns a program's command line, or nil. Of several, the others are those of its libraries and special modes.
func mainTree(s *inventory.Surface) (tree *inventory.Command) {
	best := 0
	for _, root := range s.Commands {
		size := len(slices.Collect(root.Tree()))
		if root.Executed {
			size *= 2
		}
		if root.Reached && size > best {
			tree, best = root, size
		}
	}
	return tree
}

// choose returns the program that a marker names. Without a name, it returns those nearest to the file.
func choose(subjects []Subject, kind string, words []string, file string) ([]Subject, error) {
	var names []string
	keep := func(test func(Subject) bool) []Subject {
		return slices.DeleteFunc(slices.Clone(subjects), func(s Subject) bool { return !test(s) })
	}
	subjects = keep(func(s Subject) bool {
		names = append(names, s.Binary)
		return kind == "tools" && len(s.Surface.Operations) > 0 || kind == "commands" && len(s.Surface.Commands) > 0
	})
	if len(words) == 0 {
		subjects = keep(func(s Subject) bool { return !s.Helper })
		return nearest(subjects, func(s Subject) string { return s.Dir }, file), nil
	}
	for _, test := range []func(Subject) bool{
		func(s Subject) bool {
			return s.Dir == filepath.Join(filepath.Dir(file), words[0]) && strings.HasPrefix(words[0], ".")
		},
		func(s Subject) bool { return s.Binary == words[0] },
		func(s Subject) bool {
			return slices.ContainsFunc(s.Surface.Commands, func(c *inventory.Command) bool { return c.Executed && c.Name == words[0] })
		},
	} {
		if named := keep(test); len(named) > 0 {
			return nearest(named, func(s Subject) string { return s.Dir }, file), nil
		}
	}
	return nil, fmt.Errorf("no program %q has %s%s", words[0], kind, hint("", grammar.Nearest(words[0], slices.DeleteFunc(names, func(name string) bool { return name == words[0] }))))
}

// descend returns the commands that some words lead through.
func descend(root *inventory.Command, words []string) ([]*inventory.Command, error) {
	path := []*inventory.Command{root}
	for _, word := range words {
		c := path[len(path)-1]
		var names []string
		for _, sub := range c.Commands {
			names = append(names, sub.Name)
		}
		i := slices.Index(names, word)
		if i < 0 {
			return nil, fmt.Errorf("%q has no command %q%s", c.Path, word, hint("", grammar.Nearest(word, names)))
		}
		path = append(path, c.Commands[i])
	}
	return path, nil
}

// Stale reports whether the section of a document differs from its text, in more than the ends of its lines.
func (s Section) Stale(d Document) bool { return s.Err == nil && s.firstChange(d) != "" }

// firstChange describes the first line in which the section differs from its text, or is empty.
func (s Section) firstChange(d Document) string {
	lines := func(text string) []string {
		return strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), "\n")
	}
	have, want := lines(string(d.Data[s.Marker.End:s.End])), lines(s.Text)
	first := func(lines []string) string { return strings.TrimSpace(cmp.Or(lines...)) }
	const shown = 80
	for i := range max(len(have), len(want)) {
		switch {
		case i >= len(want) || i < len(have) && have[i] != want[i] && have[i] != "" && slices.Contains(have, want[i]) && !slices.Contains(want, have[i]):
			return fmt.Sprintf("it has %.*q", shown, first(have[i:]))
		case i >= len(have) || have[i] != want[i]:
			return fmt.Sprintf("it lacks %.*q", shown, first(want[i:]))
		}
	}
	return ""
}

// Drift returns the faults of a document's sections.
func Drift(d Document, sections []Section) (faults []DocumentFault) {
	for _, s := range sections {
		f := finding.Finding{
			Code: docsDrift.Code, Rule: docsDrift.Name, Severity: docsDrift.Severity,
			Subject: s.Marker.Text, Position: d.Position(s.Marker.Start), Declaration: filepath.Base(d.File),
		}
		switch {
		case s.OtherBuild:
			continue
		case s.Err != nil:
			f.Message = s.Err.Error()
		case s.Stale(d):
			f.Message = "this section is stale: " + s.firstChange(d) + "; run: opvet docs"
		default:
			continue
		}
		faults = append(faults, DocumentFault{f, s.Marker.Start})
	}
	return faults
}
