// Package install builds gopls and golangci-lint with opvet inside.
package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
	"golang.org/x/tools/txtar"
)

// A Host is a program that opvet can be built into.
type Host struct {
	Name   string
	module string
	// prepare makes the folder of b a module whose root is the program, and returns the flags to build it with.
	prepare func(b *build, version string) ([]string, error)
	// Advice says how to use the binary at a path.
	Advice func(path string) string
}

// Hosts lists them.
var Hosts = []*Host{gopls, golangciLint}

// Options say what to build. Each may be left out.
type Options struct {
	Version string // of the host; the newest that the user's Go can build
	Source  string // a folder with opvet's source; that of the running binary
	Out     string // the file to write, which may exist; a new one beside those of go install
	Log     io.Writer
}

// Install builds the host, and returns the path of its binary.
func (h *Host) Install(ctx context.Context, o Options) (string, error) {
	if o.Version != "" {
		if o.Version = "v" + strings.TrimPrefix(o.Version, "v"); o.Version == "vlatest" {
			o.Version = ""
		} else if semver.Canonical(o.Version) != o.Version {
			return "", fmt.Errorf("--version %s is no full version, such as v1.2.3", o.Version[1:])
		}
	}
	source, err := findSource(o.Source)
	if err != nil {
		return "", err
	}
	// Asked in the working folder, because a project can choose a newer Go than the installed one.
	var env goEnv
	if err := (&build{ctx: ctx}).decode(&env, "env", "-json", "GOVERSION", "GOBIN", "GOPATH", "GOEXE", "GOFLAGS"); err != nil {
		return "", err
	}
	out, err := h.target(o.Out, env)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "opvet-install-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
	b := &build{ctx: ctx, dir: dir, source: source, goflags: env.GOFLAGS + " -mod=mod -buildvcs=false"}
	b.goVersion, _, _ = strings.Cut(env.GOVERSION, " ")
	if o.Version == "" {
		if o.Version, err = b.newest(h.module); err != nil {
			return "", err
		}
	}
	fmt.Fprintf(o.Log, "building %s %s with opvet from %s; a first build takes minutes\n", h.Name, o.Version, source)
	flags, err := h.prepare(b, o.Version)
	if err == nil {
		_, err = b.run(slices.Concat([]string{"build", "-o", out}, flags, []string{"."})...)
	}
	if err != nil {
		return "", fmt.Errorf("cannot build %s %s with opvet inside (--version names another): %w", h.Name, o.Version, err)
	}
	return out, nil
}

type goEnv struct{ GOVERSION, GOBIN, GOPATH, GOEXE, GOFLAGS string }

// target returns the absolute path of the binary.
func (h *Host) target(named string, env goEnv) (string, error) {
	if named != "" {
		if info, err := os.Stat(named); err == nil && info.IsDir() || os.IsPathSeparator(named[len(named)-1]) {
			return "", fmt.Errorf("--out %s is a folder; name the file", named)
		}
		return filepath.Abs(named)
	}
	if env.GOBIN == "" {
		if env.GOPATH == "" {
			return "", errors.New("neither GOBIN nor GOPATH is set; name the file with --out")
		}
		env.GOBIN = filepath.Join(filepath.SplitList(env.GOPATH)[0], "bin")
	}
	out := filepath.Join(env.GOBIN, h.Name+"-opvet"+env.GOEXE)
	if _, err := os.Lstat(out); err == nil {
		return "", fmt.Errorf("%s exists; to replace it, pass --out %[1]s", out)
	}
	return out, nil
}

// A build is the scratch module of one install.
type build struct {
	ctx       context.Context
	dir       string
	source    source
	goVersion string
	goflags   string // the last of a kind wins
}

// run runs the go command in the build's folder.
func (b *build) run(args ...string) ([]byte, error) {
	cmd := exec.CommandContext(b.ctx, "go", args...)
	if cmd.Dir = b.dir; b.dir != "" {
		// The binary is for this machine, whatever the user's project is built for.
		cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOFLAGS="+b.goflags, "GO111MODULE=on", "GOOS=", "GOARCH=")
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		lines := slices.DeleteFunc(strings.Split(stderr.String(), "\n"), func(line string) bool { return strings.HasPrefix(line, "go: downloading ") })
		var module struct{ Error string } // go mod download -json says nothing on stderr
		_ = json.Unmarshal(out, &module)
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("go %s: %v\n%s%s", args[0], err, module.Error, strings.Join(lines, "\n"))))
	}
	return out, nil
}

func (b *build) decode(into any, args ...string) error {
	out, err := b.run(args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

// moduleInfo is what go list -m says of a module.
type moduleInfo struct {
	Versions   []string
	Dir, GoMod string
}

// goMod returns the go.mod of a module's version, without downloading the module.
func (b *build) goMod(module, version string) (*modfile.File, error) {
	var info moduleInfo
	if err := b.decode(&info, "list", "-m", "-json", module+"@"+version); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(info.GoMod)
	if err != nil {
		return nil, err
	}
	return modfile.ParseLax(info.GoMod, data, nil)
}

// newest returns the last release of a module that the user's Go can build.
func (b *build) newest(module string) (string, error) {
	var info moduleInfo
	if err := b.decode(&info, "list", "-m", "-json", "-versions", module); err != nil {
		return "", err
	}
	for _, release := range slices.Backward(info.Versions) {
		if semver.Prerelease(release) != "" {
			continue
		}
		file, err := b.goMod(module, release)
		if err != nil {
			return "", err
		}
		if file.Go == nil || !version.IsValid(b.goVersion) || version.Compare("go"+file.Go.Version, b.goVersion) <= 0 {
			return release, nil
		}
	}
	return "", fmt.Errorf("the module proxy lists no release of %s that %s can build", module, b.goVersion)
}

// extract writes the files of an archive into the build's folder.
func (b *build) extract(archive []byte) error {
	files, err := txtar.FS(txtar.Parse(archive))
	if err != nil {
		return err
	}
	return os.CopyFS(b.dir, files)
}

// require adds opvet to the build's module, after the given flags of go mod edit.
func (b *build) require(edits ...string) error {
	edits = append(edits, "-require="+modulePath+"@"+b.source.required())
	if b.source.dir != "" {
		edits = append(edits, "-replace="+modulePath+"="+b.source.dir)
	} else if _, err := b.goMod(modulePath, b.source.version); err != nil {
		return fmt.Errorf("%w\n%w", errNoSource, err)
	}
	if version.IsValid(b.goVersion) {
		edits = append(edits, "-toolchain="+b.goVersion)
	}
	_, err := b.run(append([]string{"mod", "edit"}, edits...)...)
	return err
}
