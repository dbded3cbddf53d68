package opschema

import (
	"cmp"
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/json/payload"
)

// Check returns what is wrong with a value, or nil. No message quotes a secret.
// It passes over the rare keywords that make a patched schema [Patch.Unchecked].
func (s *Schema) Check(value any) payload.Faults {
	var c checker
	faults := c.check(s, value)
	if faults == nil {
		return nil
	}
	for i, f := range faults {
		if s.SecretAt(f.Path) {
			faults[i].Message = f.Redacted
		}
	}
	return faults.Sorted()
}

type checker struct {
	// references remembers the outcome of each $ref on each value. Without that, a recursive union takes exponential time.
	references map[visit]payload.Faults
}

// fault makes a fault from one of the wordings of package payload.
func fault(keyword string) func(demand, got string) payload.Faults {
	return func(demand, got string) payload.Faults {
		return payload.Faults{{Keyword: keyword, Message: demand + got, Redacted: demand}}
	}
}

// under moves faults down to one member of the value.
func under(token string, faults payload.Faults) payload.Faults {
	for i := range faults {
		faults[i].Path = append([]string{token}, faults[i].Path...)
	}
	return faults
}

// check returns faults whose paths start at value. The caller may change them.
func (c *checker) check(s *Schema, value any) (faults payload.Faults) {
	if v, ok := value.(GoValue); ok {
		if value = v.JSON; value == nil {
			return nil
		}
	}
	switch {
	case s == nil:
		return nil
	case s.Never:
		return fault("not")("is not allowed", "")
	case s.Form == Duration && (value != nil || !s.Nullable()):
		faults = s.checkDuration(value)
	case !s.Types.allows(value):
		return fault("type")(payload.WrongType(s.Types.Names(), strings.Replace(TypeOf(value).Name(), "integer", "number", 1)))
	case s.Enum != nil && !slices.ContainsFunc(s.Enum, func(choice any) bool { return equal(value, choice) }):
		faults = s.notAmong(value)
	default:
		faults = c.checkByType(s, value)
	}
	if s.Patched != nil {
		faults = append(faults, c.checkPatched(s.Patched, value)...)
	}
	if faults != nil && s.Secret() {
		for i := range faults {
			faults[i].Message = faults[i].Redacted
		}
	}
	return faults
}

func (s *Schema) notAmong(value any) payload.Faults {
	if s.Secret() {
		return fault("enum")("is not one of the allowed values", "")
	}
	return fault("enum")(payload.NotAmong(s.Enum, value))
}

func (c *checker) checkByType(s *Schema, value any) (faults payload.Faults) {
	switch v := value.(type) {
	case json.Number:
		for _, b := range s.Bounds {
			if b.unit() == "" && !b.allowsNumber(v) {
				faults = append(faults, fault(b.Keyword)(payload.OutOfBounds(b.relation(), rational(b.Limit), rational(v)))...)
			}
		}
	case string:
		if s.Form == Time {
			if _, err := parseTime(v); err != nil {
				return fault("format")("must be a date such as 2027-01-31, or a time such as 2027-01-31T09:30:00Z", ", not "+payload.Show(v))
			}
		}
		if len(s.Bounds) > 0 {
			faults = s.checkSize("character", utf8.RuneCountInString(v))
		}
		if s.Pattern != "" && !matches(s.Pattern, v) {
			faults = append(faults, fault("pattern")(payload.NoMatch(s.Pattern, v))...)
		}
	case []any:
		faults = s.checkSize("item", len(v))
		if s.UniqueItems && repeats(v) {
			faults = append(faults, fault("uniqueItems")("must not repeat an item", "")...)
		}
		for i, item := range v {
			if inner := c.check(s.Items, item); inner != nil {
				faults = append(faults, under(strconv.Itoa(i), inner)...)
			}
		}
	case map[string]any:
		faults = c.checkObject(s, v)
	}
	return faults
}

