package opcobra

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/opvet/opvet/op/internal/core"
	"github.com/opvet/opvet/op/internal/failure"
)

// printer writes what a run produces, in the form that was asked for.
type printer struct {
	stdout, stderr io.Writer
	json, ndjson   bool
}

// event is one line of --ndjson. The last one is a result or an error.
type event struct {
	Type   string           `json:"type"`
	Line   *string          `json:"line,omitempty"`
	Result json.RawMessage  `json:"result,omitempty"`
	Error  *failure.Failure `json:"error,omitempty"`
}

func (p printer) event(e event) error {
	enc := json.NewEncoder(p.stdout)
	enc.SetEscapeHTML(false)
	return enc.Encode(e)
}

func (p printer) line(line string) error {
	if p.ndjson {
		return p.event(event{Type: "line", Line: &line})
	}
	w := p.stdout
	if p.json {
		w = p.stderr // stdout is one document
	}
	_, err := fmt.Fprintln(w, line)
	return err
}

// failure ends a stream of events. In the other forms an error is only returned.
func (p printer) failure(err error) {
	if !p.ndjson {
		return
	}
	f := failure.Of(err)
	if f.Code == "" && is[usageError](err) {
		f.Code = failure.InvalidInput
	}
	_ = p.event(event{Type: "error", Error: &f}) // err is returned whether or not this can be written
}

func printResult[Out any](p printer, result *core.Result[Out]) error {
	if p.ndjson {
		return p.event(event{Type: "result", Result: result.JSON})
	}
	if !p.json {
		document, rendered, err := result.Render()
		if err != nil || result.Absent() || rendered && len(document) == 0 {
			return err
		}
		if rendered {
			_, err := fmt.Fprintf(p.stdout, "%s\n", bytes.TrimSuffix(document, []byte("\n")))
			return err
		}
	}
	var b bytes.Buffer
	if err := json.Indent(&b, result.JSON, "", "  "); err != nil {
		return err
	}
	b.WriteByte('\n')
	_, err := b.WriteTo(p.stdout)
	return err
}
