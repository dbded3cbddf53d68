package opmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/opvet/opvet/op/opmcp"
)

type mode string

func (mode) Enum() []mode { return []mode{"fast", "slow"} }

// kilobytes can be read from text, but not written as text.
type kilobytes int

func (k *kilobytes) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%dk", (*int)(k))
	return err
}

type place struct {
	Name string        `json:"name,omitempty" default:"home"`
	Stay time.Duration `json:"stay,omitempty"`
}

// everything has a field of each type that op supports.
type everything struct {
	Text     string                   `json:"text,omitempty" default:"some"`
	Secret   string                   `json:"secret,omitempty" format:"password"`
	Pointer  *string                  `json:"pointer,omitempty"`
	Yes      bool                     `json:"on,omitempty" default:"true"`
	Signed   int64                    `json:"signed,omitempty" default:"3"`
	Unsigned uint64                   `json:"unsigned,omitempty"`
	Quoted   int64                    `json:"quoted,string,omitempty" default:"1"`
	Float    float64                  `json:"float,omitempty"`
	Number   json.Number              `json:"number,omitempty"`
	Big      *big.Int                 `json:"big,omitempty"`
	Wait     time.Duration            `json:"wait,omitempty" default:"1m"`
	At       time.Time                `json:"at,omitzero"`
	Day      *time.Time               `json:"day,omitempty" format:"date"`
	Address  netip.Addr               `json:"address,omitzero"`
	Size     kilobytes                `json:"size,omitempty" default:"4k"`
	Mode     mode                     `json:"mode,omitempty" default:"slow"`
	Modes    []mode                   `json:"modes,omitempty"`
	Waits    []time.Duration          `json:"waits,omitempty"`
	Bytes    []byte                   `json:"bytes,omitempty"`
	Labels   map[string]string        `json:"labels,omitempty"`
	Limits   map[string]time.Duration `json:"limits,omitempty"`
	Sizes    map[string]kilobytes     `json:"sizes,omitempty"`
	Places   []place                  `json:"places,omitempty"`
	Trip     struct {
		From place  `json:"from,omitzero"`
		To   *place `json:"to,omitempty"`
	} `json:"trip,omitzero"`
	Any any             `json:"any,omitempty"`
	Raw json.RawMessage `json:"raw,omitempty"`
}

// sample is one value, as a word of a command line and as JSON.
type sample struct{ word, json string }

// samples makes random values. Zeros are frequent, as they are where surfaces tend to differ.
type samples struct{ *rand.Rand }

func bare(word string) sample { return sample{word, word} }

func quoted(word string) sample {
	text, _ := json.Marshal(word)
	return sample{word, string(text)}
}

func (s samples) pick(words ...string) string { return words[s.IntN(len(words))] }

