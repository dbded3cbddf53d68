package orphan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

const pingProjection = `var Ping = op.New(op.Spec{Name: "ping"}, func(context.Context, any, struct{}) (any, error) { return "pong", nil })
var PingCLI = op.CLI(Ping, op.Command[struct{}, any]{})

func main() {
	root := &cobra.Command{Use: "app"}
%s	_ = root.Execute()
}`

var projectionOrphan = &check.Rule{
	Info: rule.Info{
		Code: "OP101", Name: "projection-orphan", Severity: finding.Error,
		Summary: "a projection is never mounted, has a nil operation, or is not beside its operation",
		Doc: "A projection that no `opcobra.Mount` is given is a command that nobody can run, and one with a nil operation makes `Mount` panic.\n\n" +
			"In a package that imports `op`, a file `NAME.cli.go` projects the operations that `NAME.go` declares. " +
			"If the operation was renamed or moved, do the same to its projection. To park the file, start its name with `_`.\n\n" + exportedDoc,
		Bad:  fmt.Sprintf(pingProjection, ""),
		Good: fmt.Sprintf(pingProjection, "\topcobra.Mount(root, PingCLI, nil)\n"),
	},
	Run: func(p *check.Pass) {
		var beside []candidate
		for _, projection := range p.Projections {
			if !strayed(p, projection) {
				beside = append(beside, candidate{projection.Name, projection.Claim, true})
			}
		}
		report(p, beside, "the projection %q is never mounted; nobody can run it")
		nilProjections(p)
		lonelyFiles(p)
	},
}

func nilProjections(p *check.Pass) {
	for _, projection := range p.Projections {
		here := []check.Party{{Role: "written here", Place: projection.Place}}
		switch {
		case projection.Nil:
			p.Report(check.Report{Message: "the projection is nil; Mount panics", Parties: here})
		case projection.NilOperation:
			p.Report(check.Report{Message: "the projection has a nil operation; Mount panics", Parties: here})
		}
	}
}

func operationOrphans(p *check.Pass) {
	var all []candidate
	for _, o := range p.Operations {
		all = append(all, candidate{o.Tool.Name, o.Claim, true})
	}
	report(p, all, "operation %q is on no surface; serve it with opmcp.Add, or project it with op.CLI")
}

// sibling returns NAME.go for NAME.cli.go.
func sibling(file string) (string, bool) {
	name, ok := strings.CutSuffix(file, model.ProjectionSuffix)
	return name + ".go", ok
}

func hasFile(p *check.Pass, name string) bool {
	return slices.ContainsFunc(p.Program.Files, func(f ir.File) bool { return f.Name == name })
}

// strayed reports a projection in NAME.cli.go whose operation NAME.go does not declare.
func strayed(p *check.Pass, projection *model.Projection) bool {
	at := projection.At
	want, conventional := sibling(at.Decl.File)
	if !conventional || !p.Own(at) || projection.Operation == nil {
		return false
	}
	t := projection.Operation.Tool
	in := func(at ir.Loc) bool { return p.Own(at) && at.Decl.File == want }
	declared := in(t.Name.At)
	for trace := t.Trace; trace != nil; trace = trace.Parent { // it may be declared through a wrapper
		declared = declared || in(trace.At)
	}
	if declared {
		return false
	}
	why := fmt.Sprintf("which %s does not declare", want)
	if !hasFile(p, want) {
		why = "but there is no " + want
	}
	p.Report(check.Report{
		Message: fmt.Sprintf("%s projects %s (%s), %s; name the file after the operation's, or park it as _%[1]s",
			at.Decl.File, strings.Replace(t.Label(), "tool", "operation", 1), check.Where(t.Place), why),
		Parties: []check.Party{{Place: model.Place{At: at}}},
		Context: []check.Party{{Role: "the operation", Place: t.Place}},
	})
	return true
}

// lonelyFiles reports each NAME.cli.go that has neither a NAME.go nor a projection to blame for that.
func lonelyFiles(p *check.Pass) {
	if !slices.ContainsFunc(p.Program.Imports, func(imp ir.Import) bool { return imp.Path == library.Op }) {
		return
	}
	for _, file := range p.Program.Files {
		want, conventional := sibling(file.Name)
		projects := func(projection *model.Projection) bool {
			at := projection.At
			return p.Own(at) && at.Decl.File == file.Name
		}
		if !conventional || !file.Loaded || hasFile(p, want) || slices.ContainsFunc(p.Projections, projects) {
			continue
		}
		clause := ir.Loc{Decl: &ir.Decl{Pkg: p.Program.Pkg, File: file.Name}, Pos: ir.Pos{Line: file.Line, Col: 1}}
		p.Report(check.Report{
			Message: fmt.Sprintf("%s has no sibling %s that declares an operation; rename the file, or park it as _%[1]s", file.Name, want),
			Parties: []check.Party{{Place: model.Place{At: clause}}},
		})
	}
}
