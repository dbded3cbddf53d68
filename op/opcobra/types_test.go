package opcobra_test

import (
	"context"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
)

type usage string

func (usage) Enum() []usage { return []usage{"server", "client"} }

type subject struct {
	Name    string `json:"name" jsonschema:"The common name"`
	Country string `json:"countryCode,omitempty" default:"FR"`
}

type certificate struct {
	Subject subject           `json:"subject" jsonschema:"Who it is for"`
	TTL     time.Duration     `json:"ttl,omitempty" jsonschema:"How long it lasts" minimum:"1m" default:"24h"`
	From    time.Time         `json:"from,omitzero"`
	Address netip.Addr        `json:"address,omitzero"`
	Usage   usage             `json:"usage,omitempty"`
	Labels  map[string]string `json:"labels,omitempty" jsonschema:"Labels to attach"`
	Limits  map[string]int    `json:"limits,omitempty" minimum:"0"`
}

var certificateCLI = echo(op.Command[certificate, certificate]{Flags: flags{"subject.name": {Short: "n"}, "limits": {Split: ","}}})

func TestEverydayTypes(t *testing.T) {
	const start, day = `{"subject":{"name":"a","countryCode":"FR"},`, `"ttl":86400000000000`
	parses(t, certificateCLI, map[string]string{
		`-n a --ttl 90s`:                           start + `"ttl":90000000000}`,
		`-n a --from 2027-01-01 --address ::1`:     start + day + `,"from":"2027-01-01T00:00:00Z","address":"::1"}`,
		`-n a --labels a=b=c,d --labels e=`:        start + day + `,"labels":{"a":"b=c,d","e":""}}`,
		`-n a --labels {"a":"1"} --labels b=2`:     start + day + `,"labels":{"a":"1","b":"2"}}`,
		`-n a --limits cpu=1,mem=2 --usage client`: start + day + `,"usage":"client","limits":{"cpu":1,"mem":2}}`,
		`--subject {"name":"a"}`:                   start + day + `}`,
		`--subject.name a --subject {"name":"b"}`:  start + day + `}`,

		``:                     `--subject.name is required`,
		`--subject {}`:         `--subject at /name is required`,
		`--subject {"name":1}`: `--subject at /name must be of type string, not number`,
		`--subject 1 -n a`:     `--subject must be of type object, not number`,
		`-n a --ttl 3600`:      `--ttl must be a duration such as 90s or 1h30m, not "3600"`,
		`-n a --ttl 1s`:        `--ttl must be at least 1m0s, not 1s`,
		`-n a --address x`:     `--address is invalid: ParseAddr("x"): unable to parse IP`,
		`-n a --usage both`:    `--usage must be one of "server", "client", not "both"`,
		`-n a --labels a`:      `--labels must be key=value or a JSON object, not "a"`,
		`-n a --limits cpu=x`:  `--limits at /cpu must be an integer, not "x"`,
		`-n a --limits cpu=-1`: `--limits at /cpu must be at least 0, not -1`,
	})
}

func TestHelpOfEverydayTypes(t *testing.T) {
	root := newRoot()
	opcobra.Mount(root, certificateCLI, nil)
	expectHelp(t, root, "echo --help", `0|Usage:
  app echo [flags]

Flags:
      --address string
      --from time                     (a date, or a time in RFC 3339)
  -h, --help                          help for echo
      --json                          Print the result as JSON
      --labels key=value              Labels to attach (key=value, or JSON; repeatable)
      --limits key=value              (key=value, or JSON; separated by ",")
      --ndjson                        Print progress and the result as JSON, one event on each line
      --subject json                  Who it is for (all the --subject.* at once)
      --subject.country-code string   (default "FR")
  -n, --subject.name string           The common name (required)
      --ttl duration                  How long it lasts (at least 1m0s) (default 24h)
      --usage string                  (one of: server, client)
|`)
}

func TestNestedDefaults(t *testing.T) {
	type input struct {
		Origin point  `json:"origin,omitzero" default:"{\"x\":1,\"y\":2}"`
		Corner *point `json:"corner,omitempty"`
		Retry  struct {
			Most int `json:"most,omitempty" default:"3"`
		} `json:"retry,omitzero"`
	}
	parses(t, echo(op.Command[input, input]{}), map[string]string{
		``:                            `{"origin":{"x":1,"y":2},"retry":{"most":3}}`,
		`--origin.x 5 --retry.most 0`: `{"origin":{"x":5,"y":2}}`,
		`--corner.x 0`:                `{"origin":{"x":1,"y":2},"corner":{"x":0,"y":7},"retry":{"most":3}}`,
		`--corner.y 1`:                `--corner.x is required`,
	})
}

