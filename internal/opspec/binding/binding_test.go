package binding_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

type (
	projection = binding.Projection
	flags      = []binding.Flag
	words      = []string
)

func bind(t *testing.T, p projection) (*binding.Command, binding.Refusals) {
	t.Helper()
	schema, faults := payload.Decode([]byte(`{"required": ["ticket"], "properties": {
		"ticket": {"type": "string"},
		"laneKey": {"type": ["null", "string"], "enum": ["a", null]},
		"limit": {"type": "integer", "minimum": 1},
		"argv": {"type": "array", "items": {"type": "string"}},
		"grid": {"type": "array", "items": {"type": "array"}},
		"labels": {"type": "object", "additionalProperties": {"type": "integer"}},
		"subject": {"type": "object", "properties": {"commonName": {"type": "string"}, "größe": {"type": "integer"}}}}}`))
	if faults != nil {
		t.Fatal(faults)
	}
	order := &opschema.Schema{Properties: []opschema.Property{{Name: "ticket"}, {Name: "laneKey"}, {Name: "limit"}}}
	contract := binding.Contract{Operation: "job_run", Input: opschema.ReadPatch(schema, order).Schema}
	return binding.Bind(contract, p, binding.Site{
		Parent: "app",
		Inherited: []binding.InheritedFlag{
			{Name: "config", Short: "c", Type: "string", Owner: "app"},
			{Name: "tags", Type: "stringSlice", Owner: "app"},
			{Name: "json", Type: "bool", Owner: "app"},
		},
		Siblings: []binding.Sibling{{Name: "list", Aliases: words{"ls"}}, {Name: "job", Placeholder: true}},
	})
}

