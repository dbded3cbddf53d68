package opschema

import (
	"strings"
	"time"
)

// durationPattern matches what time.Duration's String method writes, and what people write.
const durationPattern = `^-?(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+)$`

// parseTime reads a time in RFC 3339, or a date. A date is midnight in UTC, so that it means the same to a
// command and to a server that runs elsewhere.
func parseTime(text string) (t time.Time, err error) {
	if len(text) == len(time.DateOnly) {
		return time.Parse(time.DateOnly, text)
	}
	err = t.UnmarshalText([]byte(text))
	return t, err
}

// durationNote words the bounds of a duration for its description, since JSON Schema has no keyword for them.
func (s *Schema) durationNote() string {
	for _, member := range [...]*Schema{s.Items, s.Additional} {
		if member != nil && member.Form == Duration {
			s = member
		}
	}
	if s.Form != Duration || len(s.Bounds) == 0 {
		return ""
	}
	notes := make([]string, len(s.Bounds))
	for i, b := range s.Bounds {
		notes[i] = b.relation() + " " + b.duration().String()
	}
	return "(" + strings.Join(notes, ", ") + ")"
}

func (b Bound) duration() time.Duration {
	n, _ := b.Limit.Int64()
	return time.Duration(n)
}
