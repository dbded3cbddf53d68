package opcobra_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
)

type (
	none  = struct{}
	flags = map[string]op.Flag
	words = []string
)

// echo projects a read-only operation whose result is its input.
func echo[In any](c op.Command[In, In]) *op.Projection[none, In, In] {
	return op.CLI(op.New(op.Spec{Name: "echo", MCP: op.MCP{ReadOnly: true}},
		func(_ context.Context, _ none, in In) (In, error) { return in, nil }), c)
}

// parses checks lines, in which a lone _ is an empty word, against the input's JSON or the error.
func parses[In, Out any](t *testing.T, p *op.Projection[none, In, Out], cases map[string]string) {
	t.Helper()
	for line, want := range cases {
		argv := strings.Fields(line)
		for i := range argv {
			if argv[i] == "_" {
				argv[i] = ""
			}
		}
		in, err := opcobra.Parse(t.Context(), p, argv...)
		got, _ := json.Marshal(in)
		if err != nil {
			got = []byte(err.Error())
			if status := opcobra.ExitCode(err); status != 2 {
				t.Errorf("%s: exit status %d", line, status)
			}
		}
		if string(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", line, got, want)
		}
	}
}

type paging struct {
	PerPage int `json:"perPage,omitempty" minimum:"1"`
}

type point struct {
	X int `json:"x" minimum:"0"`
	Y int `json:"y,omitempty" default:"7"`
}

type kinds struct {
	paging
	Name   *string           `json:"name,omitempty"`
	ID     uint64            `json:"id,omitempty"`
	Offset int64             `json:"offset,omitempty"`
	Ratio  float64           `json:"ratio,omitempty"`
	Force  *bool             `json:"force,omitempty"`
	Tags   []string          `json:"tags,omitempty"`
	States []string          `json:"states,omitempty" enum:"on,off"`
	Ports  []int             `json:"ports,omitempty"`
	Env    map[string]string `json:"env,omitempty"`
	Origin *point            `json:"origin,omitempty"`
	Points []point           `json:"points,omitempty"`
	Grid   [][]int           `json:"grid,omitempty"`
	Extra  any               `json:"extra,omitempty"`
	Since  time.Time         `json:"since,omitzero"`
	Wait   int64             `json:"waitMs,omitempty" minimum:"1"`
}

var kindsCLI = echo(op.Command[kinds, kinds]{Flags: flags{
	"perPage": {Short: "n", Aliases: words{"limit"}},
	"force":   {Short: "f"},
	"tags":    {Name: "tag"},
	"states":  {Name: "state", Split: ","},
	"waitMs": {Name: "wait", Parse: func(s string) (any, error) {
		d, err := time.ParseDuration(s)
		return d.Milliseconds(), err
	}},
}})

func TestFlags(t *testing.T) {
	parses(t, kindsCLI, map[string]string{
		``:                                    `{}`,
		`--per-page 1 -fn3`:                   `{"perPage":3,"force":true}`,
		`--limit 010`:                         `{"perPage":10}`,
		`--name _ --force=false`:              `{"name":"","force":false}`,
		`--id 18446744073709551615`:           `{"id":18446744073709551615}`,
		`--offset -9007199254740993`:          `{"offset":-9007199254740993}`,
		`--ratio -.5`:                         `{"ratio":-0.5}`,
		`--tag a,b --tag _ --ports 1`:         `{"tags":["a,b",""],"ports":[1]}`,
		`--state on,off --state on`:           `{"states":["on","off","on"]}`,
		`--state _`:                           `{}`,
		`--env {"a":"b"} --extra [1]`:         `{"env":{"a":"b"},"extra":[1]}`,
		`--origin {"x":1}`:                    `{"origin":{"x":1,"y":7}}`,
		`--origin null --grid [[1],[]]`:       `{"grid":[[1],[]]}`,
		`--points {"x":1} --points [{"x":2}]`: `{"points":[{"x":1,"y":7},{"x":2,"y":7}]}`,
		`--since 2026-01-02T03:04:05Z`:        `{"since":"2026-01-02T03:04:05Z"}`,
		`--wait 90s --json`:                   `{"waitMs":90000}`,

		`-n 0`:                         `--per-page must be at least 1, not 0`,
		`--limit 0`:                    `--limit must be at least 1, not 0`,
		`--limit 1.5`:                  `--limit must be an integer, not "1.5"`,
		`--offset _`:                   `--offset must be an integer, not ""`,
		`--offset 9223372036854775808`: `--offset is out of range: 9223372036854775808 does not fit in int64`,
		`--ratio NaN`:                  `--ratio must be a number, not "NaN"`,
		`--force=maybe`:                `--force must be true or false, not "maybe"`,
		`--state on,dim`:               `--state must be one of "on", "off", not "dim"`,
		`--extra a=b`:                  `--extra takes JSON, but the value is not JSON: invalid character 'a' looking for beginning of value`,
		`--origin {"x":-1,"z":0}`:      `--origin at /x must be at least 0, not -1; --origin at /z is not a known property`,
		`--since 2026`:                 `--since must be a date such as 2027-01-31, or a time such as 2027-01-31T09:30:00Z, not "2026"`,
		`--wait 0s`:                    `--wait cannot be "0s": its value must be at least 1, not 0`,
		`--wait soon`:                  `--wait cannot be "soon": time: invalid duration "soon"`,
		"--name \xff":                  `--name must be UTF-8 text, not "\xff"`,
		`--tag -- x -z`:                `flag needs an argument: --tag`,
		`--tag`:                        `flag needs an argument: --tag`,
		`--perPage 1`:                  `unknown flag: --perPage`,
		`stray`:                        `unexpected argument "stray"`,
		`--extra ` + strings.Repeat("[", 64) + strings.Repeat("]", 64): `--extra is nested deeper than 64 levels`,
	})
}

