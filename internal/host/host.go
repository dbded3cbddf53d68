// Package host connects opvet's driver to the programs that show its findings among those of other linters.
//
// gopls and golangci-lint would run an analyzer on one package at a time, and could then place a finding
// only in the package that proves it. So both ask the driver for the findings of the whole module instead.
package host

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/finding"
)

// An Answer is what the driver says of a query.
type Answer struct {
	Findings []finding.Finding
	Packages []driver.Package
	// Err says why some code was not analysed.
	Err error
	// settings hashes the settings, baselines and manifests.
	settings [sha256.Size]byte
}

// Ask runs the driver, with the cache of the opvet command.
func Ask(ctx context.Context, q driver.Query) *Answer {
	dir, _ := cache.Dir() // without one, there is no cache
	w, err := driver.Open(ctx, q, dir)
	if err != nil {
		return &Answer{Err: err}
	}
	defer w.Close()
	type view struct {
		Findings []finding.Finding
		Packages []driver.Package
	}
	known, err := driver.Remember(w, func() (*view, error) {
		report, err := driver.Run(ctx, w, driver.Options{FindingsOnly: true})
		if report == nil {
			return new(view), err
		}
		return &view{report.Findings, report.Packages}, err
	})
	return &Answer{known.Findings, known.Packages, err, w.SettingsSalt()}
}

// Covers reports whether an absolute file was analysed.
func (a *Answer) Covers(file string) bool {
	dir, name := filepath.Dir(file), filepath.Base(file)
	return slices.ContainsFunc(a.Packages, func(p driver.Package) bool { return p.Dir == dir && slices.Contains(p.Files, name) })
}

// Failed reports whether an error kept the package in a folder from being analysed, as opposed to the patterns.
func (a *Answer) Failed(dir string) bool {
	incomplete, partly := errors.AsType[*driver.Incomplete](a.Err)
	return a.Err != nil && (!partly || slices.Contains(incomplete.Dirs, dir))
}

// Salt hashes the part of the answer that a host cannot tell from the Go files of a package and its
// imports. It leaves out the other findings, so that mending one of those keeps the host's cache.
func (a *Answer) Salt() [sha256.Size]byte {
	// With opvet at "latest", golangci-lint custom gives every build the same version, and so the same cache.
	build, _ := debug.ReadBuildInfo()
	text := fmt.Appendf(nil, "%v %x %v\n", build, a.settings, a.Err)
	for _, f := range a.Findings {
		if !f.Local {
			text = fmt.Appendf(text, "%v %s %q %v %v\n", f.Position, f.Code, f.Message, f.Related, f.Fix)
		}
	}
	return sha256.Sum256(text)
}

// VetSalt hashes the settings, baselines and manifests of the modules that go vet analyses when it runs in the working folder.
func VetSalt(ctx context.Context) [sha256.Size]byte {
	w, err := driver.Open(ctx, driver.Query{Dir: "."}, "")
	if err != nil {
		return [sha256.Size]byte{} // go vet also takes files that are in no module
	}
	return w.SettingsSalt()
}
