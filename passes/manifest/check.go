package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/model"
)

// check holds what was read of the checked-in manifest against the draft.
func (b *builder) check(d *Draft, data []byte, err error, sameBuild bool) {
	name, _ := b.relative(d.File)
	if err != nil {
		b.report(manifest.CodeInvalid, fmt.Sprintf("%s cannot be read: %v", name, errors.Unwrap(err)), nil)
		return
	}
	// While the two agree, a fault of the manifest is one of the source, and is reported there.
	for _, diff := range manifest.Drift(data, d.Bytes) {
		var declarations []model.Place
		for _, method := range diff.Methods {
			declarations = append(declarations, b.methods[method]...)
		}
		if diff.Command != nil {
			declarations = append(declarations, b.paths[strings.Join(diff.Command, " ")]...)
		}
		switch {
		case diff.Code != manifest.CodeDrift:
			b.report(diff.Code, fmt.Sprintf("%s:%d: %s", name, diff.Line, strings.TrimPrefix(diff.Path+": "+diff.Message, ": ")), nil)
		case sameBuild:
			b.report(diff.Code, fmt.Sprintf("%s is stale: %s; run: opvet manifest write", name, diff.Message), declarations)
		}
	}
}

func read(file string) ([]byte, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > jsonv.MaxSize {
		return nil, &fs.PathError{Err: fmt.Errorf("it is larger than %d MiB", jsonv.MaxSize>>20)}
	}
	return os.ReadFile(file)
}

// report places a fault of the manifest at func main, since that is what the manifest describes.
func (b *builder) report(code, message string, declarations []model.Place) {
	at := b.Program.Clause
	if main := b.Program.Decl(b.Program.Pkg.Path + ".main"); main != nil {
		at = ir.Loc{Decl: main, Pos: main.Pos}
	}
	v := model.Verdict{Code: code, Message: message, Subject: message, Parties: []model.Party{{Place: model.Place{At: at}}}}
	for _, place := range declarations {
		v.Context = append(v.Context, model.Party{Role: "declared here", Place: place})
	}
	b.Verdicts = append(b.Verdicts, v)
}
