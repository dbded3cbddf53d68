// Package effects finds out which inputs of a program make a difference, by running it with and without each.
package effects

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"example.com/cases/probe/effects/seen"
)

// Facts holds sentences about a program, such as "app a ignores f1".
type Facts map[string]bool

// OfCommands tries each flag and each number of arguments on each command that build makes.
func OfCommands(build func() *cobra.Command) Facts {
	run := func(line ...string) (text string) {
		viper.Reset()
		seen.Text = ""
		defer func() {
			if text = seen.Text; recover() != nil {
				text += "panic"
			}
		}()
		root := build()
		root.SetArgs(line)
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		seen.Out(root.Execute())
		return ""
	}
	facts := Facts{}
	for i := range build().Commands() {
		c, displaced := build().Commands()[i], map[string]bool{}
		c.InheritedFlags() // which merges them
		c.Flags().VisitAll(func(f *pflag.Flag) { displaced[f.Name] = f.Value.String() != f.DefValue })
		lines := [][]string{{c.Name()}, {c.Name(), "x"}, {c.Name(), "x", "y"}, {c.Name(), "x", "y", "z"}}
		differs := func(flag string) (differs bool) {
			for _, line := range lines {
				differs = differs || run(line...) != run(append(line, flag)...)
			}
			return differs
		}
		for _, line := range lines {
			facts[c.CommandPath()+" panics"] = facts[c.CommandPath()+" panics"] || strings.HasSuffix(run(line...), "panic")
		}
		c.Flags().VisitAll(func(f *pflag.Flag) {
			facts[c.CommandPath()+" ignores "+f.Name] = !differs("--" + f.Name + "=other")
			if displaced[f.Name] {
				facts[c.CommandPath()+" lacks the default of "+f.Name], facts["app lacks the default of "+f.Name] = true, true
			}
		})
	}
	return facts
}

// OfLines is OfCommands for a function that runs a command line. Its commands are a and b, and their flags f0 to f2.
func OfLines(main func([]string)) Facts {
	run := func(line ...string) (text string) {
		seen.Text = ""
		defer func() {
			if text = seen.Text; recover() != nil {
				text += "panic"
			}
		}()
		main(line)
		return ""
	}
	facts := Facts{}
	for _, command := range []string{"a", "b"} {
		for _, flag := range []string{"f0", "f1", "f2"} {
			differs := false
			for n := range 4 {
				words := []string{"x", "y", "z"}[:n]
				without := run(append([]string{command}, words...)...)
				differs = differs || without != run(append([]string{command, "--" + flag + "=other"}, words...)...)
				facts["app "+command+" panics"] = facts["app "+command+" panics"] || strings.HasSuffix(without, "panic")
			}
			facts["app "+command+" ignores "+flag] = !differs
		}
	}
	return facts
}

// OfTool tries each argument of the tool "t" of the server that build makes.
func OfTool(build func() *server.MCPServer) Facts {
	s := build()
	facts := Facts{"panics": seen.Panicked}
	call := func(arguments string) (text string) {
		seen.Text = ""
		stdout := os.Stdout
		r, w, _ := os.Pipe()
		os.Stdout = w
		reply, _ := json.Marshal(s.HandleMessage(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","arguments":{`+arguments+`}}}`)))
		os.Stdout = stdout
		w.Close()
		printed, _ := io.ReadAll(r)
		r.Close()
		facts["prints"] = facts["prints"] || len(printed) > 0
		facts["lacks content"] = facts["lacks content"] || !strings.Contains(string(reply), `"sum"`)
		return seen.Text
	}
	for name := range s.GetTool("t").Tool.InputSchema.Properties {
		facts["ignores "+name] = call("") == call(fmt.Sprintf(`%q:"other"`, name))
		facts["lacks the default of "+name] = call("") != call(fmt.Sprintf(`%q:"usual"`, name))
	}
	return facts
}

// Print writes the facts of each program as JSON.
func Print(all map[string]Facts) { _ = json.NewEncoder(os.Stdout).Encode(all) }
