//go:build hosts

package host_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// publish makes the project's go command find this source as the latest release of opvet, and all
// other modules in the machine's module cache. It gets a module cache of its own, to leave no trace of that release.
func (p *project) publish() {
	release := module.Version{Path: "github.com/opvet/opvet", Version: "v0.0.1"}
	proxy := &project{t: p.t, dir: p.t.TempDir()}
	var archive bytes.Buffer
	p.check(zip.CreateFromDir(&archive, release, clone))
	goMod, err := os.ReadFile(filepath.Join(clone, "go.mod"))
	p.check(err)
	for name, text := range map[string]string{
		"list": release.Version, "v0.0.1.info": `{"Version": "v0.0.1"}`, "v0.0.1.mod": string(goMod), "v0.0.1.zip": archive.String(),
	} {
		proxy.write(release.Path+"/@v/"+name, text)
	}
	env := strings.Fields(p.run("go", "env", "GOMODCACHE", "GOPROXY"))
	bin := p.t.TempDir()
	p.env = append(p.env,
		"GOPROXY=file://"+proxy.dir+",file://"+env[0]+"/cache/download,"+env[1], "GONOSUMDB=*", "GOFLAGS=-modcacherw", "GOTOOLCHAIN=local",
		"GOMODCACHE="+p.t.TempDir(), "GOBIN="+bin, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// TestAdoptRecipes follows docs/adopt.md in a project with an old go line and a finding.
func TestAdoptRecipes(t *testing.T) {
	p := fromArchive(t, "fix")
	p.skipWithout("golangci-lint")
	page, err := os.ReadFile(filepath.Join(clone, "docs", "adopt.md"))
	p.check(err)
	blocks := map[string]string{} // by language, or by the file that the first line names
	for _, m := range regexp.MustCompile("(?s)```(\\w+)\n(?:# (\\S+)\n)?(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if blocks[m[1]+m[2]] = m[3]; m[2] != "" {
			p.write(m[2], m[3])
		}
	}
	p.write("main.go", strings.Replace(p.read("main.go"), "\n}", "\n\tflag.Parse()\n}", 1))
	const goMod = "module example.com/app\n\ngo 1.21\n"
	p.write("go.mod", goMod)
	p.write("legacy.go", "package main\n\nimport \"flag\"\n\nfunc init() {\n"+blocks["go"]+"}\n")
	golangci := []string{p.binary("golangci-lint"), "run", "--allow-parallel-runners", "--enable-only=opvet"}
	p.env = append(p.env, "GOLANGCI_LINT_CACHE="+t.TempDir(), "GITHUB_BASE_REF=main")
	p.gitInit()
	p.commit()
	p.run("git", "update-ref", "refs/remotes/origin/main", "HEAD")
	p.publish()

	if out := p.run("bash", "-ec", blocks["sh"]); strings.Count(out, "OP306") != 1 || strings.Contains(out, "OP305") {
		t.Errorf("the first steps printed:\n%s", out)
	}
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	p.check(yaml.Unmarshal([]byte(p.read(".github/workflows/opvet.yml")), &workflow))
	var script string
	for _, step := range workflow.Jobs["opvet"].Steps {
		script += step.Run + "\n"
	}
	p.run("bash", "-ec", script)
	p.run(golangci...)
	if p.read("go.mod") != goMod {
		t.Errorf("go.mod is now:\n%s", p.read("go.mod"))
	}

	original := p.read("main.go")
	for edit, want := range map[string]string{
		`flag.String("bucket", "", ""); flag.Bool("bucket", false, "")`: "::error file=main.go",
		`flag.String("BUCKET", "", "")`:                                 "breaking",
	} {
		p.write("main.go", strings.Replace(original, `flag.String("bucket", "", "")`, edit, 1))
		if out, status := p.try("bash", "-ec", script); status != 1 || !strings.Contains(out, want) {
			t.Errorf("with %s: exit status %d\n%s", edit, status, out)
		}
	}
}
