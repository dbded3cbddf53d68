package opcobra

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/opvet/opvet/internal/opspec/binding"
)

// maxFileSize stops the reading of a file that has no end, such as a device.
const maxFileSize = 64 << 20

// checkSources refuses a line that gives an option in two ways, or that needs standard input twice.
func (l *line) checkSources() error {
	stdin := ""
	for i := range l.slots {
		s := &l.slots[i]
		if s.file == nil || s.file.name == "" {
			continue
		}
		flag := "--" + s.option.FileFlag()
		switch {
		case l.typed(s) != nil:
			return usagef("%s and %s cannot be used together", s.spelling(), flag)
		case s.file.name == "-" && stdin != "":
			return usagef("%s and %s cannot both read standard input", stdin, flag)
		case s.file.name == "-":
			stdin = flag
		}
	}
	return nil
}

// typed returns the words that were typed for an option, or nil.
func (l *line) typed(s *slot) []string {
	if !s.inherited {
		return s.words
	}
	if f := l.cmd.Flag(s.option.Name); f.Changed {
		return wordsOf(f.Value, s.option)
	}
	return nil
}

// explicit returns the words that the command line gives an option, itself or through a file, or nil.
func (l *line) explicit(ctx context.Context, s *slot) ([]string, error) {
	if s.file == nil || s.file.name == "" {
		return l.typed(s), nil
	}
	s.source = "--" + s.option.FileFlag()
	text, err := readText(ctx, s.file.name, l.cmd.InOrStdin())
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case err == nil:
		return fileWords(text, s.option), nil
	case s.option.Secret: // people mistake this flag for the one that takes the secret itself
		return nil, usagef("%s cannot be read: %w", s.source, err)
	}
	return nil, usagef("%s %s cannot be read: %w", s.source, s.file.name, err)
}

// ambient returns the words that an option has when the command line does not give it, or nil.
//
// An inherited flag that was not typed still counts when it has a value, from its default or from a hook of the
// program, unless the projection has a default of its own.
func (l *line) ambient(s *slot) []string {
	if name := s.option.Env; name != "" && os.Getenv(name) != "" {
		s.source = "$" + name
		return []string{os.Getenv(name)}
	}
	if s.inherited && s.option.Default == nil {
		if value := l.cmd.Flag(s.option.Name).Value; !isZero(value) {
			return wordsOf(value, s.option)
		}
	}
	return nil
}

// wordsOf returns the value of an ancestor's flag as words for an option. It never returns nil.
func wordsOf(value pflag.Value, o *binding.Option) []string {
	if list, ok := value.(pflag.SliceValue); ok {
		return append([]string{}, list.GetSlice()...)
	}
	text := value.String()
	if o.Pairs && strings.HasPrefix(value.Type(), "stringTo") { // pflag writes a map as CSV between brackets
		pairs, _ := csv.NewReader(strings.NewReader(strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"))).Read()
		return append([]string{}, pairs...)
	}
	return []string{text}
}

func isZero(v pflag.Value) bool {
	if v.Type() == "string" {
		return v.String() == ""
	}
	return slices.Contains([]string{"", "0", "0s", "false", "[]", "<nil>"}, v.String())
}

// readText reads a file, or stdin if its name is "-". It drops a byte order mark, and the carriage returns of Windows.
func readText(ctx context.Context, name string, stdin io.Reader) (string, error) {
	text, err := interruptible(ctx, func() (string, error) {
		in := stdin
		if name != "-" {
			file, err := os.Open(name)
			if err != nil {
				return "", err
			}
			defer func() { _ = file.Close() }() // it was only read
			in = file
		}
		data, err := io.ReadAll(io.LimitReader(in, maxFileSize+1))
		return string(data), err
	})
	switch {
	case err != nil:
		return "", err
	case len(text) > maxFileSize:
		return "", fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", errors.New("it is not text in UTF-8; it may be binary, or saved as UTF-16 or Latin-1")
	}
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), nil
}

// fileWords cuts a file into words. A list or a map has one on each line that is not blank, unless the file is its JSON.
func fileWords(text string, o *binding.Option) []string {
	trimmed := strings.TrimSpace(text)
	switch {
	case o.Pairs && strings.HasPrefix(trimmed, "{"), o.Repeated && o.Type == "json" && json.Valid([]byte(text)):
		return []string{trimmed}
	case o.Repeated || o.Pairs:
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	case o.Type == "string":
		return []string{strings.TrimSuffix(text, "\n")}
	}
	return []string{trimmed}
}

// interruptible stops waiting for read when ctx is done. A read cannot be cancelled, and a program that
// catches the interrupt must still be able to stop.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	type outcome struct {
		text string
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		text, err := read()
		done <- outcome{text, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case o := <-done:
		return o.text, o.err
	}
}
