package opcobra_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
)

type secrets struct {
	Password string     `json:"password,omitempty" format:"password" pattern:"^[a-z0-9]+$" default:"hunter1"`
	PIN      int8       `json:"pin,omitempty" format:"password" minimum:"1"`
	Host     netip.Addr `json:"host,omitzero" format:"password"`
	Parsed   string     `json:"parsed,omitempty" format:"password"`
	Key      string     `json:"key,omitempty" format:"password"`
	Proxy    struct {
		Token string `json:"token,omitempty" format:"password" maxLength:"7"`
	} `json:"proxy,omitzero" default:"{\"token\":\"hunter3\"}"`
	Headers map[string]string `json:"headers,omitempty" format:"password" maxLength:"1"`
	Then    string            `json:"then,omitempty" enum:"fail,panic,map"`
}

func secretRoot(positionals ...string) *cobra.Command {
	o := op.New(op.Spec{Name: "login", MCP: op.MCP{ReadOnly: true}}, func(ctx context.Context, _ none, in secrets) (any, error) {
		if _ = op.Emit(ctx, fmt.Sprint(in)); in.Then == "panic" {
			panic(fmt.Sprint(in))
		}
		return nil, fmt.Errorf("refused %+v", in)
	})
	root := &cobra.Command{Use: "app", PersistentPreRun: func(cmd *cobra.Command, _ []string) {
		cmd.Flags().Visit(func(f *pflag.Flag) { cmd.PrintErrln("log:", f.Name, f.Value) })
	}}
	opcobra.Mount(root, op.CLI(o, op.Command[secrets, any]{
		Positionals: positionals,
		Flags: flags{
			"password": {File: true},
			"key":      {Default: "hunter4"},
			"parsed":   {Parse: func(word string) (any, error) { return nil, errors.New(strings.ToUpper(word)) }},
		},
		MapInput: func(_ context.Context, in *secrets) error {
			if in.Then == "map" {
				return fmt.Errorf("cannot map %v", in)
			}
			return nil
		},
	}), nil)
	return root
}

// Each line makes the command print something: its help, or a failure with its usage, its flags and what it emits.
func TestSecretsAreNeverShown(t *testing.T) {
	for line, want := range map[string]string{
		`--help`:                        "--password string",
		`--password hunter2!`:           "--password must match ^[a-z0-9]+$\n",
		`--password hunter2! --ndjson`:  `"code":"invalid_input"`,
		"--password hunter\xff":         "--password must be UTF-8 text\n",
		`--password my hunter2`:         "unexpected argument",
		`-password=hunter2`:             "unknown shorthand flag: 'p'\n",
		`---password=hunter2`:           "bad flag syntax\n",
		`--pin hunter2`:                 "--pin must be an integer\n",
		`--pin 4242`:                    "--pin must be at most 127\n",
		`--host hunter2`:                "--host is invalid\n",
		`--parsed hunter2`:              "--parsed is invalid\n",
		`--proxy.token hunter22`:        "--proxy.token must have at most 7 characters\n",
		`--proxy {"token":"hunter22"}`:  "--proxy at /token must have at most 7 characters\n",
		`--proxy {"token":hunter2}`:     "--proxy takes JSON, but the value is not JSON\n",
		`--headers a=hunter2`:           "--headers at /a must have at most 1 character\n",
		`--headers hunter2`:             "--headers must be key=value or a JSON object\n",
		`--then fail`:                   "refused {Password:[redacted]",
		`--then map --password hunter2`: "cannot map",
		`--then panic --key hunter2`:    "panic in operation",
	} {
		got := execute(secretRoot(), "login "+line)
		if lower := strings.ToLower(got); strings.Contains(lower, "hunter") || strings.Contains(got, " 4242") || !strings.Contains(got, want) {
			t.Errorf("%s: got %s\nwant %s", line, got, want)
		}
	}
	if got := execute(secretRoot("password"), "login --hunter2"); strings.Contains(got, "hunter") || got[0] != '2' {
		t.Errorf("got %s", got)
	}
}

func TestTheNameOfASecretsFileIsNotInTheError(t *testing.T) {
	root := secretRoot()
	root.PersistentPreRun = nil
	if got := execute(root, "login --password-file hunter2"); strings.Contains(got, "hunter") || !strings.Contains(got, "--password-file cannot be read") {
		t.Errorf("got %s", got)
	}
}

type sourced struct {
	Token string            `json:"token"`
	Port  int               `json:"port,omitempty" default:"80"`
	Hosts []string          `json:"hosts,omitempty"`
	Env   map[string]string `json:"env,omitempty"`
	At    *point            `json:"at,omitempty"`
}

var sourcedCLI = echo(op.Command[sourced, sourced]{Flags: flags{
	"token": {Env: "TEST_TOKEN", File: true}, "port": {Env: "TEST_PORT", File: true},
	"hosts": {File: true}, "env": {File: true}, "at.x": {Env: "TEST_X"},
}})

func TestEnvironment(t *testing.T) {
	t.Setenv("TEST_TOKEN", "")
	parses(t, sourcedCLI, map[string]string{``: `--token is required, or else --token-file or $TEST_TOKEN`})
	t.Setenv("TEST_TOKEN", "a")
	t.Setenv("TEST_PORT", "http")
	t.Setenv("TEST_X", "1")
	parses(t, sourcedCLI, map[string]string{
		`--port 0`:                        `{"token":"a","at":{"x":1,"y":7}}`,
		`--port 1 --token b --at {"x":2}`: `{"token":"b","port":1,"at":{"x":2,"y":7}}`,
		``:                                `$TEST_PORT must be an integer, not "http"`,
	})
}

func TestFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"token": "\uFEFF a\r\nb \r\n", "port": " 8080\n\n", "lines": "a=1\r\n\r\nb=2\r\n", "json": "{\n\"a\": \"1\"\n}\n", "empty": "", "utf16": "a\x00\n\x00",
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	parses(t, sourcedCLI, map[string]string{
		`--token-file token --port-file port`:                    `{"token":" a\nb ","port":8080}`,
		`--token-file empty --hosts-file lines --env-file lines`: `{"token":"","port":80,"hosts":["a=1","b=2"],"env":{"a":"1","b":"2"}}`,
		`--token a --env-file json`:                              `{"token":"a","port":80,"env":{"a":"1"}}`,

		`--token a --port-file token`:  `--port-file must be an integer, not "a\nb"`,
		`--token a --token-file token`: `--token and --token-file cannot be used together`,
		`--token-file - --port-file -`: `--token-file and --port-file cannot both read standard input`,
		`--token-file utf16`:           `--token-file utf16 cannot be read: it is not text in UTF-8; it may be binary, or saved as UTF-16 or Latin-1`,
	})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestStandardInput(t *testing.T) {
	root := newRoot()
	opcobra.Mount(root, sourcedCLI, nil)
	root.SetIn(strings.NewReader("a\n"))
	expect(t, root, "echo --token-file -", "0|{\n  \"token\": \"a\",\n  \"port\": 80\n}\n|")
	expect(t, root, "echo --token b", "0|{\n  \"token\": \"b\",\n  \"port\": 80\n}\n|")
	root.SetIn(endless{})
	expect(t, root, "echo --token-file -", "2||Error: --token-file - cannot be read: it is larger than 64 MiB\n")

	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	root = newRoot()
	opcobra.Mount(root, sourcedCLI, nil)
	root.SetIn(silent)
	root.SetContext(ctx)
	if got := execute(root, "echo --token-file -"); !strings.HasPrefix(got, "130|") {
		t.Errorf("got %s", got)
	}
}
