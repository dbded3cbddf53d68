package opcobra

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/internal/core"
)

// printer writes what a run produces, in the form that was asked for.
type printer struct {
	stdout, stderr io.Writer
	json, ndjson   bool
}

// event is one line of --ndjson. The last one is a result or an error.
type event struct {
	Type   string          `json:"type"`
	Line   *string         `json:"line,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *failure        `json:"error,omitempty"`
}

type failure struct {
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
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
	described := op.ErrorOf(err)
	if described.Code == "" && is[usageError](err) {
		described.Code = op.CodeInvalidInput
	}
	_ = p.event(event{Type: "error", Error: &failure{described.Code, described.Message}}) // err is returned whether or not this can be written
}

// format returns what to print for a result.
func format[Out any](p printer, result *core.Result[Out]) ([]byte, error) {
	switch {
	case p.ndjson:
		var b bytes.Buffer
		err := printer{stdout: &b}.event(event{Type: "result", Result: result.JSON})
		return b.Bytes(), err
	case p.json:
		return result.Indented(), nil
	}
	return result.Printed()
}
