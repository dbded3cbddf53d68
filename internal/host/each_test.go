//go:build hosts

package host_test

import (
	"strings"
	"testing"
)

func TestGoplsChecksUnsavedBuffers(t *testing.T) {
	p := fromArchive(t, "fix")
	file, good, bad := p.path("main.go"), p.read("main.go.fixed"), p.read("main.go")
	p.write("main.go", good)
	e := p.edit()
	e.Open(file)
	if shown := squiggles(e, file); len(shown) > 0 {
		t.Fatalf("before the edit: %+v", shown)
	}

	e.Edit(file, bad)
	shown := squiggles(e, file)
	if len(shown) != 1 {
		t.Fatalf("after the edit: %+v", shown)
	}
	d := shown[0]
	if d.Code != "OP306" || !strings.HasSuffix(d.CodeDescription.Href, "/diagnostics.md#op306-flag-unknown") ||
		d.Range.End.Character-d.Range.Start.Character != len(`"bukcet"`) {
		t.Errorf("got %+v", d)
	}

	e.QuickFix(file, d)
	if shown := squiggles(e, file); len(shown) > 0 || e.Text(file) != good {
		t.Errorf("after the fix: %+v in\n%s", shown, e.Text(file))
	}
}

func TestGoplsForgetsAcrossRestarts(t *testing.T) {
	p := fromArchive(t, "fix")
	expect(t, "at first", startGopls(p, ".")(), "OP306")
	p.write(".opvet.yml", "rules: {OP306: off}\n")
	expect(t, "in a new gopls", startGopls(p, ".")())
}

func TestGolangciSettings(t *testing.T) {
	p := fromArchive(t, "settings")
	findings := startGolangci(p, ".")
	set := func(text string) { p.write(".golangci.yml", golangciConfig+"        settings: "+text+"\n") }

	set("{tests: true}")
	expect(t, "with tests", findings(), "^main.go:.*OP301", "^main_test.go:.*OP305")
	set("{tests: true, disable: [flag-duplicate]}")
	expect(t, "with a rule off", findings(), "OP305")
	for text, want := range map[string]string{"{disable: [OP000]}": `unknown rule "OP000"`, "{exclude: [x]}": `unknown field "exclude"`} {
		set(text)
		if out, status := p.try(p.binary("golangci-lint"), "run"); status < 2 || !strings.Contains(out, want) {
			t.Errorf("with %s: exit status %d\n%s", text, status, out)
		}
	}

	// The message tells golangci-lint's own rules the severity.
	p.write(".opvet.yml", "rules: {OP301: warning}\n")
	p.write(".golangci.yml", golangciConfig+`severity: {default: error, rules: [{linters: [opvet], text: '\(warning\)$', severity: warning}]}`)
	if out, _ := p.try(p.binary("golangci-lint"), "run", "--output.json.path=stdout"); !strings.Contains(out, `"Severity":"warning"`) {
		t.Errorf("the issue is no warning:\n%s", out)
	}

	set("{}")
	p.write("main.go", strings.Replace(p.read("main.go"), "// again", "//nolint:opvet", 1))
	expect(t, "with //nolint", findings())
}

// opvet loads the code by itself, and must load what golangci-lint was asked for.
func TestGolangciLintsWhatItIsGiven(t *testing.T) {
	const faulty = "package main\n\nimport \"flag\"\n\nvar _ = flag.Bool(\"-v\", false, \"\")\n"
	p := fromArchive(t, "manifest")
	p.write("extra.go", "//go:build extra\n\n"+faulty)
	p.write("testdata/aside/main.go", faulty)
	p.write("broken/broken.go", "package broken\n\nvar _ = undefined\n")
	expect(t, "without the tag", startGolangci(p, ".")())
	expect(t, "with the tag", startGolangci(p, "--build-tags=extra", ".")(), "^extra.go:.*OP305")
	expect(t, "in testdata", startGolangci(p, "./testdata/aside")(), "^testdata/aside/main.go:.*OP305")
	expect(t, "in a named file", startGolangci(p, "extra.go")(), "^extra.go:.*OP305")
	expect(t, "in broken code", startGolangci(p, "./broken")(), "could not check this package: .*undefined")
}

// golangci-lint shares its cache between checkouts, and so does opvet.
func TestGolangciInAnotherCheckout(t *testing.T) {
	first, second := fromArchive(t, "settings"), fromArchive(t, "settings")
	startGolangci(first, "./tracing")()
	findings := startGolangci(second, ".")
	second.env = first.env
	expect(t, "in the second", findings(), `\[tracing/tracing.go:`)
}

func TestPreCommitBlocksAndLetsThrough(t *testing.T) {
	p := fromArchive(t, "fix")
	p.installHook("opvet")
	if out, status := p.commit(); status == 0 || !strings.Contains(out, "OP306") {
		t.Fatalf("a fault was not blocked:\n%s", out)
	}
	p.write("main.go", p.read("main.go.fixed"))
	if out, status := p.commit(); status != 0 {
		t.Fatalf("its fix was blocked:\n%s", out)
	}
}

func TestPreCommitChecksTheManifest(t *testing.T) {
	p := fromArchive(t, "manifest")
	p.installHook("opvet-manifest")
	if out, status := p.commit(); status == 0 || !strings.Contains(out, "manifest write") {
		t.Fatalf("a missing manifest was not blocked:\n%s", out)
	}
	p.run(p.binary("opvet"), "manifest", "write")
	if out, status := p.commit(); status != 0 {
		t.Fatalf("a written one was blocked:\n%s", out)
	}
}

func TestGoTool(t *testing.T) {
	const module = "github.com/opvet/opvet"
	p := fromArchive(t, "fix")
	p.run("go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+clone, "-tool="+module+"/cmd/opvet")
	p.run("go", "list", "-mod=mod", "-deps", "tool") // adds the requirements
	out, status := p.try("go", "tool", "opvet", "--format=json")
	shown := p.fromJSON(out)
	expect(t, "go tool opvet", shown, "OP306")
	p.demandVerdict(shown, status, out)
}
