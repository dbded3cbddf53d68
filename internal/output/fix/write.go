package fix

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// Writable returns an error if the file is read-only. The superuser could write it all the same, but must not.
func (c Change) Writable() error {
	f, err := os.OpenFile(c.File, os.O_WRONLY, 0)
	if err != nil {
		return errors.Unwrap(err)
	}
	info, err := f.Stat()
	if err == nil && info.Mode().Perm()&0o222 == 0 {
		err = errors.New("the file is read-only")
	}
	return errors.Join(err, f.Close())
}

// Write gives the file its new content, unless it no longer holds Before. The file keeps its mode, its
// owner and its links. It is replaced atomically where a new file would have all of those, and else overwritten.
func (c Change) Write() error {
	if err := c.Writable(); err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	name, err := filepath.EvalSymlinks(c.File) // renaming over a link would replace the link
	if err != nil {
		return err
	}
	now, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if string(now) != c.Before {
		return errors.New(c.File + " changed while it was being fixed")
	}
	if replaceable(name) {
		return atomic.WriteFile(name, strings.NewReader(c.After))
	}
	if err := overwrite(name, c.After); err != nil {
		return errors.Join(err, overwrite(name, c.Before))
	}
	return nil
}

// overwrite truncates last, so that on a full disk the old content still fits.
func overwrite(name, text string) error {
	f, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = f.WriteString(text); err == nil {
		err = f.Truncate(int64(len(text)))
	}
	return errors.Join(err, f.Close())
}
