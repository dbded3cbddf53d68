package kong_test

import (
	"fmt"
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

func TestGrammar(t *testing.T) {
	adaptertest.Run(t, library.Kong, []adaptertest.Spec{{
		Says: "fields are flags, arguments and commands, named after themselves",
		Decls: `var grammar struct {
		DryRun bool 'short:"n" negatable:""'
		Copy struct {
			Mode string 'enum:"fast,safe" default:"safe"'
			From string 'arg:""'
			To []string 'arg:"" optional:""'
		} 'cmd:"" aliases:"cp"'
		Debug struct{} 'cmd:"" hidden:""'
	}`,
		Main: `kong.Parse(&grammar)`,
		Shows: `command app
	--dry-run, --no-dry-run, -n bool persistent
	command app copy (also cp)
	arguments: 1 or more
	<from> string required
	<to> stringSlice
	--mode string persistent, default "safe", one of fast|safe
	command app debug (hidden)
	arguments: none`,
	}, {
		Says: "required flags of an xor group need only one of them",
		Decls: `var grammar struct {
		File string 'xor:"source" required:""'
		URL string 'xor:"source" required:""'
		User string 'and:"login"'
		Pass string 'and:"login"'
	}`,
		Main: `kong.Parse(&grammar)`,
		Shows: `command app
	arguments: none
	--file string persistent
	--pass string persistent
	--url string persistent
	--user string persistent
	all or none of: --user --pass
	at most one of: --file --url
	at least one of: --file --url`,
	}, {
		Says: "environment variables come from tags, prefixes and DefaultEnvars",
		Decls: `var grammar struct {
		DB struct {
			Host string 'env:"HOST,ADDR"'
		} 'embed:"" prefix:"db-" envprefix:"DB_"'
		LogLevel string
		Secret string 'env:"-"'
	}`,
		Main: `kong.Parse(&grammar, kong.DefaultEnvars("app"))`,
		Shows: `command app
	arguments: none
	--db-host string persistent, $DB_HOST $DB_ADDR
	--log-level string persistent, $APP_LOG_LEVEL
	--secret string persistent`,
	}, {
		Says: "a grammar that holds itself is read once",
		Decls: `type node struct {
		Next *node 'cmd:""'
	}`,
		Main: `kong.Parse(&node{})`,
		Shows: `command app
	command app next
	arguments: none
	unresolved: it may have more flags: a part of its grammar is not known
	unresolved: it may have more commands: a part of its grammar is not known`,
	}, {
		Says:  "levels that share their types are listed only so often",
		Decls: binary(24), Main: `kong.Parse(&level24{})`,
		Check: adaptertest.CutShort,
	}}, library.MCPGo, library.MCPGoServer)
}

func TestMethods(t *testing.T) {
	adaptertest.Run(t, library.Kong, []adaptertest.Spec{{
		Says: "Run methods and hooks are part of the program, and so is what they register",
		Decls: `var s = server.NewMCPServer("demo", "1")
	type serve struct{}
	func (*serve) AfterApply() error {
		s.AddTool(mcp.NewTool("early"), nil)
		return nil
	}
	func (*serve) Run(context.Context) error {
		s.AddTool(mcp.NewTool("search"), nil)
		return server.ServeStdio(s)
	}
	var grammar struct {
		Serve serve 'cmd:""'
	}`,
		Main: `kong.Parse(&grammar).Run()`,
		Check: func(t *testing.T, m *model.Model) {
			if len(m.Tools) != 2 || !m.Tools[0].Reached || !m.Tools[1].Reached {
				t.Errorf("want two tools that main reaches, got %+v", m.Tools)
			}
		},
	}}, library.MCPGo, library.MCPGoServer)
}

// binary declares the types of a tree in which every command above the last level has two subcommands.
func binary(levels int) string {
	types := "type level0 struct{}\n"
	for i := range levels {
		types += fmt.Sprintf("type level%d struct {\nLeft *level%d 'cmd:\"\"'\nRight *level%[2]d 'cmd:\"\"'\n}\n", i+1, i)
	}
	return types
}
