package driver

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/opvet/opvet/internal/driver/edittest"
	"github.com/opvet/opvet/internal/driver/golist"
)

var (
	editSeed  = flag.Uint64("edits.seed", 1, "the seed of TestRandomEdits")
	editSteps = flag.Int("edits.steps", 30, "how many rounds of edits TestRandomEdits makes")
)

// TestRandomEdits demands the outcome of a run without the cache after every round of edits, some
// of which also move the checkout or damage the cache.
func TestRandomEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(*editSeed, 0))
	p, cacheDir := newProgram(t), t.TempDir()
	distinct := map[string]bool{}
	for step := range *editSteps {
		p.write()
		want := p.run("")
		for range 2 {
			if got := p.run(cacheDir); !reflect.DeepEqual(got, want) {
				t.Fatalf("step %d, choices %v:\n%s", step, p.Chosen, udiff.Unified("no cache", "cache", want.String(), got.String()))
			}
		}
		distinct[strings.ReplaceAll(want.String(), p.dir, "")] = true
		p.Edit(random)
		switch random.IntN(10) {
		case 0:
			p.dir = t.TempDir()
		case 1:
			damage(t, cacheDir, random)
		}
	}
	if len(distinct) < *editSteps/2 {
		t.Errorf("the edits led to only %d different outcomes", len(distinct))
	}
}

// damage deletes, empties or alters a third of the files in dir.
func damage(t *testing.T, dir string, random *rand.Rand) {
	for _, name := range filesIn(t, dir) {
		data, err := os.ReadFile(name)
		switch how := random.IntN(9); {
		case err != nil || len(data) == 0:
		case how == 0:
			err = os.Remove(name)
		case how == 1:
			err = os.Truncate(name, random.Int64N(int64(len(data))))
		case how == 2:
			data[random.IntN(len(data))]++
			err = os.WriteFile(name, data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func filesIn(t *testing.T, dir string) (names []string) {
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// A program is the one of edittest, in a folder.
type program struct {
	*edittest.Program
	t    *testing.T
	dir  string
	opts Options
}

func newProgram(t *testing.T) *program {
	return &program{Program: edittest.New(t, "../../go.sum"), t: t, dir: t.TempDir()}
}

func (p *program) write() { p.Write(p.dir) }

var offline = []string{"GOPROXY=off", "GOFLAGS=", "GOWORK=off"}

type answer struct {
	Report *Report
	Error  string
}

func (o answer) String() string {
	text, err := json.MarshalIndent(o, "", " ")
	return fmt.Sprint(string(text), err)
}

// run analyses the program, with the cache in cacheDir or else with none.
func (p *program) run(cacheDir string) answer {
	q := golist.Query{Dir: p.dir, Env: offline}
	words, _ := os.ReadFile(filepath.Join(p.dir, "query")) // there is none for the default one
	for word := range strings.FieldsSeq(string(words)) {
		if tag, ok := strings.CutPrefix(word, "tags="); ok {
			q.Tags = []string{tag}
		} else if q.Tests = word == "tests"; !q.Tests {
			q.Patterns = append(q.Patterns, word)
		}
	}
	report, err := analyse(p.t, q, cacheDir, p.opts)
	return answer{report, fmt.Sprint(err)}
}
