// Package cache keeps Go values between runs, under keys that hash all that went into them.
//
// It can only change the speed: a value that cannot be written is dropped, and one that is missing
// or damaged is a miss. A nil *Store is a cache that is switched off.
package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"sync/atomic"

	gocache "github.com/rogpeppe/go-internal/cache"
)

// Variable is the environment variable that names the cache's folder, or is "off".
const Variable = "OPVET_CACHE"

// ErrOff is the error of Dir when the cache is switched off.
var ErrOff = errors.New("the cache is off (" + Variable + "=off)")

// Dir returns the cache's folder, which need not exist.
func Dir() (string, error) {
	switch dir := os.Getenv(Variable); dir {
	case "off":
		return "", ErrOff
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("there is no folder for the cache (%w); set %s", err, Variable)
		}
		return filepath.Join(base, "opvet"), nil
	default:
		return filepath.Abs(dir)
	}
}

// entries is the one folder below dir that opvet writes to, so that dir may hold the user's files too.
func entries(dir string) string { return filepath.Join(dir, "opvet-entries") }

// Checkouts is the folder of the cache in dir that holds copies of git revisions.
func Checkouts(dir string) string { return filepath.Join(entries(dir), "checkouts") }

// Clean empties the cache in dir.
func Clean(dir string) error { return os.RemoveAll(entries(dir)) }

// Key names a value.
type Key [sha256.Size]byte

// Store is the cache as one checkout sees it. It is safe for concurrent use.
type Store struct {
	disk          *gocache.Cache
	root          string
	binary        []byte
	frozen, wrote atomic.Bool

	memory  *Memory // nil unless the store is from InMemory, when disk may be nil instead
	persist bool    // whether entries are written to disk
}

// Open returns the cache in dir, or nil if dir is empty or unusable. File names below root are
// stored relative to it, so that entries hold for a checkout in any folder.
func Open(dir, root string) *Store {
	if dir == "" || os.MkdirAll(entries(dir), 0o700) != nil {
		return nil
	}
	disk, err := gocache.Open(entries(dir))
	if err != nil {
		return nil
	}
	binary, err := binaryID()
	if err != nil {
		return nil
	}
	return &Store{disk: disk, root: root, binary: binary, persist: true}
}

// Close removes, at most once a day, the entries that no run has used for five days.
func (s *Store) Close() {
	if s != nil && s.wrote.Load() {
		_ = s.disk.Trim() // a later run tries again
	}
}

// Freeze ends all writing. It is for a run whose inputs have changed since they were hashed.
func (s *Store) Freeze() {
	if s != nil {
		s.frozen.Store(true)
	}
}

// Frozen reports whether Freeze has been called.
func (s *Store) Frozen() bool { return s != nil && s.frozen.Load() }

// KeyOf hashes a value, its type and the running binary.
func KeyOf[T any](s *Store, inputs T) Key {
	if s == nil {
		return Key{}
	}
	h := sha256.New()
	h.Write(s.binary)
	h.Write([]byte(reflect.TypeFor[T]().String()))
	h.Write(Encode(s, &inputs))
	return Key(h.Sum(nil))
}

// Get returns the value under key, or nil.
func Get[T any](s *Store, key Key) *T {
	if data := s.Read(key); data != nil {
		return Decode[T](s, data, nil)
	}
	return nil
}

// Put stores a value under key.
func Put[T any](s *Store, key Key, value *T) {
	if s != nil && !s.frozen.Load() {
		s.Write(key, Encode(s, value))
	}
}

// Has reports whether there seems to be an entry under key.
func (s *Store) Has(key Key) bool {
	if s == nil {
		return false
	}
	if inMemory := s.memory.get(key) != nil; inMemory || s.disk == nil {
		return inMemory
	}
	_, _, err := s.disk.GetFile(gocache.ActionID(key))
	return err == nil
}

// Read returns the bytes under key, or nil.
func (s *Store) Read(key Key) []byte {
	if s == nil {
		return nil
	}
	if data := s.memory.get(key); data != nil || s.disk == nil {
		return data
	}
	data, _, _ := s.disk.GetBytes(gocache.ActionID(key)) // which verifies their checksum
	return data
}

// Write stores bytes under key.
func (s *Store) Write(key Key, data []byte) {
	switch {
	case s == nil || s.frozen.Load():
	case !s.persist:
		s.memory.put(key, data)
	case s.disk.PutBytes(gocache.ActionID(key), data) == nil:
		s.memory.forget(key)
		s.wrote.Store(true)
	}
}

// binaryID identifies the running binary by the build ID that the go command writes near its
// start, or, if it was linked without one, by all of its bytes.
func binaryID() ([]byte, error) {
	name, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	head := make([]byte, 32<<10)
	if _, err := io.ReadFull(f, head); err != nil {
		return nil, err
	}
	if id := regexp.MustCompile(`Go(?:\x00\x00| build ID: ")[\w-]+(?:/[\w-]+){3}`).Find(head); id != nil {
		return id, nil
	}
	h := sha256.New()
	h.Write(head)
	_, err = io.Copy(h, f)
	return h.Sum(nil), err
}
