package opcobra_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
)

type GreetInput struct {
	Names    []string `json:"names" jsonschema:"Who to greet"`
	Language string   `json:"languageCode,omitempty" enum:"en,fr" default:"en"`
}

type GreetResult struct {
	Text string `json:"text"`
}

func (r GreetResult) Render(w io.Writer) error {
	_, err := fmt.Fprintln(w, r.Text)
	return err
}

var Greet = op.New(op.Spec{Name: "greet", MCP: op.MCP{ReadOnly: true}},
	func(_ context.Context, words map[string]string, in GreetInput) (GreetResult, error) {
		return GreetResult{words[in.Language] + " " + strings.Join(in.Names, ", ")}, nil
	})

var GreetCLI = op.CLI(Greet, op.Command[GreetInput, GreetResult]{
	Positionals: []string{"names"},
	Flags:       map[string]op.Flag{"languageCode": {Name: "lang", Short: "l"}},
})

func ExampleMount() {
	root := &cobra.Command{Use: "app", SilenceErrors: true, SilenceUsage: true}
	opcobra.Mount(root, GreetCLI, func(*cobra.Command) (map[string]string, func(), error) {
		return map[string]string{"en": "Hello", "fr": "Bonjour"}, nil, nil
	})
	for _, line := range []string{"greet -l fr you all", "greet --json world", "greet --lang de world"} {
		root.SetArgs(strings.Fields(line))
		if err := root.Execute(); err != nil {
			fmt.Println(opcobra.ExitCode(err), err)
		}
	}
	// Output:
	// Bonjour you, all
	// {
	//   "text": "Hello world"
	// }
	// 2 --lang must be one of "en", "fr", not "de"
}

func ExampleParse() {
	in, err := opcobra.Parse(context.Background(), GreetCLI, "world")
	fmt.Printf("%+v %v\n", in, err)
	// Output: {Names:[world] Language:en} <nil>
}
