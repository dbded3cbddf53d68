// Package payload reads the JSON values that are checked against schemas, and words what is wrong with them.
//
// It is the part of validation that package op and the opvet command share. It imports only the standard
// library, because the validator's own start-up would add milliseconds to every program that uses op.
package payload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// MaxDepth is how deep arrays and objects may nest in a payload. The outermost one is level 1.
const MaxDepth = 64

// maxDigits bounds a number's length and exponent. The validator compares numbers as exact fractions,
// which takes long for huge ones and panics on an exponent past a million.
const maxDigits = 1000

// Decode reads one JSON value, with its numbers as [json.Number], and refuses one that is past the [Limits].
func Decode(text []byte) (any, Faults) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	if err == nil && len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n")) > 0 {
		err = errors.New("invalid character after top-level value")
	}
	switch {
	case errors.Is(err, io.EOF):
		return nil, Unread("json", "is empty, not JSON")
	case err != nil && strings.Contains(err.Error(), "exceeded max depth"): // encoding/json's own limit has no error type
		return nil, tooDeep()
	case err != nil:
		return nil, Faults{{Keyword: "json", Message: "is not JSON: " + err.Error(), Redacted: "is not JSON"}}
	}
	if faults := Limits(value); faults != nil {
		return nil, faults
	}
	return value, nil
}

// Limits refuses a decoded value that nests deeper than [MaxDepth], or holds a number of more than 1000 digits.
func Limits(value any) Faults { return limits(value, 0) }

func limits(value any, depth int) Faults {
	switch v := value.(type) {
	case map[string]any:
		if depth == MaxDepth {
			return tooDeep()
		}
		for key, item := range v {
			if faults := limits(item, depth+1); faults != nil {
				return under(key, faults)
			}
		}
	case []any:
		if depth == MaxDepth {
			return tooDeep()
		}
		for i, item := range v {
			if faults := limits(item, depth+1); faults != nil {
				return under(strconv.Itoa(i), faults)
			}
		}
	case json.Number:
		if huge(string(v)) {
			return Unread("json", fmt.Sprintf("is a number of more than %d digits", maxDigits))
		}
	}
	return nil
}

func huge(number string) bool {
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		if exponent, err := strconv.Atoi(number[i+1:]); err != nil || exponent > maxDigits || exponent < -maxDigits {
			return true
		}
	}
	return len(number) > maxDigits
}

// Unread returns the one fault of a payload that was not checked against its schema.
func Unread(keyword, message string) Faults {
	return Faults{{Keyword: keyword, Message: message, Redacted: message}}
}

func tooDeep() Faults {
	return Unread("depth", fmt.Sprintf("is nested deeper than %d levels", MaxDepth))
}

// under places a fault of limits in its parent. A depth fault names only the outermost member: 64 steps would tell no more.
func under(token string, faults Faults) Faults {
	f := &faults[0]
	if f.Keyword == "depth" {
		f.Path = nil
	}
	f.Path = append([]string{token}, f.Path...)
	return faults
}
