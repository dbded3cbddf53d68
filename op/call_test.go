package op_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/opvet/opvet/op"
)

// received returns the input that an operation gets from Call.
func received[In any](t *testing.T, in In) (got In) {
	t.Helper()
	o := op.New(op.Spec{Name: "o"}, func(_ context.Context, _ struct{}, in In) (any, error) {
		got = in
		return nil, nil
	})
	if _, err := o.Call(t.Context(), struct{}{}, in); err != nil {
		t.Fatal(err)
	}
	return got
}

type backoff struct {
	Wait time.Duration `json:"wait,omitempty" default:"1s"`
}

type defaulted struct {
	Retries int      `json:"retries,omitempty" default:"3"`
	Verify  bool     `json:"verify,omitempty" default:"true"`
	Prefix  string   `json:"prefix,omitempty" default:"v"`
	Backoff backoff  `json:"backoff,omitzero"`
	Limit   int      `json:"limit,omitempty" default:"20" minimum:"1"`
	Depth   *int     `json:"depth,omitempty" default:"2"`
	Tags    []string `json:"tags,omitempty" default:"a"`
}

func TestCallKeepsZeros(t *testing.T) {
	for _, c := range []struct{ in, want defaulted }{
		{defaulted{}, defaulted{Limit: 20, Depth: new(2), Tags: []string{"a"}}},
		{defaulted{Depth: new(0), Tags: []string{}}, defaulted{Limit: 20, Depth: new(0), Tags: []string{}}},
	} {
		if got := received(t, c.in); !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}

func TestDefaults(t *testing.T) {
	want := defaulted{3, true, "v", backoff{time.Second}, 20, new(2), []string{"a"}}
	if got := echo[defaulted]().Defaults(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

// size can be read from text, but not written as text.
type size int

func (s *size) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%dk", (*int)(s))
	return err
}

// masked writes something other than it reads.
type masked struct{ word string }

func (masked) MarshalText() ([]byte, error) { return []byte("***"), nil }

func (m *masked) UnmarshalText(text []byte) error {
	m.word = string(text)
	return nil
}

func TestCallPassesTextTypesAsTheyAre(t *testing.T) {
	type Embedded struct{ Word masked }
	type input struct {
		*Embedded
		Size    size `json:"size,omitempty" default:"4k"`
		Pointer *size
		Rows    []map[string]size
		At      time.Time
	}
	in := input{&Embedded{masked{"a"}}, 0, new(size(2)), []map[string]size{{"x": 3}}, time.Now()}
	if got := received(t, in); !reflect.DeepEqual(got, in) {
		t.Errorf("got %+v, want %+v", got, in)
	}
}

func TestSecretsStayOutOfWhatAnOperationReports(t *testing.T) {
	type login struct {
		User     string `json:"user"`
		Password string `json:"password" format:"password"`
	}
	denied := &op.Error{Code: "denied", Message: "no entry", Exit: 5}
	o := op.New(op.Spec{Name: "o"}, func(ctx context.Context, _ struct{}, in login) (any, error) {
		_ = op.Emit(ctx, "trying "+in.Password)
		return nil, fmt.Errorf("%w: %s %q %s", denied, in.User, in.Password, url.QueryEscape(in.Password))
	})
	var lines []string
	_, err := o.CallJSON(t.Context(), struct{}{}, op.Request{
		Arguments: []byte(`{"user":"ann","password":"hunter \"2\""}`),
		Emit:      func(line string) error { lines = append(lines, line); return nil },
	})
	want := op.Error{Code: "denied", Message: `no entry: ann "[redacted]" [redacted]`, Exit: 5}
	if got := op.ErrorOf(err); *got != want || !errors.Is(err, denied) || strings.Join(lines, "") != "trying [redacted]" {
		t.Errorf("got %+v and the lines %q", *got, lines)
	}
	if _, err := o.Call(t.Context(), struct{}{}, login{"ann", "hunter2"}); strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v", err)
	}
}

func TestErrorOf(t *testing.T) {
	var none *op.Error
	for err, want := range map[error]op.Error{
		errors.New("broke"): {Message: "broke", Exit: 1},
		fmt.Errorf("%w: t1", &op.Error{Code: "gone", Message: "no job", Exit: 256}): {Code: "gone", Message: "no job: t1", Exit: 1},
		fmt.Errorf("saving: %w", none):                                              {Message: "saving: <nil>", Exit: 1},
	} {
		if got := op.ErrorOf(err); *got != want {
			t.Errorf("got %+v, want %+v", *got, want)
		}
	}
	if op.ErrorOf(nil) != nil {
		t.Error("nil is an error")
	}
}