func TestTable(t *testing.T) {
	c, refusals := bind(t, projection{Positionals: words{"ticket", "argv"}})
	if refusals != nil {
		t.Fatal(refusals)
	}
	var got []string
	for _, o := range c.Options {
		got = append(got, fmt.Sprint(o.Key, " ", o.String(), " ", o.Type, o.Choices, o.Required, o.Repeated))
	}
	want := words{
		"ticket <ticket> string[] true false", "laneKey --lane-key string[a] false false", "limit --limit integer[] false false",
		"argv <argv> string[] false true", "grid --grid json[] false false", "labels --labels integer[] false false",
		"subject --subject json[] false false", "subject.commonName --subject.common-name string[] false false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Equal(c.Path, words{"job_run"}) || !c.Confirm || !slices.Equal(c.Automatic, words{"ndjson", "yes"}) {
		t.Errorf("got %+v", c)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		p    projection
		want string // the code and the place, or nothing
		says string
	}{
		{projection{Flags: flags{{Key: "ticket", Optional: true}}}, "OP201 {Flags ticket Optional 0}", "has no MapInput"},
		{projection{Flags: flags{{Key: "ticket", Default: "t1"}}}, "OP201 {Flags ticket Default 0}", "gives it a default"},
		{projection{Flags: flags{{Key: "ticket", Optional: true}}, MapInput: true}, "", ""},
		{projection{Flags: flags{{Key: "limit", Default: "1"}}}, "OP201 {Flags limit Default 0}", "it must be of type integer, not string"},
		{projection{Flags: flags{{Key: "limit", Default: json.Number("0")}}}, "OP201 {Flags limit Default 0}", "it must be at least 1, not 0"},
		{projection{Flags: flags{{Key: "lane_key"}}}, "OP202 {Flags lane_key  0}", `write "laneKey"`},
		{projection{Positionals: words{"nope"}}, "OP202 {Positionals   0}", "its keys are ticket, laneKey"},
		{projection{Positionals: words{"ticket", "ticket"}}, "OP202 {Positionals   1}", "twice"},
		{projection{Positionals: words{"argv", "ticket"}}, "OP202 {Positionals   0}", "must be the last"},
		{projection{Positionals: words{"limit", "ticket"}}, "OP202 {Positionals   1}", "follows optional <limit>"},
		{projection{Positionals: words{"ticket"}, Flags: flags{{Key: "ticket", Short: "t"}}}, "OP202 {Flags ticket Short 0}", "is a positional"},
		{projection{Flags: flags{{Key: "limit", Name: "maxRows"}}}, "OP202 {Flags limit Name 0}", `write "max-rows"`},
		{projection{Flags: flags{{Key: "limit", Aliases: words{"n", "--max"}}}}, "OP202 {Flags limit Aliases 1}", `write "max"`},
		{projection{Flags: flags{{Key: "limit", Split: ","}}}, "OP202 {Flags limit Split 0}", "not a list"},
		{projection{Flags: flags{{Key: "labels", Split: ","}, {Key: "subject.commonName", Name: "cn", Env: "CN", File: true}}}, "", ""},
		{projection{Flags: flags{{Key: "subject.common-name"}}}, "OP202 {Flags subject.common-name  0}", `write "subject.commonName"`},
		{projection{Flags: flags{{Key: "subject.größe", Short: "g"}}}, "OP202 {Flags subject.größe Name 0}", "not kebab-case"},
		{projection{Flags: flags{{Key: "limit", Env: "$LIMIT"}}}, "OP202 {Flags limit Env 0}", "letters, digits and underscores"},
		{projection{Flags: flags{{Key: "limit", File: true}, {Key: "laneKey", Name: "limit-file"}}}, "OP301 {Flags limit File 0}", `already spells key "laneKey"`},
		{projection{Path: words{"job", "a b"}}, "OP202 {Path   1}", "one word"},
		{projection{Aliases: words{"-x"}}, "OP202 {Aliases   0}", "one word"},
		{projection{Confirm: 7}, "OP202 {Confirm   0}", "is 7"},
		{projection{Flags: flags{{Key: "limit", Inherit: true}}}, "OP202 {Flags limit Inherit 0}", "no ancestor"},
		{projection{Flags: flags{{Key: "limit", Name: "tags", Inherit: true}}}, "OP202 {Flags limit Inherit 0}", "stringSlice flag cannot fill"},
		{projection{Flags: flags{{Key: "laneKey", Name: "config", Short: "x", Inherit: true}}}, "OP202 {Flags laneKey Short 0}", "its own Short"},
		{projection{Flags: flags{{Key: "laneKey", Name: "config", Short: "c", Inherit: true}, {Key: "argv", Name: "tags", Inherit: true}}}, "", ""},
		{projection{Flags: flags{{Key: "limit", Name: "lane-key"}}}, "OP301 {Flags limit Name 0}", `already spells key "laneKey"`},
		{projection{Flags: flags{{Key: "limit", Aliases: words{"limit"}}}}, "OP301 {Flags limit Aliases 0}", "already spells"},
		{projection{Flags: flags{{Key: "limit", Name: "config", Short: "c"}}}, "OP301 {Flags limit Name 0}", "set Inherit"},
		{projection{Positionals: words{"ticket"}, Flags: flags{{Key: "limit", Name: "ticket"}}}, "", ""},
		{projection{Flags: flags{{Key: "limit", Short: "l"}, {Key: "laneKey", Short: "l"}}}, "OP302 {Flags limit Short 0}", "both --lane-key and --limit"},
		{projection{Flags: flags{{Key: "limit", Short: "c"}}}, "OP303 {Flags limit Short 0}", `--config, inherited from "app"`},
		{projection{Flags: flags{{Key: "limit", Short: "h"}}}, "OP304 {Flags limit Short 0}", "--help"},
		{projection{Flags: flags{{Key: "limit", Name: "json"}}}, "OP304 {Flags limit Name 0}", "automatic"},
		{projection{Flags: flags{{Key: "limit", Name: "version"}}}, "OP304 {Flags limit Name 0}", "automatic"},
		{projection{Flags: flags{{Key: "limit", Name: "yes"}}}, "OP304 {Flags limit Name 0}", "automatic"},
		{projection{Flags: flags{{Key: "limit", Name: "yes"}}, Confirm: binding.ConfirmNever}, "", ""},
		{projection{Flags: flags{{Key: "limit", Short: "li"}}}, "OP305 {Flags limit Short 0}", "one ASCII letter"},
		{projection{Path: words{"list"}}, "OP308 {Path   0}", `already runs the command "list"`},
		{projection{Path: words{"ls", "all"}}, "OP308 {Path   0}", `already runs the command "list"`},
		{projection{Aliases: words{"job"}}, "OP308 {Aliases   0}", `already runs the command "job"`},
		{projection{Aliases: words{"r", "r"}}, "OP308 {Aliases   1}", "twice"},
		{projection{Path: words{"list", "list"}}, "", ""},
		{projection{Path: words{"job"}}, "", ""},
	} {
		_, refusals := bind(t, c.p)
		var got []string
		for _, f := range refusals {
			got = append(got, fmt.Sprint(f.Reason, " ", f.At))
		}
		if strings.Join(got, "; ") != c.want || !strings.Contains(refusals.Error(), c.says) {
			t.Errorf("%+v:\n got %q: %s\nwant %q: %s", c.p, got, refusals.Error(), c.want, c.says)
		}
	}
}

func TestRefusalsOfTheSite(t *testing.T) {
	contract := binding.Contract{Operation: "run", Input: &opschema.Schema{}}
	site := binding.Site{Parent: "app", Projected: "app go", Inherited: []binding.InheritedFlag{{Name: "json", Type: "stringSlice", Owner: "app"}}}
	_, refusals := binding.Bind(contract, projection{}, site)
	if len(refusals) != 2 || refusals[0].Reason != "OP201" || refusals[1].Reason != "OP304" || refusals[1].Inherited != &site.Inherited[0] {
		t.Errorf("got %+v", refusals)
	}
}

func TestKebab(t *testing.T) {
	for key, want := range map[string]string{
		"laneKey": "lane-key", "lane_key": "lane-key", "HTTPPort": "http-port", "userIDs": "user-ids", "userID": "user-id",
		"sha256Sum": "sha256-sum", "$filter": "filter", "a.b": "a-b", "URLsToGet": "urls-to-get", "isAsync": "is-async", "größe": "größe",
	} {
		if got := binding.Kebab(key); got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
}
