package driver

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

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
				t.Fatalf("step %d, choices %v:\n%s", step, p.chosen, udiff.Unified("no cache", "cache", want.String(), got.String()))
			}
		}
		distinct[strings.ReplaceAll(want.String(), p.dir, "")] = true
		p.edit(random)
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

// A program is testdata/program/edits.txtar, with one option chosen at each of its choices.
type program struct {
	t       *testing.T
	dir     string
	text    string
	options [][]string
	chosen  []int
	opts    Options
}

var choice = regexp.MustCompile(`«[^»]*»`)

func newProgram(t *testing.T) *program {
	text, err := os.ReadFile("testdata/program/edits.txtar")
	sums, sumErr := os.ReadFile("../../go.sum")
	if err != nil || sumErr != nil {
		t.Fatal(err, sumErr)
	}
	archive := txtar.Parse(text)
	archive.Comment, archive.Files = nil, append(archive.Files, txtar.File{Name: "go.sum", Data: sums})
	p := &program{t: t, dir: t.TempDir(), text: string(txtar.Format(archive))}
	for _, options := range choice.FindAllString(p.text, -1) {
		p.options, p.chosen = append(p.options, strings.Split(strings.Trim(options, "«»"), "¦")), append(p.chosen, 0)
	}
	return p
}

// edit mends what is broken, and changes one to three choices.
func (p *program) edit(random *rand.Rand) {
	for i, options := range p.options {
		if strings.HasPrefix(options[p.chosen[i]], "✗") {
			p.chosen[i] = 0
		}
	}
	for range 1 + random.IntN(3) {
		i := random.IntN(len(p.options))
		p.chosen[i] = (p.chosen[i] + 1 + random.IntN(len(p.options[i])-1)) % len(p.options[i])
	}
}

// write gives every file the same time, so that many edits change neither a time nor a size.
func (p *program) write() {
	i := -1
	text := choice.ReplaceAllStringFunc(p.text, func(string) string {
		i++
		return strings.TrimPrefix(p.options[i][p.chosen[i]], "✗")
	})
	for _, file := range txtar.Parse([]byte(text)).Files {
		p.put(file.Name, string(file.Data))
	}
}

func (p *program) put(name, text string) {
	name = filepath.Join(p.dir, name)
	err := os.RemoveAll(name)
	if strings.TrimSpace(text) != "" {
		// A recent time, so that the go command does not trust its own index of the folder.
		at := time.Now().Add(24 * time.Hour).Truncate(24 * time.Hour)
		err = errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600), os.Chtimes(name, at, at))
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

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
	q := golist.Query{Dir: p.dir, Env: []string{"GOPROXY=off", "GOFLAGS=", "GOWORK=off"}}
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
