package opcobra

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/op/internal/core"
)

// convert turns an option's words into its JSON value. An error completes a sentence about the option.
func convert(o *binding.Option, parse func(string) (any, error), words []string) (any, error) {
	if !o.Repeated {
		return convertWord(o.Type, parse, words[len(words)-1]) // as with any pflag, the last one wins
	}
	items := []any{}
	for _, word := range words {
		parts := []string{word}
		if o.Split != "" {
			if word == "" {
				continue // the way to say "none"
			}
			parts = strings.Split(word, o.Split)
		}
		for _, part := range parts {
			item, err := convertWord(o.Type, parse, part)
			if err != nil {
				return nil, err
			}
			if several, ok := item.([]any); ok { // the items of a repeated option are never arrays themselves
				items = append(items, several...)
			} else {
				items = append(items, item)
			}
		}
	}
	return items, nil
}

func convertWord(kind string, parse func(string) (any, error), word string) (any, error) {
	if parse != nil {
		value, err := parse(word)
		if err == nil {
			value, err = core.ValueOf(value)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot be %q: %w", word, err)
		}
		return value, nil
	}
	if !utf8.ValidString(word) { // encoding/json would replace the bytes in silence
		return nil, fmt.Errorf("must be UTF-8 text, not %q", word)
	}
	switch kind {
	case "string":
		return word, nil
	case "boolean":
		if b, err := strconv.ParseBool(word); err == nil {
			return b, nil
		}
		return nil, fmt.Errorf("must be true or false, not %q", word)
	case "integer":
		if n, ok := new(big.Int).SetString(word, 10); ok {
			return json.Number(n.String()), nil
		}
		return nil, fmt.Errorf("must be an integer, not %q", word)
	case "number":
		if f, err := strconv.ParseFloat(word, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return core.ValueOf(f)
		}
		return nil, fmt.Errorf("must be a number, not %q", word)
	}
	value, faults := validate.Decode([]byte(word))
	if faults != nil {
		return nil, fmt.Errorf("takes JSON, but %w", faults)
	}
	return value, nil
}
