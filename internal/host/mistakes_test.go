//go:build hosts

package host_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/host/lsptest"
)

// mistakes are edits to testdata/mistakes.txtar. Each gives one finding, on the line that it changes.
var mistakes = []struct{ what, file, old, new, code string }{
	{"a misspelt read of an own flag", "deploy/run.go", `GetString("region")`, `GetString("regoin")`, "OP306"},
	{"a misspelt read of an inherited flag", "deploy/run.go", `GetString("config")`, `GetString("configs")`, "OP306"},
	{"a misspelt read in a shared helper", "shared/shared.go", `GetString("output")`, `GetString("outpt")`, "OP306"},
	{"the wrong getter for an own flag", "deploy/run.go", `GetInt("replicas")`, `GetString("replicas")`, "OP307"},
	{"the wrong getter for an inherited flag", "deploy/run.go", `GetBool("verbose")`, `GetInt("verbose")`, "OP307"},
	{"a misspelt required flag", "deploy/deploy.go", `Required("region")`, `Required("zone")`, "OP306"},
	{"the shorthand of an inherited flag", "deploy/deploy.go", `"region", "r"`, `"region", "c"`, "OP303"},
	{"the shorthand of a helper's flag", "deploy/deploy.go", `"replicas", "n"`, `"replicas", "o"`, "OP302"},
	{"the name of a helper's flag", "deploy/deploy.go", `"how many")`, `"how many"); cmd.Flags().String("output", "", "")`, "OP301"},
	{"the shorthand of help", "deploy/deploy.go", `"replicas", "n"`, `"replicas", "h"`, "OP304"},
	{"a shorthand of two letters", "shared/shared.go", `"output", "o"`, `"output", "of"`, "OP305"},
	{"a sibling's name", "deploy/deploy.go", `"deploy"`, `"list"`, "OP308"},
	{"a sibling's name as an alias", "deploy/deploy.go", `"ship"`, `"list"`, "OP308"},
	{"a group that the parent lacks", "deploy/deploy.go", `"core"`, `"main"`, "OP309"},
	{"an exported command that nothing mounts", "list/list.go", "func New", `func All() *cobra.Command { return &cobra.Command{Use: "all"} }; func New`, "OP103"},
	{"a misspelt argument of a tool", "handlers/handlers.go", `"per_page"`, `"perPage"`, "OP209"},
	{"an argument read as another type", "handlers/handlers.go", `r.GetInt("per_page", 30), error(nil)`, `r.GetString("per_page", ""), error(nil)`, "OP210"},
	{"an optional argument that is demanded", "handlers/handlers.go", `r.GetInt("per_page", 30), error(nil)`, `r.RequireInt("per_page")`, "OP211"},
	{"another tool's name", "tools/tools.go", `"status"`, `"search"`, "OP310"},
	{"a tool's name with a space", "tools/tools.go", `"status"`, `"get status"`, "OP203"},
	{"an exported tool that nothing registers", "tools/tools.go", "func Status", `func Stop() mcp.Tool { return mcp.NewTool("stop") }; func Status`, "OP102"},
	{"a directive that silences nothing", "list/list.go", "shared.AddOutput(cmd)", "shared.AddOutput(cmd) //opvet:ignore OP301 once needed", "OP901"},
}

// mistakesProject returns the project that mistakes are planted in, with the requirements of opvet's testdata.
func mistakesProject(t *testing.T) *project {
	p := fromArchive(t, "mistakes")
	for _, file := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(clone, "testdata", file))
		p.check(err)
		p.write(file, string(data))
	}
	p.run("go", "mod", "edit", "-replace=github.com/opvet/opvet="+clone)
	p.run("go", "mod", "download")
	return p
}

// plant returns a file's text before and after a mistake, and the pattern of its finding.
func (p *project) plant(name, old, replacement, code string) (good, bad, pattern string) {
	good = p.read(name)
	before, _, found := strings.Cut(good, old)
	if !found {
		p.t.Fatalf("%s lacks %s", name, old)
	}
	return good, strings.Replace(good, old, replacement, 1), fmt.Sprintf(`^%s:%d:\d+: %s `, name, 1+strings.Count(before, "\n"), code)
}

func TestGoplsMarksTheLineToChange(t *testing.T) {
	p := mistakesProject(t)
	e := p.edit()
	for _, m := range mistakes {
		name := "internal/" + m.file
		good, bad, pattern := p.plant(name, m.old, m.new, m.code)
		e.Open(p.path(name))
		e.Edit(p.path(name), bad)
		expect(t, m.what, p.published(e), pattern)
		want := map[bool]int{true: lsptest.Warning, false: lsptest.Error}[slices.Contains([]string{"OP102", "OP103", "OP203", "OP901"}, m.code)]
		if got := squiggles(e, p.path(name))[0].Severity; got != want {
			t.Errorf("%s has the severity %d, want %d", m.what, got, want)
		}
		e.Edit(p.path(name), good)
		expect(t, m.what+", undone", p.published(e))
		e.Close(p.path(name))
	}
}

func TestGolangciMarksTheLineToChange(t *testing.T) {
	p := mistakesProject(t)
	findings := startGolangci(p, "./...")
	expect(t, "at first", findings())
	for _, m := range mistakes {
		name := "internal/" + m.file
		good, bad, pattern := p.plant(name, m.old, m.new, m.code)
		p.write(name, bad)
		expect(t, m.what, findings(), pattern)
		p.write(name, good)
		expect(t, m.what+", undone", findings())
	}
}

// The package with the finding does not import the one that is edited, so no host's own cache notices the edit.
func TestAnotherPackageMendsAFinding(t *testing.T) {
	const root, child = "internal/root/root.go", `^internal/deploy/deploy.go:17:\d+: OP303 `
	t.Run("gopls", func(t *testing.T) {
		p := mistakesProject(t)
		good, bad, _ := p.plant(root, `"config", "c"`, `"config", "r"`, "")
		e := p.edit()
		e.Open(p.path(root))
		e.Edit(p.path(root), bad)
		expect(t, "with the clash", p.published(e), child)
		e.Edit(p.path(root), good)
		expect(t, "without it", p.published(e))
	})
	t.Run("golangci-lint", func(t *testing.T) {
		p := mistakesProject(t)
		good, bad, _ := p.plant(root, `"config", "c"`, `"config", "r"`, "")
		findings := startGolangci(p, "./internal/deploy")
		expect(t, "at first", findings())
		p.write(root, bad)
		expect(t, "with the clash", findings(), child)
		p.write(root, good)
		expect(t, "without it", findings())
	})
	t.Run("golangci-lint, under a build tag", func(t *testing.T) {
		p := mistakesProject(t)
		const file = "internal/root/pro.go"
		const pro = "//go:build pro\n\npackage root\n\nimport \"example.com/cases/internal/list\"\n\nvar _ = list.All()\n"
		_, bad, orphan := p.plant("internal/list/list.go", "func New", `func All() *cobra.Command { return &cobra.Command{Use: "all"} }; func New`, "OP103")
		p.write("internal/list/list.go", bad)
		findings := startGolangci(p, "./internal/list")
		p.write(".golangci.yml", strings.Replace(golangciConfig, "run: {", "run: {build-tags: [pro], ", 1))
		expect(t, "at first", findings(), orphan)
		p.write(file, pro)
		expect(t, "with a use", findings())
	})
}
