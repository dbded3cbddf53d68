// Package orphan holds the rules about what is declared and never put on a surface.
package orphan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// Rules are the package's rules.
var Rules = []*check.Rule{projectionOrphan, toolOrphan, commandOrphan, flagUnread, argUnread}

const exportedDoc = "An exported constructor or variable is reported only by `opvet` itself, when it is run on the whole module, " +
	"no package of the module refers to it, and either it is internal or the module's own programs use most of its like."

var toolOrphan = &check.Rule{
	Info: rule.Info{
		Code: "OP102", Name: "tool-orphan", Severity: finding.Warning,
		Summary: "an MCP tool, prompt or resource is never registered, or an operation is on no surface",
		Doc:     "A tool that no server is given is missing from `tools/list`, and a call of it fails. So it is with a prompt or a resource. Register it or delete it.\n\n" + exportedDoc,
		Bad: `func pingTool() *mcp.Tool { return &mcp.Tool{Name: "ping"} }
func stopTool() *mcp.Tool { return &mcp.Tool{Name: "stop"} }

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[any, any](s, pingTool(), nil)
}`,
		Good: `func pingTool() *mcp.Tool { return &mcp.Tool{Name: "ping"} }
func stopTool() *mcp.Tool { return &mcp.Tool{Name: "stop"} }

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[any, any](s, pingTool(), nil)
	mcp.AddTool[any, any](s, stopTool(), nil)
}`,
	},
	Run: func(p *check.Pass) {
		// Without a handler or a server in sight, a tool value may be a client's data.
		served := slices.ContainsFunc(p.Tools, func(t *model.Tool) bool { return t.Complete })
		all := make([]candidate, 0, len(p.Tools))
		for _, t := range p.Tools {
			all = append(all, candidate{t.Name, *t.Claim, t.Complete || served || len(t.Holders) > 0})
		}
		report(p, all, "tool %q is never registered with a server; calling it fails")
		primitiveOrphans(p, served)
		operationOrphans(p)
	},
}

// primitiveOrphans reports prompts, resources and templates. served is set if the package has tools that are served.
func primitiveOrphans(p *check.Pass, served bool) {
	served = served || slices.ContainsFunc(p.Primitives, func(item *model.Primitive) bool { return item.Registered })
	for _, kind := range []model.Kind{model.PromptKind, model.ResourceKind, model.TemplateKind} {
		var all []candidate
		for _, item := range p.Primitives {
			if item.Kind == kind {
				all = append(all, candidate{item.ID, *item.Claim, served || len(item.Holders) > 0})
			}
		}
		report(p, all, kind.String()+" %q is never registered with a server; asking for it fails")
	}
}

var commandOrphan = &check.Rule{
	Info: rule.Info{
		Code: "OP103", Name: "command-orphan", Severity: finding.Warning,
		Summary: "a command is never added to a parent nor executed",
		Doc:     "Nobody can run a command that is in no tree. Add it to its parent or delete it.\n\n" + exportedDoc,
		Bad: `var rootCmd = &cobra.Command{Use: "app"}
var syncCmd = &cobra.Command{Use: "sync"}

func main() {
	_ = rootCmd.Execute()
}`,
		Good: `var rootCmd = &cobra.Command{Use: "app"}
var syncCmd = &cobra.Command{Use: "sync"}

func main() {
	rootCmd.AddCommand(syncCmd)
	_ = rootCmd.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		all := make([]candidate, 0, len(p.Commands))
		for _, c := range p.Commands {
			all = append(all, candidate{c.Name, c.Claim, true})
		}
		report(p, all, "command %q is never added to a parent nor executed; nobody can run it")
	},
}

// candidate is one evaluation of the declaration of a tool or a command.
type candidate struct {
	name model.Name
	model.Claim
	eligible bool
}

// report reports each declaration none of whose evaluations is put to use.
func report(p *check.Pass, all []candidate, format string) {
	if p.OutOfBudget() {
		return
	}
	type key struct {
		at   ir.Loc
		name string
	}
	claims := make(map[key]*model.Claim, len(all))
	for _, c := range all {
		k := key{c.name.At, c.name.Text}
		if claims[k] == nil {
			claims[k] = new(model.Claim)
		}
		claims[k].Claimed = claims[k].Claimed || c.Mounted || c.Claimed && !c.Returned
		claims[k].Holders = append(claims[k].Holders, c.Holders...)
	}
	for _, c := range all {
		claim := claims[key{c.name.At, c.name.Text}]
		if !c.eligible || !c.name.Given() || !p.Own(c.name.At) || claim.Claimed || slices.ContainsFunc(claim.Holders, func(d *ir.Decl) bool { return used(p, d) }) {
			continue
		}
		if hidden(p, c.name.At.Decl) || fixtures(p) {
			continue
		}
		p.Report(check.Report{
			Message: fmt.Sprintf(format, c.name.Text), Subject: c.name.Text,
			Parties:    []check.Party{{Place: model.Place{At: c.name.At}}},
			UnlessUsed: slices.DeleteFunc(append(makers(p, c.name), claim.Holders...), func(d *ir.Decl) bool { return !d.Has(ir.Exported) }),
		})
	}
}

// makers returns the package's functions on the way to a declaration, each of which an importer may call for itself.
func makers(p *check.Pass, name model.Name) []*ir.Decl {
	all := []*ir.Decl{name.At.Decl}
	for trace := name.Trace; trace != nil; trace = trace.Parent {
		if p.Own(trace.At) {
			all = append(all, trace.At.Decl)
		}
	}
	return slices.DeleteFunc(all, func(d *ir.Decl) bool { return d.Kind != ir.FuncDecl })
}

// Mounted counts, by rule, what a package that is no program both declares and mounts.
func Mounted(m *model.Model) map[string]int {
	counts := map[string]int{}
	count := func(r *check.Rule, name model.Name, claimed bool) {
		if claimed && !m.Program.Main && name.At.Valid() && name.At.Decl.Pkg == m.Program.Pkg {
			counts[r.Code]++
		}
	}
	for _, c := range m.Commands {
		count(commandOrphan, c.Name, c.Mounted)
	}
	for _, t := range m.Tools {
		count(toolOrphan, t.Name, t.Claimed && t.Name.At.Valid() && !t.Name.At.Decl.Has(ir.Unused))
	}
	return counts
}

// used reports whether code that the evaluation has not seen may take something from its holder.
func used(p *check.Pass, holder *ir.Decl) bool {
	return holder.Pkg != p.Program.Pkg || holder.Kind == ir.FuncDecl && !holder.Has(ir.Unused) || hidden(p, holder)
}

// fixtures reports whether the package helps the tests of others, which may use what it declares.
func fixtures(p *check.Pass) bool {
	return !p.Program.Main && slices.ContainsFunc(p.Program.Imports, func(i ir.Import) bool {
		return i.Path == "testing" && !strings.HasSuffix(i.At.Decl.File, "_test.go")
	})
}

// hidden reports whether a file for another platform or build tag mentions d.
func hidden(p *check.Pass, d *ir.Decl) bool {
	_, found := slices.BinarySearch(p.Program.Hidden, d.Sym[strings.LastIndexByte(d.Sym, '.')+1:])
	return found && d.Name() != "main"
}
