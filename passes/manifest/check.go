package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/model"
)

// Difference is a part of the checked-in manifest that is faulty or stale.
type Difference struct {
	manifest.Difference
	// Declarations are where the source declares that part, if it does. The most exact comes first.
	Declarations []model.Place
}

// WithoutDrift returns the result for a program that was loaded for another build than its manifest
// describes. There a difference from the source means nothing, but a fault of the manifest itself still does.
func (r *Result) WithoutDrift() *Result {
	without := *r
	without.Differences = slices.DeleteFunc(slices.Clone(r.Differences), func(d Difference) bool { return d.Code == manifest.CodeDrift })
	return &without
}

// compare records how the checked-in manifest, or the error of reading it, differs from the draft.
func (b *builder) compare(checkedIn []byte, err error) {
	if err != nil {
		b.result.Unreadable = errors.Unwrap(err)
		return
	}
	// While the two agree, a fault of the manifest is one of the source, and is reported there.
	for _, diff := range manifest.Drift(checkedIn, b.result.Draft.Bytes) {
		d := Difference{Difference: diff}
		for _, method := range diff.Methods {
			d.Declarations = append(d.Declarations, b.declared[entry{manifest.MoreOperations, method}]...)
		}
		for _, option := range diff.Options {
			d.Declarations = append(d.Declarations, b.declared[entry{manifest.MoreOptions, optionName(diff.Command, option)}]...)
		}
		if diff.Command != nil {
			d.Declarations = append(d.Declarations, b.declared[entry{manifest.MoreCommands, strings.Join(diff.Command, " ")}]...)
		}
		d.Declarations = slices.Concat(d.Declarations, b.declared[entry{manifest.MorePrompts, diff.Prompt}], b.declared[entry{manifest.MoreResources, diff.Resource}])
		b.result.Differences = append(b.result.Differences, d)
	}
}

// optionName is the name of an option's entry.
func optionName(path []string, option string) string { return strings.Join(path, " ") + " --" + option }

func read(file string) ([]byte, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > jsonv.MaxSize {
		return nil, &fs.PathError{Err: fmt.Errorf("it is larger than %d MiB", jsonv.MaxSize>>20)}
	}
	return os.ReadFile(file)
}
