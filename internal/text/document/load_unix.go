//go:build unix

package document

import (
	"errors"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// A Loader reads file after file into one buffer. For thousands of small files it takes half the time of
// os.ReadFile, which resolves each whole path, asks for the size and offers the file to the poller.
type Loader struct {
	buffer []byte
	dir    string // the folder that fd is open on, or ""
	fd     int
}

// Load returns the content of a file, which is valid until the next call. It is nil if the file cannot be read.
func (l *Loader) Load(file string) []byte {
	dir, name := filepath.Split(file)
	if dir != l.dir {
		l.Close()
		fd, err := uninterrupted(func() (int, error) { return unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0) })
		if err != nil {
			return nil
		}
		l.dir, l.fd = dir, fd
	}
	fd, err := uninterrupted(func() (int, error) { return unix.Openat(l.fd, name, unix.O_RDONLY|unix.O_CLOEXEC, 0) })
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(fd) }() // nothing was written
	for l.buffer = l.buffer[:0]; ; {
		l.buffer = slices.Grow(l.buffer, 16<<10)
		n, err := uninterrupted(func() (int, error) { return unix.Read(fd, l.buffer[len(l.buffer):cap(l.buffer)]) })
		if err != nil {
			return nil
		}
		if n == 0 {
			return l.buffer
		}
		l.buffer = l.buffer[:len(l.buffer)+n]
	}
}

// Close releases the folder of the last file.
func (l *Loader) Close() {
	if l.dir != "" {
		l.dir, _ = "", unix.Close(l.fd) // nothing was written
	}
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
