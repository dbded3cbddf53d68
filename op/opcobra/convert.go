package opcobra

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/op/internal/core"
)

// converter turns an option's words into its JSON value. Its errors complete a sentence about the option.
type converter struct {
	*binding.Option
	parse func(string) (any, error) // the projection's, or nil
}

func (c converter) value(words []string) (value any, err error) {
	switch {
	case c.Repeated:
		value, err = c.list(words)
	case c.Pairs:
		value, err = c.pairs(words)
	default:
		value, err = c.word(words[len(words)-1]) // as with any pflag, the last one wins
	}
	if c.parse != nil && err == nil {
		value, _ = c.Schema.FromGo(value)
	}
	return value, err
}

// split cuts a word at the option's separator. An empty word is then the way to say "none".
func (c converter) split(word string) []string {
	switch {
	case c.Split == "":
		return []string{word}
	case word == "":
		return nil
	}
	return strings.Split(word, c.Split)
}

func (c converter) list(words []string) (any, error) {
	items := []any{}
	for _, word := range words {
		for _, part := range c.split(word) {
			item, err := c.word(part)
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

// pairs merges words that are key=value or JSON objects. Of two with one key, the last wins.
func (c converter) pairs(words []string) (any, error) {
	members := map[string]any{}
	for i, word := range words {
		switch trimmed := strings.TrimSpace(word); {
		case trimmed == "":
		case trimmed == "null" && i == len(words)-1:
			return nil, nil
		case trimmed[0] == '{':
			object, err := c.json(word)
			if err != nil {
				return nil, err
			}
			maps.Copy(members, object.(map[string]any))
		default:
			for _, pair := range c.split(word) {
				if err := c.addPair(members, pair); err != nil {
					return nil, err
				}
			}
		}
	}
	return members, nil
}

func (c converter) addPair(members map[string]any, pair string) (err error) {
	key, word, ok := strings.Cut(pair, "=")
	if !ok || key == "" || !utf8.ValidString(key) {
		return c.refuse("must be key=value or a JSON object", pair)
	}
	if members[key], err = c.word(word); err != nil {
		return fmt.Errorf("at %s %w", payload.Pointer(key), err)
	}
	return nil
}

// word converts one word. A duration, a time or a text type stays a string, which is checked as one from MCP would be.
func (c converter) word(word string) (any, error) {
	if c.parse != nil {
		return c.parsed(word)
	}
	if !utf8.ValidString(word) { // encoding/json would replace the bytes in silence
		return nil, c.refuse("must be UTF-8 text", word)
	}
	switch c.Type {
	case "boolean":
		if b, err := strconv.ParseBool(word); err == nil {
			return b, nil
		}
		return nil, c.refuse("must be true or false", word)
	case "integer":
		if n, ok := new(big.Int).SetString(word, 10); ok {
			return json.Number(n.String()), nil
		}
		return nil, c.refuse("must be an integer", word)
	case "number":
		switch f, err := strconv.ParseFloat(word, 64); {
		case err != nil || math.IsInf(f, 0) || math.IsNaN(f):
			return nil, c.refuse("must be a number", word)
		case json.Valid([]byte(word)): // every digit counts for a json.Number
			return json.Number(word), nil
		default:
			return core.ValueOf(f)
		}
	case "json":
		return c.json(word)
	}
	return word, nil
}

func (c converter) parsed(word string) (any, error) {
	value, err := c.parse(word)
	if core.Checked(err) == nil {
		value, err = core.ValueOf(value)
	}
	switch {
	case err == nil:
		return value, nil
	case c.Secret:
		return nil, errors.New("is invalid")
	}
	return nil, fmt.Errorf("cannot be %s: %w", payload.Show(word), err)
}

func (c converter) json(word string) (any, error) {
	value, faults := payload.Decode([]byte(word))
	if faults == nil && !utf8.ValidString(word) {
		return nil, c.refuse("must be UTF-8 text", word)
	}
	if faults == nil {
		return value, nil
	}
	if c.Secret {
		faults[0].Message = faults[0].Redacted
	}
	return nil, fmt.Errorf("takes JSON, but %w", faults)
}

// refuse adds the word to a demand, unless it is a secret.
func (c converter) refuse(demand, word string) error {
	if c.Secret {
		return errors.New(demand)
	}
	return errors.New(demand + ", not " + payload.Show(word))
}
