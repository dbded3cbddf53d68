package cache

import (
	"cmp"
	"math/rand"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/quick"
	"time"
)

type sample struct {
	Text   string
	Signed int32
	Real   float64
	Sum    [4]byte
	Pair   [2]bool
	Bytes  []byte
	Lists  map[string][]uint16
	Next   *struct{ Words []string }
}

func TestRoundTrip(t *testing.T) {
	s := Open(t.TempDir(), "/checkout")
	same := func(v sample) bool { return reflect.DeepEqual(&v, Decode[sample](s, Encode(s, &v), nil)) }
	if err := quick.Check(same, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestWhatGobLoses(t *testing.T) {
	type value struct {
		hidden       int
		None, Empty  []int
		Self, Shared *value
	}
	v := &value{hidden: 7, Empty: []int{}, Shared: new(value)}
	v.Shared.Self, v.Self = v.Shared, v.Shared
	s := Open(t.TempDir(), "/checkout")
	got := Decode[value](s, Encode(s, v), nil)
	if !reflect.DeepEqual(got, v) || got.Self != got.Shared || got.Self.Self != got.Self {
		t.Errorf("got %+v, want %+v", got, v)
	}
}

func TestManyStrings(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	words := make([]string, 20*recentStrings)
	for i := range words {
		words[i] = strings.Repeat(strconv.Itoa(random.Intn(2*recentStrings)), random.Intn(3))
	}
	s := Open(t.TempDir(), "/checkout")
	data := Encode(s, &words)
	if got := Decode[[]string](s, data, nil); got == nil || !slices.Equal(*got, words) {
		t.Error("the strings came back changed")
	}
	if !slices.Equal(Encode(s, &words), data) {
		t.Error("an encoder that was used before gives other bytes")
	}
}

func TestTree(t *testing.T) {
	type value struct {
		Before *int
		Tree   []*int `cache:"tree"`
		After  *int
	}
	shared := new(7)
	v := &value{shared, []*int{shared, nil, shared}, shared}
	s := Open(t.TempDir(), "/checkout")
	got := Decode[value](s, Encode(s, v), nil)
	if !reflect.DeepEqual(got, v) || got.Before != got.After || got.Tree[0] == got.Tree[2] {
		t.Errorf("got %+v, want %+v with copies in its tree", got, v)
	}
}

func TestRefusesWhatIsNotData(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "func()") {
			t.Errorf("got the panic %q", message)
		}
	}()
	Encode(Open(t.TempDir(), "/checkout"), &struct{ Later []func() }{})
}

func TestMovedCheckout(t *testing.T) {
	type note struct{ File, Message string }
	dir, key := t.TempDir(), Key{1}
	here, there := Open(dir, filepath.FromSlash("/old")), Open(dir, filepath.FromSlash("/new"))
	for _, c := range []struct{ stored, moved note }{
		{note{"/old/a.go", "text"}, note{"/new/a.go", "text"}},
		{note{"/lib/a.go", "text"}, note{"/lib/a.go", "text"}},
		// Whether these mean the checkout, nobody can tell.
		{stored: note{"/old/a.go", "/old/a.go"}},
		{stored: note{"/old/a.go", "see /old/b.go"}},
		{stored: note{"../a.go", "text"}},
	} {
		for _, n := range []*note{&c.stored, &c.moved} {
			n.File, n.Message = filepath.FromSlash(n.File), filepath.FromSlash(n.Message)
		}
		Put(here, key, &c.stored)
		if got := Get[note](here, key); got == nil || *got != c.stored {
			t.Errorf("%v came back as %v", c.stored, got)
		}
		if got := cmp.Or(Get[note](there, key), new(note)); *got != c.moved {
			t.Errorf("%v moved to %v, want %v", c.stored, *got, c.moved)
		}
	}
}

func TestFreeze(t *testing.T) {
	s := Open(t.TempDir(), "/checkout")
	s.Write(Key{1}, []byte("before"))
	s.Freeze()
	s.Write(Key{2}, []byte("after"))
	if !s.Has(Key{1}) || s.Has(Key{2}) {
		t.Error("a frozen store must keep what it has, and take no more")
	}
}

func TestTrim(t *testing.T) {
	dir := t.TempDir()
	s := Open(dir, "/checkout")
	s.Write(Key{1}, []byte("old"))
	names, _ := filepath.Glob(filepath.Join(entries(dir), "*", "*"))
	for _, name := range names {
		if err := os.Chtimes(name, time.Time{}, time.Now().AddDate(0, 0, -6)); err != nil {
			t.Fatal(err)
		}
	}
	s.Write(Key{2}, []byte("new"))
	if s.Close(); s.Has(Key{1}) || !s.Has(Key{2}) {
		t.Error("closing must drop the old entry, and only that")
	}
}

func TestBinaryID(t *testing.T) {
	if id, err := binaryID(); err != nil || len(id) < 32 {
		t.Errorf("got %q, %v", id, err)
	}
}
