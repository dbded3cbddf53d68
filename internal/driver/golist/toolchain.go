package golist

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Toolchain is what the go command says of itself and of the working folder. Each field of type
// string is a variable of go env, and all that bear on go list are here.
type Toolchain struct {
	GOVERSION, GOROOT, GOMODCACHE, GOMOD, GOWORK                                 string
	GOOS, GOARCH, GOFLAGS, GOEXPERIMENT, GOFIPS140, CGO_ENABLED                  string //nolint:revive // the go command's spelling
	GO386, GOAMD64, GOARM, GOARM64, GOMIPS, GOMIPS64, GOPPC64, GORISCV64, GOWASM string

	// Modules are the main modules.
	Modules []Folder
}

// Folder is an absolute folder.
type Folder struct{ Dir string }

// Find asks the go command for the toolchain and the main modules of a query.
func Find(ctx context.Context, q Query) (*Toolchain, error) {
	args := []string{"env", "-json"}
	for field := range reflect.TypeFor[Toolchain]().Fields() {
		if field.Type.Kind() == reflect.String {
			args = append(args, field.Name)
		}
	}
	out, _, err := q.run(ctx, args...)
	if err != nil {
		return nil, err
	}
	t := new(Toolchain)
	if err := json.Unmarshal(out, t); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	if !t.InWorkspace() {
		if !t.inModule() {
			return nil, fmt.Errorf("%s is not in a Go module; run opvet in a folder at or below a go.mod or go.work, with GO111MODULE unset", q.Dir)
		}
		t.Modules = []Folder{{t.Top()}}
		return t, nil
	}
	work, err := t.work()
	if err != nil {
		return nil, err
	}
	for _, use := range work.Use {
		t.Modules = append(t.Modules, Folder{resolve(t.Top(), use.Path)})
	}
	return t, nil
}

// Roots returns the folders of the main modules.
func (t *Toolchain) Roots() (dirs []string) {
	for _, module := range t.Modules {
		dirs = append(dirs, module.Dir)
	}
	return dirs
}

// Flag returns the value that GOFLAGS or the query gives a flag of the go command, or "".
func (t *Toolchain) Flag(q Query, name string) (value string) {
	// A word of GOFLAGS may be quoted as a whole.
	words := regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`).FindAllString(t.GOFLAGS, -1)
	for _, word := range append(words, q.Flags...) {
		if v, ok := strings.CutPrefix(strings.TrimLeft(strings.Trim(word, `"'`), "-"), name+"="); ok {
			value = v
		}
	}
	return value
}

func (t *Toolchain) inModule() bool { return t.GOMOD != "" && t.GOMOD != os.DevNull }

// InWorkspace reports whether a go.work is in force.
func (t *Toolchain) InWorkspace() bool { return t.GOWORK != "" && t.GOWORK != "off" }

// Top returns the folder of the go.work, or else of the go.mod.
func (t *Toolchain) Top() string {
	if t.InWorkspace() {
		return filepath.Dir(t.GOWORK)
	}
	return filepath.Dir(t.GOMOD)
}

func (t *Toolchain) work() (*modfile.WorkFile, error) {
	data, err := os.ReadFile(t.GOWORK)
	if err != nil {
		return nil, err
	}
	return modfile.ParseWork(t.GOWORK, data, nil)
}

// LocalFolders returns the folders of the main modules, of the modules that are replaced by a
// folder, and of a workspace's vendored ones. It leaves a faulty go.mod for go list to report.
func (t *Toolchain) LocalFolders() []string {
	dirs := t.Roots()
	add := func(base string, replacements []*modfile.Replace) {
		for _, r := range replacements {
			if r.New.Version == "" {
				dirs = append(dirs, resolve(base, r.New.Path))
			}
		}
	}
	for _, module := range t.Modules {
		if data, _ := os.ReadFile(filepath.Join(module.Dir, "go.mod")); bytes.Contains(data, []byte("=>")) {
			if file, err := modfile.Parse("go.mod", data, nil); err == nil {
				add(module.Dir, file.Replace)
			}
		}
	}
	if t.InWorkspace() {
		if work, err := t.work(); err == nil {
			add(t.Top(), work.Replace)
		}
		if !slices.Contains(dirs, t.Top()) {
			dirs = append(dirs, filepath.Join(t.Top(), "vendor"))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