func (s samples) text() sample {
	var word string
	for range s.IntN(4) {
		word += s.pick("a", "-", "=", ",", " ", `"`, `\`, "é", "\n", "<", "{", "null")
	}
	return quoted(strings.ReplaceAll(word, "--", "-")) // a value of "--" is refused
}

func (s samples) signed() sample { return bare(s.pick("0", strconv.FormatInt(-s.Int64(), 10))) }
func (s samples) mode() sample   { return quoted(s.pick("fast", "slow")) }
func (s samples) size() sample   { return quoted(fmt.Sprint(s.IntN(3), "k")) }

func (s samples) duration() sample {
	return quoted(s.pick("0", "90s", "1.5h", "-2ms", time.Duration(s.Int64()).String()))
}

func (s samples) time() sample {
	at := time.Unix(s.Int64N(1<<32), s.Int64N(1e9)).In(time.FixedZone("", 3600*(s.IntN(5)-2)))
	return quoted(at.Format(s.pick(time.RFC3339, time.RFC3339Nano, time.DateOnly)))
}

func (s samples) place() sample {
	return bare(s.pick(`{}`, `{"name":`+s.text().json+`}`, `{"stay":`+s.duration().json+`}`))
}

// request returns the same random request as the words of a command line and as the arguments of a tool.
func (s samples) request(seen map[string]bool) (argv []string, arguments string) {
	var members []string
	add := func(key, json string) { members, seen[key] = append(members, strconv.Quote(key)+":"+json), true }
	flag := func(name string, v sample) string {
		argv = append(argv, "--"+name+"="+v.word)
		return v.json
	}
	one := func(key string, v sample) {
		if s.IntN(2) == 0 {
			add(key, flag(key, v))
		}
	}
	several := func(key string, isMap bool, next func() sample) {
		var items []string
		for i := range s.IntN(3) {
			v := next()
			if isMap {
				v = sample{fmt.Sprintf("k%d=%s", i, v.word), fmt.Sprintf(`"k%d":%s`, i, v.json)}
			}
			items = append(items, flag(key, v))
		}
		if brackets := map[bool]string{false: "[%s]", true: "{%s}"}[isMap]; items != nil {
			add(key, fmt.Sprintf(brackets, strings.Join(items, ",")))
		}
	}
	one("text", s.text())
	one("secret", s.text())
	one("pointer", s.text())
	one("on", bare(s.pick("true", "false")))
	one("signed", s.signed())
	one("unsigned", bare(strconv.FormatUint(s.Uint64(), 10)))
	one("quoted", quoted(s.signed().word))
	one("float", bare(fmt.Sprint(s.NormFloat64()*1e20)))
	one("number", bare(fmt.Sprint(s.Uint64(), ".", s.Uint64())))
	one("big", bare(fmt.Sprintf("%d%d", 1+s.Int64N(9e18), s.Uint64())))
	one("wait", s.duration())
	one("at", s.time())
	one("day", s.time())
	one("address", quoted(s.pick("192.0.2.1", "2001:db8::1")))
	one("size", s.size())
	one("mode", s.mode())
	one("any", bare(s.pick(`1`, `"a"`, `[true,null]`, `{"a":{}}`)))
	one("raw", bare(s.pick(`1.50`, `"a"`, `{"a":[]}`)))
	several("modes", false, s.mode)
	several("waits", false, s.duration)
	several("bytes", false, func() sample { return bare(strconv.Itoa(s.IntN(256))) })
	several("places", false, s.place)
	several("labels", true, s.text)
	several("limits", true, s.duration)
	several("sizes", true, s.size)
	switch s.IntN(3) {
	case 0:
		add("trip", `{"from":{"name":`+flag("trip.from.name", s.text())+`},"to":{"stay":`+flag("trip.to.stay", s.duration())+`}}`)
	case 1:
		add("trip", `{"to":`+flag("trip.to", s.place())+`}`)
	}
	return argv, "{" + strings.Join(members, ",") + "}"
}

// The same values give an operation the same input through a command, through a tool, and through Parse and Call.
func TestSurfacesAgree(t *testing.T) {
	inputs := make(chan everything, 1)
	o := op.New(op.Spec{Name: "tool", MCP: op.MCP{ReadOnly: true}}, func(_ context.Context, _ none, in everything) (any, error) {
		inputs <- in
		return nil, nil
	})
	cli, root, server := op.CLI(o, op.Command[everything, any]{}), &cobra.Command{Use: "app"}, newServer()
	opcobra.Mount(root, cli, nil)
	opmcp.Add(server, o, none{})
	root.SetOut(io.Discard)
	session := connect(t, server, nil)

	s, seen := samples{rand.New(rand.NewPCG(20, 1))}, map[string]bool{}
	for range 400 {
		argv, arguments := s.request(seen)
		if reply := call(t, session, arguments); reply != " | <nil>" {
			t.Fatalf("%s: %s", arguments, reply)
		}
		byTool := <-inputs

		root.SetArgs(append([]string{"tool"}, argv...))
		if err := root.Execute(); err != nil {
			t.Fatalf("%q: %v", argv, err)
		}
		byCommand := <-inputs

		parsed, err := opcobra.Parse(t.Context(), cli, argv...)
		if err == nil {
			_, err = o.Call(t.Context(), none{}, parsed)
		}
		if err != nil {
			t.Fatalf("%q: %v", argv, err)
		}
		if byCall := <-inputs; !reflect.DeepEqual(byTool, byCommand) || !reflect.DeepEqual(byTool, byCall) {
			t.Fatalf("%q\n%s\n   tool %+v\ncommand %+v\n   call %+v", argv, arguments, byTool, byCommand, byCall)
		}
	}
	if fields := reflect.TypeFor[everything]().NumField(); len(seen) != fields {
		t.Errorf("the requests have %d of the %d keys", len(seen), fields)
	}
}
