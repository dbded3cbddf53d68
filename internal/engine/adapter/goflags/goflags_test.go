package goflags_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestGoFlags(t *testing.T) {
	adaptertest.Run(t, library.GoFlags, []adaptertest.Spec{{
		Says: "tagged fields are options, groups, arguments and commands",
		Decls: `var options struct {
		Verbose []bool 'short:"v"'
		DB *struct {
			Host string 'long:"host" env:"HOST" default:"local" required:"yes"'
		} 'group:"Database" namespace:"db" env-namespace:"DB"'
		Copy struct {
			Mode string 'long:"mode" short:"m" choice:"fast" choice:"safe" optional:"yes" optional-value:"fast"'
			Args struct {
				From string
				To []string 'positional-arg-name:"target" required:"1-2"'
			} 'positional-args:"yes" required:"yes"'
		} 'command:"copy" alias:"cp"'
		Skipped struct {
			Other int 'long:"other"'
		} 'no-flag:"true"'
	}`,
		Main: `flags.Parse(&options)`,
		Shows: `command app
	--db.host string persistent, default "local", $DB_HOST
	-v boolSlice persistent
	command app copy (also cp)
	arguments: 2 to 3
	<From> string required
	<target> stringSlice required
	--mode, -m string persistent, alone "fast", one of fast|safe`,
	}, {
		Says: "what the program adds and changes before it parses counts",
		Decls: `type serve struct {
		Port int 'long:"port"'
	}
	type tls struct {
		Key string 'long:"key" required:"true"'
	}`,
		Main: `parser := flags.NewNamedParser("tool", flags.Default)
	parser.NamespaceDelimiter = "-"
	cmd, _ := parser.AddCommand("serve", "", "", &serve{Port: 80})
	cmd.Aliases, cmd.Hidden = []string{"s"}, true
	group, _ := parser.Find("serve").AddGroup("TLS", "", &tls{})
	group.Namespace = "tls"
	parser.Parse()`,
		Shows: `command tool
	command tool serve (also s, hidden)
	--port int persistent, default 80
	--tls-key string required, persistent`,
	}, {
		Says: "one command may not repeat a spelling, but a subcommand may hide its parent's",
		Decls: `var options struct {
		Port int 'long:"port" short:"p"'
		Path string 'long:"path" short:"p"'
		Name string 'long:"name" short:"nm"'
		Get struct {
			Port int 'long:"port"'
			Peer string 'long:"peer" short:"p"'
		} 'command:"get"'
	}`,
		Main:  `flags.Parse(&options)`,
		Finds: []string{"OP302 -p of --path", `OP305 shorthand "nm"`},
	}, {
		Says: "the help option takes -h, if the parser has one",
		Decls: `type with struct {
		Host string 'long:"host" short:"h"'
	}
	type without struct {
		Home string 'long:"home" short:"h"'
	}`,
		Main: `flags.NewParser(&with{}, flags.HelpFlag).Parse()
	flags.NewParser(&without{}, flags.PassDoubleDash).Parse()`,
		Finds: []string{"OP304 -h of --host"},
	}, {
		Says: "a struct that holds itself is read once",
		Decls: `type node struct {
		Next *node 'command:"next"'
	}`,
		Main: `flags.Parse(&node{})`,
		Shows: `command app
	command app next
	unresolved: it may have more flags: a part of its struct is not known
	unresolved: it may have more commands: a part of its struct is not known`,
	}})
}
