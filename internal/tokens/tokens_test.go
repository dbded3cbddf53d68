package tokens

import (
	"testing"

	"github.com/opvet/opvet/internal/json/jsonv"
)

func TestCount(t *testing.T) {
	for text, want := range map[string]int{"": 0, "hello world": 2, "tiktoken is great!": 6} {
		if got := Count([]byte(text)); got != want {
			t.Errorf("Count(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestToolIsCountedAsCompactJSON(t *testing.T) {
	input, err := jsonv.Parse([]byte("{\n  \"type\": \"object\"\n}"))
	if err != nil {
		t.Fatal(err)
	}
	want := Count([]byte(`{"description":"Finds notes.","inputSchema":{"type":"object"},"name":"search"}`))
	if got := OfTool("search", "Finds notes.", input); got != want {
		t.Errorf("got %d tokens, want %d", got, want)
	}
}
