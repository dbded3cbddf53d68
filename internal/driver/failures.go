package driver

import (
	"errors"
	"fmt"
	"go/version"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/opvet/opvet/internal/driver/golist"
)

// maxErrors is how many errors of one package are shown.
const maxErrors = 10

// An Incomplete is the error of a run that could not analyse some of the requested code.
type Incomplete struct {
	error
	// Dirs are the folders of the requested packages that were not analysed.
	Dirs []string
	// Internal is set if opvet is to blame for some of that, and not only errors in the code.
	Internal bool
}

// Unwrap returns the causes.
func (e *Incomplete) Unwrap() error { return e.error }

// failures says why requested code was not analysed, or returns nil if all of it was.
func (w *Workspace) failures(graph *golist.Graph, nodes []*node) error {
	var errs []error
	incomplete := new(Incomplete)
	said := map[string]bool{} // a package and its test variants fail alike
	say := func(err error) {
		if text := err.Error(); !said[text] {
			said[text] = true
			errs = append(errs, err)
		}
	}
	var skipped []string
	for _, n := range nodes {
		if n.Error != nil {
			if name := experimentOf(n.Package); name != "" {
				say(fmt.Errorf("%s exists only with GOEXPERIMENT=%s; set that, as the project's build does", n.Path(), name))
			} else {
				say(n.Error)
			}
		}
		if n.Requested && !n.analysed && n.Name != "" {
			skipped, incomplete.Dirs = append(skipped, n.Path()), append(incomplete.Dirs, n.Dir)
		}
		incomplete.Internal = incomplete.Internal || n.panicked.Load()
		for _, err := range n.checkErrs {
			say(err)
		}
		if len(n.errs) > 0 {
			if err := outdated(runtime.Version(), w.toolchain.GOVERSION, n.Package); err != nil {
				say(err)
				incomplete.Internal = true
				continue
			}
		}
		for i, err := range n.errs {
			if i == maxErrors {
				say(fmt.Errorf("%s has %d more errors", n.Path(), len(n.errs)-i))
				break
			}
			say(err)
		}
	}
	for _, pattern := range graph.Unmatched {
		say(fmt.Errorf("%s matched no packages", pattern))
	}
	if nested := w.nestedPrograms(); len(graph.Packages) == 0 && len(nested) > 0 {
		say(fmt.Errorf("%s is a module of its own; run opvet in that folder", nested[0].Dir))
	}
	if len(skipped) > 0 {
		say(fmt.Errorf("not analysed: %s", Abridge(skipped)))
	}
	if incomplete.error = errors.Join(errs...); incomplete.error == nil {
		return nil
	}
	return incomplete
}

// experimentOf returns the experiment without which a standard package has no files, or "".
func experimentOf(p *golist.Package) string {
	if !p.Standard || len(p.GoFiles) > 0 {
		return ""
	}
	constraint := regexp.MustCompile(`(?m)^//go:build goexperiment\.(\w+)`)
	for _, name := range p.Abs(p.IgnoredGoFiles) {
		text, _ := os.ReadFile(name) // without it, there is only the go command's message
		if m := constraint.FindSubmatch(text); m != nil {
			return string(m[1])
		}
	}
	return ""
}

// outdated explains the errors of a package that is written in a newer Go than this binary's type checker knows.
func outdated(built, toolchain string, p *golist.Package) error {
	// Either may carry a suffix such as " X:nodwarf5".
	built, _, _ = strings.Cut(built, " ")
	toolchain, _, _ = strings.Cut(toolchain, " ")
	what, needs := "the standard library", toolchain
	if !p.Standard {
		what, needs = "module "+p.Module.Path, "go"+p.Module.GoVersion
	}
	if !version.IsValid(built) || version.Compare(version.Lang(built), version.Lang(needs)) >= 0 {
		return nil
	}
	return fmt.Errorf("this opvet was built with %s and cannot read %s, which is written for %s; rebuild it:\n"+
		"\tGOTOOLCHAIN=%s go install github.com/opvet/opvet/cmd/opvet@latest", built, what, version.Lang(needs), toolchain)
}

// Abridge joins a list of names, and gives only the first few of a long one.
func Abridge(paths []string) string {
	const shown = 3
	if len(paths) <= shown+1 {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(paths[:shown], ", "), len(paths)-shown)
}
