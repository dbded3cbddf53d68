//go:build hosts

package host_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/host/lsptest"
)

var (
	goplsVersion    = flag.String("gopls", "latest", "the `version` to test; latest is the newest that this Go can build")
	golangciVersion = flag.String("golangci-lint", "latest", "the `version` to test")
	without         = flag.String("without", "", "the `hosts` to skip, separated by commas")
	binaries        = flag.String("binaries", "", "a `folder` in which to find or leave opvet and the hosts, for a quick second run")
)

var (
	clone   string // opvet's source
	scratch string // lasts for all tests
)

func TestMain(m *testing.M) {
	var err error
	if clone, err = filepath.Abs("../.."); err != nil {
		panic(err)
	}
	if scratch, err = os.MkdirTemp("", "opvet-hosts-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary folder
	m.Run()
}

// A project is a folder that hosts run in.
type project struct {
	t   *testing.T
	dir string
	env []string
}

func newProject(t *testing.T, files fs.FS) *project {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &project{t, dir, []string{"OPVET_CACHE=" + filepath.Join(scratch, "opvet-cache")}}
}

// fromArchive returns the project in testdata/name.txtar.
func fromArchive(t *testing.T, name string) *project {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	return newProject(t, files)
}

func (p *project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(p.path(name))
	p.check(err)
	return string(data)
}

func (p *project) write(name, text string) {
	p.t.Helper()
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	p.check(os.WriteFile(p.path(name), []byte(text), 0o600))
}

func (p *project) relative(file string) string {
	return strings.TrimPrefix(filepath.ToSlash(file), filepath.ToSlash(p.dir)+"/")
}

// try runs a command, and returns its output and exit status.
func (p *project) try(args ...string) (string, int) {
	p.t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = p.dir
	cmd.Env = append(cmd.Environ(), p.env...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (p *project) run(args ...string) string {
	p.t.Helper()
	out, status := p.try(args...)
	if status != 0 {
		p.t.Fatalf("%v: exit status %d\n%s", args, status, out)
	}
	return out
}

func (p *project) skipWithout(host string) {
	if slices.Contains(strings.Split(*without, ","), host) {
		p.t.Skip("-without names " + host)
	}
}

// binary returns opvet, or a host as opvet install builds it.
func (p *project) binary(name string) string {
	p.t.Helper()
	p.skipWithout(name)
	path := filepath.Join(cmp.Or(*binaries, scratch), name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	if name == "opvet" {
		p.run("go", "-C", clone, "build", "-o", path, "./cmd/opvet")
	} else {
		version := map[string]string{"gopls": *goplsVersion, "golangci-lint": *golangciVersion}[name]
		if out := p.run(p.binary("opvet"), "install", name, "--version", version, "--out", path); strings.Count(out, path) < 2 {
			p.t.Errorf("no advice on how to use the binary:\n%s", out)
		}
	}
	return path
}

// show is the form in which the hosts' findings are compared.
func (p *project) show(f finding.Finding) string {
	text := fmt.Sprintf("%s:%d:%d: %s", p.relative(f.File), f.Line, f.Column, f.Message)
	for _, r := range f.Related {
		text += fmt.Sprintf(" [%s:%d:%d: %s]", p.relative(r.File), r.Line, r.Column, r.Message)
	}
	return text
}

// fromJSON reads the array that opvet --format json printed somewhere in out.
func (p *project) fromJSON(out string) (shown []string) {
	p.t.Helper()
	start := regexp.MustCompile(`(?m)^\[\]?$`).FindStringIndex(out)
	if start == nil {
		p.t.Fatalf("no JSON in:\n%s", out)
	}
	var findings []finding.Finding
	p.check(json.NewDecoder(strings.NewReader(out[start[0]:])).Decode(&findings))
	for _, f := range findings {
		f.Message = f.Code + " " + f.Message
		shown = append(shown, p.show(f))
	}
	return shown
}

// A session returns the findings that a host shows now, after a change of the named files.
type session func(changed ...string) []string

// hosts start a session on the packages of a project. Its caches last as long as the project.
var hosts = []struct {
	name  string
	start func(p *project, patterns ...string) session
}{
	{"vet", startVet},
	{"golangci-lint", startGolangci},
	{"gopls", startGopls},
	{"pre-commit", startPreCommit},
}

// startVet moves a finding whose message leads with the line to change to that line.
func startVet(p *project, patterns ...string) session {
	entry := regexp.MustCompile(`^(?:\./)?(\S+:\d+:\d+): (\t?)(.*)$`)
	return func(...string) (shown []string) {
		out, status := p.try(append([]string{"go", "vet", "-vettool=" + p.binary("opvet")}, patterns...)...)
		for line := range strings.Lines(out) {
			switch m := entry.FindStringSubmatch(strings.TrimSuffix(line, "\n")); {
			case strings.HasPrefix(line, "# "), strings.HasPrefix(line, "go: downloading "):
			case m == nil:
				p.t.Fatalf("go vet printed:\n%s", out)
			case m[2] != "":
				shown[len(shown)-1] += " [" + m[1] + ": " + m[3] + "]"
			case entry.MatchString(m[3]):
				shown = append(shown, m[3])
			default:
				shown = append(shown, m[1]+": "+m[3])
			}
		}
		p.demandVerdict(shown, status, out)
		return shown
	}
}

func (p *project) demandVerdict(shown []string, status int, out string) {
	p.t.Helper()
	if status != min(len(shown), 1) {
		p.t.Fatalf("exit status %d with %d findings:\n%s", status, len(shown), out)
	}
}

const golangciConfig = `version: "2"
run: {allow-parallel-runners: true}
issues: {max-issues-per-linter: 0, max-same-issues: 0, uniq-by-line: false}
linters:
  default: none
  enable: [opvet]
  settings:
    custom:
      opvet:
        type: module
`

func startGolangci(p *project, patterns ...string) session {
	p.write(".golangci.yml", golangciConfig)
	p.env = append(p.env, "GOLANGCI_LINT_CACHE="+p.t.TempDir())
	return func(...string) (shown []string) {
		out, status := p.try(append([]string{
			p.binary("golangci-lint"), "run", "--show-stats=false", "--output.text.path=stdout", "--output.text.print-issued-lines=false",
		}, patterns...)...)
		for line := range strings.Lines(out) {
			issue, ok := strings.CutSuffix(line, " (opvet)\n")
			if !ok {
				p.t.Fatalf("golangci-lint printed:\n%s", out)
			}
			shown = append(shown, strings.TrimSuffix(issue, " (warning)"))
		}
		p.demandVerdict(shown, status, out)
		return shown
	}
}

func (p *project) edit() *lsptest.Editor {
	return lsptest.Start(p.t, p.binary("gopls"), p.dir, filepath.Join(scratch, "gopls-cache"), nil)
}

func startGopls(p *project, patterns ...string) session {
	const format = `-f={{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`
	p.run("go", "mod", "download")
	files := strings.Split(strings.TrimSpace(p.run(append([]string{"go", "list", format}, patterns...)...)), "\n")
	e := p.edit()
	e.Open(files...)
	return func(changed ...string) (shown []string) {
		for _, name := range changed {
			e.ChangedOnDisk(p.path(name))
		}
		return p.published(e)
	}
}

// published returns the findings that an editor shows, in any file.
func (p *project) published(e *lsptest.Editor) (shown []string) {
	position := func(file string, at lsptest.Position) finding.Position {
		return finding.Position{File: file, Line: at.Line + 1, Column: lsptest.Column(e.Text(file), at)}
	}
	for _, file := range e.Marked() {
		for _, d := range squiggles(e, file) {
			f := finding.Finding{Message: d.Message, Position: position(file, d.Range.Start)}
			for _, r := range d.Related {
				f.Related = append(f.Related, finding.Related{Message: r.Message, Position: position(r.Location.File(), r.Location.Range.Start)})
			}
			shown = append(shown, p.show(f))
		}
	}
	return shown
}

func squiggles(e *lsptest.Editor, file string) []lsptest.Diagnostic {
	return slices.DeleteFunc(slices.Clone(e.Diagnostics(file)), func(d lsptest.Diagnostic) bool { return d.Source != "opvet" })
}

func (p *project) gitInit() {
	p.env = append(p.env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	p.run("git", "init", "-q")
	p.run("git", "config", "user.name", "test")
	p.run("git", "config", "user.email", "test@example.com")
}

// installHook makes the project a repository that runs one of opvet's hooks, from a tagged copy of this source.
func (p *project) installHook(id string, args ...string) {
	p.skipWithout("pre-commit")
	repository := filepath.Join(scratch, "repository")
	if _, err := os.Stat(repository); err != nil {
		p.check(os.Mkdir(repository, 0o700))
		r := &project{t: p.t, dir: repository}
		r.gitInit()
		r.run("git", "--work-tree", clone, "add", "-A")
		r.run("git", "commit", "-qm", "opvet")
		r.run("git", "tag", "v0.0.1")
	}
	list, err := json.Marshal(append([]string{}, args...))
	p.check(err)
	p.write(".pre-commit-config.yaml", fmt.Sprintf(
		"repos:\n- repo: file://%s\n  rev: v0.0.1\n  hooks:\n  - {id: %s, verbose: true, args: %s}\n", repository, id, list))
	// pre-commit builds in a GOPATH of its own, which would download and compile every dependency again.
	p.env = append(p.env, "PRE_COMMIT_HOME="+filepath.Join(scratch, "pre-commit"), "GOMODCACHE="+strings.TrimSpace(p.run("go", "env", "GOMODCACHE")))
	p.gitInit()
	p.run("pre-commit", "install")
}

// commit commits all, and demands that there is a new commit exactly if git says so.
func (p *project) commit() (string, int) {
	p.t.Helper()
	p.run("git", "add", "-A")
	before := p.run("git", "rev-list", "--all", "--count")
	out, status := p.try("git", "commit", "--allow-empty", "-m", "change")
	if made := p.run("git", "rev-list", "--all", "--count") != before; made != (status == 0) {
		p.t.Fatalf("exit status %d, but a commit was made: %t\n%s", status, made, out)
	}
	return out, status
}

func startPreCommit(p *project, patterns ...string) session {
	p.installHook("opvet", append([]string{"--format=json"}, patterns...)...)
	return func(...string) []string {
		out, status := p.commit()
		if strings.Contains(out, "- exit code: 2") {
			return []string{out}
		}
		shown := p.fromJSON(out)
		p.demandVerdict(shown, status, out)
		return shown
	}
}

// expect demands one finding that matches each pattern, and no other.
func expect(t *testing.T, when string, shown []string, patterns ...string) {
	t.Helper()
	slices.Sort(shown)
	if !slices.EqualFunc(shown, patterns, func(s, pattern string) bool { return regexp.MustCompile(pattern).MatchString(s) }) {
		t.Fatalf("%s: got %q, want %q", when, shown, patterns)
	}
}