func TestExplicitZeroThroughParseAndCall(t *testing.T) {
	type input struct {
		Retries int  `json:"retries,omitempty" default:"3"`
		Verify  bool `json:"verify,omitempty" default:"true"`
	}
	cli := echo(op.Command[input, input]{})
	for line, want := range map[string]input{"": {3, true}, "--retries 0 --verify=false": {}} {
		in, err := opcobra.Parse(t.Context(), cli, strings.Fields(line)...)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := cli.Op().Call(t.Context(), none{}, in); got != want || err != nil {
			t.Errorf("%q ran with %+v, %v", line, got, err)
		}
	}
}

// The ways in which a program got a duration before op knew of them still work.
func TestDurationsFromGo(t *testing.T) {
	type input struct {
		Wait  time.Duration `json:"wait,omitempty" minimum:"1"`
		Grace time.Duration `json:"grace,omitempty"`
	}
	parses(t, echo(op.Command[input, input]{
		Flags: flags{"wait": {Parse: func(word string) (any, error) { return time.ParseDuration(word) }}, "grace": {Default: time.Second}},
		MapInput: func(_ context.Context, in *input) error {
			in.Wait *= 2
			return nil
		},
	}), map[string]string{
		`--wait 1s`:  `{"wait":2000000000,"grace":1000000000}`,
		`--grace 60`: `--grace must be a duration such as 90s or 1h30m, not "60"`,
	})
}

func TestInheritedDurationAndMap(t *testing.T) {
	root := newRoot()
	root.PersistentFlags().Duration("ttl", 0, "")
	root.PersistentFlags().StringToString("labels", nil, "")
	opcobra.Mount(root, echo(op.Command[certificate, certificate]{Flags: flags{"ttl": {Inherit: true}, "labels": {Inherit: true}}}), nil)
	got := strings.Join(strings.Fields(execute(root, "echo --subject.name a --ttl 2m --labels a=1,b=2")), "")
	if !strings.Contains(got, `"ttl":"2m0s","labels":{"a":"1","b":"2"}`) {
		t.Errorf("got %s", got)
	}
}

func printed[Out any](out Out, line string) string {
	root := newRoot()
	o := op.New(op.Spec{Name: "list", MCP: op.MCP{ReadOnly: true}}, func(context.Context, none, none) (Out, error) { return out, nil })
	opcobra.Mount(root, op.CLI(o, op.Command[none, Out]{}), nil)
	return execute(root, line)
}

func TestTable(t *testing.T) {
	type job struct {
		Ticket string        `json:"ticket"`
		Took   time.Duration `json:"tookSoFar,omitempty"`
		Reason string        `json:"reason,omitempty"`
		Argv   []string      `json:"argv"`
		Token  string        `json:"token,omitempty" format:"password"`
	}
	type jobs struct {
		Jobs []job `json:"jobs"`
	}
	type page struct {
		Jobs  []job `json:"jobs"`
		Total int   `json:"total"`
	}
	rows := []job{{Ticket: "t1", Took: time.Minute, Argv: words{"go", "vet"}, Token: "hunter2"}, {Ticket: "t\x1b\n10"}}
	const table = "0|" +
		"TICKET       TOOK-SO-FAR  ARGV    TOKEN\n" +
		"t1           1m0s         go,vet  [redacted]\n" +
		`"t\x1b\n10"  -            -       -` + "\n|"
	for _, c := range [][2]string{
		{printed(rows, "list"), table},
		{printed(jobs{rows}, "list"), table},
		{printed(jobs{}, "list"), "0|TICKET  TOOK-SO-FAR  REASON  ARGV  TOKEN\n|"},
		{printed(jobs{}, "list --json"), "0|{\n  \"jobs\": []\n}\n|"},
		{printed(page{}, "list"), "0|{\n  \"jobs\": [],\n  \"total\": 0\n}\n|"},
		{printed(words{"a"}, "list"), "0|[\n  \"a\"\n]\n|"},
	} {
		if c[0] != c[1] {
			t.Errorf("\n got %q\nwant %q", c[0], c[1])
		}
	}
}

func TestPlaceInHelp(t *testing.T) {
	root := newRoot()
	root.AddGroup(&cobra.Group{ID: "jobs", Title: "Jobs:"})
	for name, c := range map[string]op.Command[none, string]{
		"list":  {Group: "jobs", Examples: words{"# All of them", "app list --json"}},
		"debug": {Hidden: true},
		"ls":    {Deprecated: "use list"},
	} {
		opcobra.Mount(root, op.CLI(named(name).Op(), c), nil)
	}
	for line, want := range map[string]string{
		"--help":      "Jobs:\n  list        \n\nAdditional Commands:\n  completion ",
		"list --help": "Examples:\n  # All of them\n  app list --json\n",
		"debug":       `0|"debug"`,
		"ls":          `Command "ls" is deprecated, use list`,
	} {
		if got := execute(root, line); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", line, got)
		}
	}
	if got := execute(root, "--help"); strings.Contains(got, "debug") || strings.Contains(got, " ls") {
		t.Errorf("got %s", got)
	}
}
