package contract

import (
	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
)

// These rules have no checks of their own: passes/manifest gives their verdicts.

const manifestDoc = "It applies to a main package whose [manifest](docs/manifest.md) exists, by default `contracts/NAME.manifest.json`."

var manifestInvalid = &check.Rule{Info: rule.Info{
	Code: "OP403", Name: "manifest-invalid", Severity: finding.Error,
	Summary: "a manifest or an OpenRPC document is malformed, or a method's name is absent, malformed or repeated",
	Doc: "The file is not JSON, repeats a key or a method, does not have the form of a manifest, or comes from a newer opvet. " +
		"After a bad merge, run `opvet manifest write`. A method's name is non-empty segments between dots, so a tool named `jobs..list` cannot be listed.\n\n" + manifestDoc,
}}

var genericResult = &check.Rule{Info: rule.Info{
	Code: "OP404", Name: "generic-result", Severity: finding.Error,
	Summary: "an operation in a manifest declares an inline object with no shape as its result",
	Doc: "A result of `map[string]any`, or with the schema `{\"type\": \"object\"}`, promises nothing, so no change to it would ever show. " +
		"Return a struct. Where the result really is open, give its type a name, which becomes a named component, or declare none with `any`.\n\n" + manifestDoc,
}}

var manifestDrift = &check.Rule{Info: rule.Info{
	Code: "OP405", Name: "manifest-drift", Severity: finding.Error,
	Summary: "the checked-in manifest differs from the source",
	Doc: "There is one finding for each operation or command that differs, at `func main`, with the declarations as related places. " +
		"If the change is meant, run `opvet manifest write` and commit the result; `opvet manifest diff` tells whether it breaks anyone.\n\n" + manifestDoc + " " +
		"It is skipped when the code is loaded for another platform than the manifest's, or with tags that choose other files. `opvet manifest check` never skips.",
}}