type boxed struct {
	Box   string   `json:"box"`
	Argv  []string `json:"argv"`
	Quiet bool     `json:"quiet,omitempty"`
}

func TestPositionals(t *testing.T) {
	parses(t, echo(op.Command[boxed, boxed]{Positionals: words{"box", "argv"}, Flags: flags{"argv": {Name: "command"}}}), map[string]string{
		`b ls -l --quiet`:      `{"box":"b","argv":["ls","-l","--quiet"]}`,
		`b --quiet ls --help`:  `{"box":"b","argv":["ls","--help"],"quiet":true}`,
		`--quiet b -- -l -- x`: `{"box":"b","argv":["-l","--","x"],"quiet":true}`,
		`-- --quiet --quiet`:   `{"box":"--quiet","argv":["--quiet"]}`,
		`_ git log -- file`:    `{"box":"","argv":["git","log","--","file"]}`,
		`b --`:                 `<command> is required`,
		``:                     `<box> is required; <command> is required`,
		`b --loud ls`:          `unknown flag: --loud`,
	})
	parses(t, echo(op.Command[kinds, kinds]{Positionals: words{"offset", "name"}}), map[string]string{
		`1 --force x`: `{"name":"x","offset":1,"force":true}`,
		`-- -5`:       `{"offset":-5}`,
		`-5`:          `unknown shorthand flag: '5' in -5; write -- before a negative number`,
		`x`:           `<offset> must be an integer, not "x"`,
		`1 x y`:       `unexpected argument "y"`,
	})
}

type mapped struct {
	Cwd   string `json:"cwd"`
	Limit int    `json:"limit,omitempty" minimum:"1" default:"20"`
	Depth int    `json:"depth,omitempty" minimum:"1" default:"2"`
	Width int    `json:"width,omitempty" minimum:"1"`
}

func TestDefaultsAndMapInput(t *testing.T) {
	parses(t, echo(op.Command[mapped, mapped]{
		Flags: flags{"cwd": {Name: "dir", Optional: true}, "limit": {Default: 5}},
		MapInput: func(_ context.Context, in *mapped) error {
			switch in.Limit {
			case 5:
				in.Cwd = fmt.Sprint(in.Cwd, "/", in.Depth)
			case 6:
				in.Width = 0
			case 7:
				in.Depth = 0
			case 8:
				return errors.New("no home")
			}
			return nil
		},
	}), map[string]string{
		``:                             `{"cwd":"/2","limit":5,"depth":2}`,
		`--dir a --depth 3`:            `{"cwd":"a/3","limit":5,"depth":3}`,
		`--limit 1`:                    `--dir is required`,
		`--width 0`:                    `--width must be at least 1, not 0`,
		`--dir a --limit 6 --width -1`: `{"cwd":"a","limit":6,"depth":2}`,
		`--dir a --limit 7`:            `--depth must be at least 1, not 0`,
		`--limit 8`:                    `no home`,
	})
}

func TestParseStandsInForAncestors(t *testing.T) {
	parses(t, echo(op.Command[kinds, kinds]{Flags: flags{"name": {Name: "space", Short: "s", Inherit: true}}}), map[string]string{
		`-s dev`: `{"name":"dev"}`,
	})
	clash := echo(op.Command[kinds, kinds]{Flags: flags{"name": {Short: "s", Inherit: true}, "id": {Short: "s"}}})
	if _, err := opcobra.Parse(t.Context(), clash); !strings.HasPrefix(fmt.Sprint(err), "OP302 ") {
		t.Errorf("got %v", err)
	}
}

func TestPatchedSchema(t *testing.T) {
	o := op.New(op.Spec{Name: "o", InputSchema: func(s *jsonschema.Schema) {
		s.DependentRequired = map[string][]string{"perPage": {"waitMs"}}
		s.Properties["ratio"].MultipleOf = new(0.25)
	}}, func(context.Context, none, kinds) (any, error) { return nil, nil })
	parses(t, op.CLI(o, op.Command[kinds, any]{}), map[string]string{
		`--ratio 0.5`:       `{"ratio":0.5}`,
		`--ratio 0.3 --yes`: `--ratio must be a multiple of 0.25, not 0.3`,
		`--per-page 1`:      `--wait-ms is required with --per-page`,
	})
}

func TestAnyInputCanBeSpelled(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	pieces := words{"a", "-", "=", ",", " ", `"`, `\`, "é", "\n", "<", "--json", "null"}
	text := func() string {
		var b strings.Builder
		for range r.IntN(4) {
			b.WriteString(pieces[r.IntN(len(pieces))])
		}
		return strings.TrimPrefix(b.String(), "--") // a value of "--" is refused
	}
	for range 300 {
		want := kinds{Name: new(text()), ID: r.Uint64(), Offset: -r.Int64(), Ratio: r.NormFloat64() * 1e20, Env: map[string]string{text(): text()}}
		env, _ := json.Marshal(want.Env)
		argv := words{"--name", *want.Name, fmt.Sprint("--id=", want.ID), "--offset", fmt.Sprint(want.Offset), "--ratio", fmt.Sprint(want.Ratio), "--env", string(env)}
		for range r.IntN(3) {
			want.Tags = append(want.Tags, text())
			argv = append(argv, "--tag", want.Tags[len(want.Tags)-1])
		}
		if got, err := opcobra.Parse(t.Context(), kindsCLI, argv...); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %+v, %v", argv, got, err)
		}
	}
}