func (c *checker) checkObject(s *Schema, object map[string]any) (faults payload.Faults) {
	listed := 0
	for i := range s.Properties {
		p := &s.Properties[i]
		if member, given := object[p.Name]; given {
			listed++
			faults = append(faults, under(p.Name, c.check(p.Schema, member))...)
		} else if p.Required {
			faults = append(faults, under(p.Name, fault("required")("is required", ""))...)
		}
	}
	if s.Additional == nil || listed == len(object) {
		return faults
	}
	for name, member := range object {
		switch {
		case s.Property(name) != nil:
		case s.Additional.Never:
			faults = append(faults, under(name, fault("additionalProperties")("is not a known property", ""))...)
		default:
			faults = append(faults, under(name, c.check(s.Additional, member))...)
		}
	}
	return faults
}

func (s *Schema) checkDuration(value any) (faults payload.Faults) {
	text, _ := value.(string)
	d, err := time.ParseDuration(text)
	if err != nil {
		return fault("format")("must be a duration such as 90s or 1h30m", ", not "+payload.Show(value))
	}
	if s.Enum != nil && !slices.ContainsFunc(s.Enum, func(choice any) bool { return s.ToGo(choice) == s.ToGo(value) }) {
		return s.notAmong(value)
	}
	for _, b := range s.Bounds {
		if !b.allows(cmp.Compare(d, b.duration())) {
			faults = append(faults, fault(b.Keyword)("must be "+b.relation()+" "+b.duration().String(), ", not "+text)...)
		}
	}
	return faults
}

func (s *Schema) checkSize(unit string, size int) (faults payload.Faults) {
	for _, b := range s.Bounds {
		if limit, _ := b.Limit.Int64(); b.unit() == unit && !b.allows(cmp.Compare(int64(size), limit)) {
			faults = append(faults, fault(b.Keyword)(payload.WrongSize(b.relation(), unit, int(limit), size))...)
		}
	}
	return faults
}

// boundKeywords are the keywords that a [Bound] can have.
var boundKeywords = []string{
	"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems",
}

// unit is what the bound counts, or "" if it limits a number.
func (b Bound) unit() string {
	switch {
	case strings.HasSuffix(b.Keyword, "Length"):
		return "character"
	case strings.HasSuffix(b.Keyword, "Items"):
		return "item"
	}
	return ""
}

func (b Bound) relation() string {
	switch {
	case b.Keyword == "multipleOf":
		return "a multiple of"
	case b.Keyword == "exclusiveMinimum":
		return "more than"
	case b.Keyword == "exclusiveMaximum":
		return "less than"
	case strings.HasPrefix(b.Keyword, "min"):
		return "at least"
	}
	return "at most"
}

// allows reports whether a value is in bounds, given how it compares to the limit.
func (b Bound) allows(order int) bool {
	switch b.relation() {
	case "more than":
		return order > 0
	case "less than":
		return order < 0
	case "at least":
		return order >= 0
	}
	return order <= 0
}

func (b Bound) allowsNumber(n json.Number) bool {
	if b.Keyword != "multipleOf" {
		return b.allows(compareNumbers(n, b.Limit))
	}
	divisor := rational(b.Limit)
	return divisor.Sign() != 0 && new(big.Rat).Quo(rational(n), divisor).IsInt()
}

var patterns sync.Map // from a pattern to its *regexp.Regexp, which is nil if it does not compile

// matches lets every text pass a pattern that does not compile. That is reported as a fault of the schema.
func matches(pattern, text string) bool {
	compiled, ok := patterns.Load(pattern)
	if !ok {
		compiled, _ = regexp.Compile(pattern)
		patterns.Store(pattern, compiled)
	}
	re := compiled.(*regexp.Regexp)
	return re == nil || re.MatchString(text)
}

// repeats reports whether two items are equal, in time that is linear in their size.
func repeats(items []any) bool {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		written := true
		key := (*Schema)(nil).Write(nil, item, func(_ *Schema, leaf any) any {
			switch v := leaf.(type) {
			case json.Number:
				return json.Number(rational(v).RatString())
			case GoValue:
				written = written && v.JSON != nil
			}
			return leaf
		})
		if written && seen[string(key)] {
			return true
		}
		seen[string(key)] = written
	}
	return false
}
