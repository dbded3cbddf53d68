package driver

import (
	"errors"
	"fmt"
	"go/version"
	"runtime"
	"strings"

	"github.com/opvet/opvet/internal/driver/golist"
)

// maxErrors is how many errors of one package are shown.
const maxErrors = 10

// failures says why requested code was not analysed, or returns nil if all of it was.
func failures(graph *golist.Graph, toolchain *golist.Toolchain, nodes []*node) error {
	var errs []error
	said := map[string]bool{} // a package and its test variants fail alike
	say := func(err error) {
		if text := err.Error(); !said[text] {
			said[text] = true
			errs = append(errs, err)
		}
	}
	for _, pattern := range graph.Unmatched {
		say(fmt.Errorf("%s matched no packages", pattern))
	}
	var skipped []string
	for _, n := range nodes {
		if n.Error != nil {
			say(n.Error)
		}
		if n.Requested && !n.analysed && n.Name != "" {
			skipped = append(skipped, n.Path())
		}
		for _, err := range n.checkErrs {
			say(err)
		}
		if len(n.errs) > 0 {
			if err := outdated(runtime.Version(), toolchain.GOVERSION, n.Package); err != nil {
				say(err)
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
	if len(skipped) > 0 {
		say(fmt.Errorf("not analysed: %s", abridge(skipped)))
	}
	return errors.Join(errs...)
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

func abridge(paths []string) string {
	const shown = 3
	if len(paths) <= shown+1 {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more packages", strings.Join(paths[:shown], ", "), len(paths)-shown)
}
