package opcobra

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/op/internal/core"
)

// slot holds the words given for one option. It is the value of the option's flag.
type slot struct {
	option *binding.Option
	words  []string // as typed
	used   []string // those that gave the key its value, wherever they came from
	// source is how the user gave them, if not by the option's own name: an alias, a file or a variable.
	source    string
	file      *fileFlag // nil unless the option has one
	inherited bool
}

func (s *slot) Set(word string) error {
	if word == "--" {
		return errTerminator
	}
	s.words, s.source = append(s.words, word), ""
	return nil
}

// String hides a secret, because programs log their flags.
func (s *slot) String() string {
	if s.option.Secret && s.words != nil {
		return core.Redacted
	}
	return strings.Join(s.words, ",")
}

func (s *slot) Type() string { return s.option.FlagType() }

// spelling is the option as the user gave it.
func (s *slot) spelling() string { return cmp.Or(s.source, s.option.String()) }

// alias is the value of a flag that is another name for a slot's.
type alias struct {
	*slot
	name string
	flag *pflag.Flag // the slot's own
}

func (a alias) Set(word string) error {
	err := a.slot.Set(word)
	a.source, a.flag.Changed = "--"+a.name, true
	return err
}

// fileFlag is the value of a flag that names the file to read an option from.
type fileFlag struct{ name string }

func (f *fileFlag) Set(word string) error {
	switch word {
	case "--":
		return errTerminator
	case "":
		return errors.New("the name of a file cannot be empty")
	}
	f.name = word
	return nil
}

func (f *fileFlag) String() string { return f.name }

func (*fileFlag) Type() string { return "string" }
