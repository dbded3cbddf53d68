// Package tokens counts what text costs in a language model's context.
//
// It uses OpenAI's o200k_base encoding, whose vocabulary is compiled in and is loaded on first use.
// Other models split text in other ways, so a count compares tools with each other; it is no bill.
package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/opvet/opvet/internal/json/jsonv"
)

var encoding = sync.OnceValue(codec.NewO200kBase)

// Count returns the number of tokens in a text.
func Count(text []byte) int {
	// The only errors are a timeout and a check of UTF-8, neither of which is turned on.
	n, _ := encoding().Count(string(text))
	return n
}

// OfTool counts what a model is shown of a tool: its name, description and input schema, as compact JSON.
// A part of the schema that is not known counts as null.
func OfTool(name, description string, input *jsonv.Node) int {
	tool := jsonv.NewObject(jsonv.Member{Key: "name", Value: jsonv.NewString(name)})
	if description != "" {
		tool.Set("description", jsonv.NewString(description))
	}
	if input != nil {
		tool.Set("inputSchema", input)
	}
	return Count(tool.Compact())
}
