// Package snapshot hashes the files of modules that may change. It reads their contents, and trusts
// a size and a time only between the snapshots of one process.
package snapshot

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/opvet/opvet/internal/driver/overlay"
	"github.com/opvet/opvet/internal/engine/embeds"
)

// Sum is a hash.
type Sum = [sha256.Size]byte

// Tree is the state of a module's folder, without the modules nested in it.
type Tree struct {
	Dir string
	// Layout covers all that go list reads, and Content all that the type checker reads too.
	Layout, Content Sum
}

// Folder is a folder that has files for go list, and the hash of all that the type checker reads in it.
type Folder struct {
	Dir     string
	Content Sum
}

// Snapshot is the state of some modules.
type Snapshot struct {
	Trees []Tree
	// Folders are those of the trees, in order.
	Folders []Folder
	// Nested holds the sorted folders of the modules that lie within those, and were not entered.
	Nested []string

	overlay overlay.Files
	earlier *Snapshot // while this one is being taken
	taken   time.Time
	tests   bool
	folders map[string]*folder
}

type folder struct {
	entries         []overlay.Entry
	layout, content []byte
	files           map[string]Sum
	read            map[string]file
}

// A file is the hashes of one file, and its state when it was read. The state is nil if it cannot be trusted.
type file struct {
	head, whole Sum
	embeds      []string // its go:embed patterns
	state       fs.FileInfo
}

// settled is how old a file must be for its time to show every later change, on the coarsest file system.
const settled = 2 * time.Second

// Take reads the modules in dirs. It skips the folders that the pattern ./... does, and, unless
// tests is set, all of a test file but its imports. A file is not read again if earlier, which may be nil,
// saw it with the same size and time.
func Take(dirs []string, tests bool, files overlay.Files, earlier *Snapshot) *Snapshot {
	s := &Snapshot{overlay: files, earlier: earlier, taken: time.Now(), tests: tests, folders: map[string]*folder{}}
	for _, dir := range dirs {
		folders := s.walk(dir)
		layout, content := sha256.New(), sha256.New()
		for _, name := range slices.Sorted(maps.Keys(folders)) {
			if f := folders[name]; len(f.layout) > 0 {
				layout.Write([]byte(name[len(dir):] + "\x00"))
				layout.Write(f.layout)
				content.Write(f.content)
				s.Folders = append(s.Folders, Folder{name, sha256.Sum256(f.content)})
			}
		}
		s.Trees = append(s.Trees, Tree{dir, Sum(layout.Sum(nil)), Sum(content.Sum(nil))})
		maps.Copy(s.folders, folders)
	}
	slices.Sort(s.Nested)
	s.earlier = nil
	return s
}

// Covers reports whether a change in dir changes the trees.
func (s *Snapshot) Covers(dir string) bool { return s.folders[dir] != nil }

// Entries returns what dir held, if it is covered. s may be nil.
func (s *Snapshot) Entries(dir string) (entries []overlay.Entry, covered bool) {
	if s == nil || !s.Covers(dir) {
		return nil, false
	}
	return s.folders[dir].entries, true
}

// Files returns the hashes of the Go files in dir, by name. It reads a folder that is not covered now.
// That of all embedded files is under embeds.Directive, and that of each pattern under the two joined.
func (s *Snapshot) Files(dir string) map[string]Sum {
	if f := s.folders[dir]; f != nil {
		return f.files
	}
	entries, _ := s.overlay.ReadDir(dir) // whoever reads the files will report it
	return (&reader{Snapshot: s}).folder(dir, entries).files
}

// walk reads the folders of one module, on all cores.
func (s *Snapshot) walk(root string) map[string]*folder {
	var mu sync.Mutex
	var running sync.WaitGroup
	folders := map[string]*folder{}
	readers := make(chan *reader, runtime.GOMAXPROCS(0))
	for range cap(readers) {
		readers <- &reader{Snapshot: s}
	}
	var visit func(dir string, r *reader)
	visit = func(dir string, r *reader) {
		entries, err := s.overlay.ReadDir(dir)
		if dir != root && slices.ContainsFunc(entries, func(e overlay.Entry) bool { return e.Name == "go.mod" && !e.Type.IsDir() }) {
			mu.Lock()
			s.Nested = append(s.Nested, dir)
			mu.Unlock()
			return
		}
		f := r.folder(dir, entries)
		if err != nil || filepath.Base(dir) == "vendor" { // even an empty one switches the go command's mode
			f.layout = append(f.layout, '!')
		}
		mu.Lock()
		folders[dir] = f
		mu.Unlock()
		for _, entry := range entries {
			if name := entry.Name; entry.Type.IsDir() && !hidden(name) && name != "testdata" {
				select {
				case idle := <-readers:
					running.Go(func() {
						visit(filepath.Join(dir, name), idle)
						readers <- idle
					})
				default:
					visit(filepath.Join(dir, name), r)
				}
			}
		}
	}
	running.Go(func() {
		r := <-readers
		visit(root, r)
		readers <- r
	})
	running.Wait()
	return folders
}

