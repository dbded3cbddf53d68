package schema

import (
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/jsonv"
)

func TestSecrets(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": "password"}`: `is marked format: password`,
		`{"properties": {"users": {"items": {"properties": {"key": {"writeOnly": true}, "id": {"writeOnly": false}}}}}}`: `has "users[].key", which is marked writeOnly`,
		`{"anyOf": [{"additionalProperties": {"format": "password"}}]}`:                                                  `has "*", which is marked format: password`,
		`{"properties": {"next": {"$ref": "#"}, "a": {"$ref": "#/$defs/key"}}, "$defs": {"key": {"writeOnly": true}}}`:   `has "a", which is marked writeOnly`,

		`{"$defs": {"unused": {"writeOnly": true}}}`:                           ``,
		`{"not": {"properties": {"key": {"format": "password"}}}}`:             ``,
		`{"properties": {"format": {"const": "password"}, "writeOnly": true}}`: ``,
		`{"properties": {"password": {"default": {"format": "password"}}}}`:    ``,
	} {
		root, err := jsonv.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var links Links
		links.Link(root, nil)
		var got []string
		for _, secret := range links.Secrets(root) {
			got = append(got, secret.Describe())
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}
