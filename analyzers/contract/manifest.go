package contract

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

const manifestDoc = "It applies to a main package whose [manifest](docs/manifest.md) exists, by default `contracts/NAME.manifest.json`."

var manifestInvalid = &check.Rule{
	Info: rule.Info{
		Code: "OP403", Name: "manifest-invalid", Severity: finding.Error,
		Summary: "a manifest or an OpenRPC document is malformed, or a method's name is absent, malformed or repeated",
		Doc: "The file is not JSON, repeats a key or a method, does not have the form of a manifest, or comes from a newer opvet. " +
			"After a bad merge, run `opvet manifest write`. A method's name is non-empty segments between dots, so a tool named `jobs..list` cannot be listed.\n\n" + manifestDoc,
	},
	Run: func(p *check.Pass) {
		if p.Manifest == nil {
			return
		}
		for _, t := range p.Manifest.BadNames {
			blockManifest(p, t, "%q cannot be a method of the manifest: a name is non-empty segments between dots")
		}
		if err := p.Manifest.Unreadable; err != nil {
			p.Report(check.Report{Message: fmt.Sprintf("%s cannot be read: %v", p.Manifest.Name, err), Parties: mainFunc(p)})
		}
		manifestFaults(p, manifest.CodeInvalid)
	},
}

var genericResult = &check.Rule{
	Info: rule.Info{
		Code: "OP404", Name: "generic-result", Severity: finding.Error,
		Summary: "an operation in a manifest declares an inline object with no shape as its result",
		Doc: "A result of `map[string]any`, or with the schema `{\"type\": \"object\"}`, promises nothing, so no change to it would ever show. " +
			"Return a struct. Where the result really is open, give its type a name, which becomes a named component, or declare none with `any`.\n\n" + manifestDoc,
	},
	Run: func(p *check.Pass) {
		if p.Manifest == nil {
			return
		}
		for _, t := range p.Manifest.ShapelessResults {
			blockManifest(p, t, "the result of %q is an object with no shape; declare its properties, or give its type a name")
		}
		manifestFaults(p, manifest.CodeGeneric)
	},
}

var manifestDrift = &check.Rule{
	Info: rule.Info{
		Code: "OP405", Name: "manifest-drift", Severity: finding.Error,
		Summary: "the checked-in manifest differs from the source",
		Doc: "There is one finding for each operation, command, prompt or resource that differs, at its declaration or at that of the flag that changed. " +
			"What is gone from the source is reported at `func main`. " +
			"If the change is meant, run `opvet manifest write` and commit the result; `opvet diff` tells whether it breaks anyone.\n\n" + manifestDoc + " " +
			"It is skipped when another platform or other tags choose other files, or when the code that declares the surface asks for the platform. " +
			"`opvet manifest check` never skips.\n\n" +
			"On a whole module, `opvet` also reports a manifest whose program is gone, and one that is stale against its OpenRPC document.",
	},
	Run: func(p *check.Pass) {
		if p.Manifest == nil {
			return
		}
		for _, d := range p.Manifest.Differences {
			if d.Code != manifest.CodeDrift {
				continue
			}
			report := check.Report{
				Message: fmt.Sprintf("%s is stale: %s; run: opvet manifest write", p.Manifest.Name, d.Message), Subject: p.Manifest.Name + " " + d.Part,
			}
			for _, place := range d.Declarations {
				report.Parties = append(report.Parties, check.Party{Role: "declared here", Place: model.Place{At: cmp.Or(place.At, place.Site())}})
			}
			report.Parties = append(report.Parties, check.Party{Role: "in this program", Place: mainFunc(p)[0].Place})
			p.Report(report)
		}
	},
}

// blockManifest reports a tool that no manifest may hold. format takes its name.
func blockManifest(p *check.Pass, t *model.Tool, format string) {
	p.Report(check.Report{
		Message: fmt.Sprintf(format, t.Name.Text), Subject: t.Name.Text, BlocksManifest: true,
		Parties: []check.Party{{Role: "declared here", Place: t.Name.Place}},
	})
}

// manifestFaults reports the faults with one code that reading the checked-in manifest has found.
func manifestFaults(p *check.Pass, code string) {
	if p.Manifest == nil {
		return
	}
	for _, d := range p.Manifest.Differences {
		if d.Code == code {
			what := strings.TrimPrefix(d.Path+": "+d.Message, ": ")
			p.Report(check.Report{Message: fmt.Sprintf("%s:%d: %s", p.Manifest.Name, d.Line, what), Subject: what, Parties: mainFunc(p)})
		}
	}
}

// mainFunc is where a fault of the manifest goes: hosts show nothing in a JSON file, and main is what it describes.
func mainFunc(p *check.Pass) []check.Party {
	at := p.Program.Clause
	if main := p.Program.Decl(p.Program.Pkg.Path + ".main"); main != nil {
		at = model.Loc{Decl: main, Pos: main.Pos}
	}
	return []check.Party{{Place: model.Place{At: at}}}
}