func hidden(name string) bool { return name[0] == '.' || name[0] == '_' }

// listed reports whether go list reads a file that is not Go source.
func listed(name string) bool {
	switch filepath.Ext(name) {
	case ".c", ".cc", ".cpp", ".cxx", ".m", ".h", ".hh", ".hpp", ".hxx", ".f", ".F", ".for", ".f90", ".s", ".S", ".sx", ".swig", ".swigcxx", ".syso":
		return true
	}
	return name == "go.mod" || name == "go.sum" || name == "modules.txt"
}

// A reader reads file after file into one buffer.
type reader struct {
	*Snapshot
	buffer bytes.Buffer
}

func (r *reader) folder(dir string, entries []overlay.Entry) *folder {
	f := &folder{entries: entries, files: map[string]Sum{}, read: map[string]file{}}
	for _, entry := range entries {
		name := entry.Name
		isGo := strings.HasSuffix(name, ".go")
		if hidden(name) || !isGo && !listed(name) || entry.Type&^fs.ModeSymlink != 0 {
			continue
		}
		analysed := isGo && (r.tests || !strings.HasSuffix(name, "_test.go"))
		sums := r.hash(dir, name, isGo, analysed)
		f.read[name], f.layout = sums, append(append(append(f.layout, name...), 0), sums.head[:]...)
		if analysed {
			f.files[name], f.content = sums.whole, append(f.content, sums.whole[:]...)
		}
		for _, pattern := range sums.embeds {
			sum, all := embeds.Sum(embeds.Load(dir, pattern)), f.files[embeds.Directive]
			f.files[embeds.Directive+pattern], f.files[embeds.Directive] = sum, sha256.Sum256(append(all[:], sum[:]...))
			f.content = append(f.content, sum[:]...)
		}
	}
	return f
}

func (r *reader) hash(dir, name string, isGo, whole bool) (sums file) {
	path := dir + string(filepath.Separator) + name
	if _, overlaid := r.overlay[path]; r.earlier != nil && !overlaid {
		if now, err := os.Stat(path); err == nil && r.taken.Sub(now.ModTime()) > settled {
			if old := r.earlier.file(dir, name); old.state != nil && os.SameFile(old.state, now) && old.state.ModTime().Equal(now.ModTime()) && old.state.Size() == now.Size() {
				return old
			}
			sums.state = now
		}
	}
	text, head, err := r.read(path, isGo, whole)
	if err != nil {
		return file{whole: sha256.Sum256(nil)}
	}
	if sums.head = sha256.Sum256(head); whole {
		sums.whole = sha256.Sum256(text)
		if bytes.Contains(head, []byte(`"embed"`)) {
			sums.embeds = embeds.Patterns(text)
		}
	}
	return sums
}

func (s *Snapshot) file(dir, name string) file {
	if f := s.folders[dir]; f != nil {
		return f.read[name]
	}
	return file{}
}

// read returns the part of a file that go list reads, and, if asked, the whole.
func (r *reader) read(name string, isGo, whole bool) (text, head []byte, err error) {
	f, err := r.overlay.Open(name)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	r.buffer.Reset()
	if isGo && !whole {
		const mostHeads = 4 << 10
		if _, err := r.buffer.ReadFrom(io.LimitReader(f, mostHeads)); err != nil {
			return nil, nil, err
		}
		if head, ok := header(r.buffer.Bytes()); ok {
			return nil, head, nil
		}
	}
	_, err = r.buffer.ReadFrom(f)
	if text, head = r.buffer.Bytes(), r.buffer.Bytes(); isGo {
		head, _ = header(text)
	}
	return text, head, err
}
