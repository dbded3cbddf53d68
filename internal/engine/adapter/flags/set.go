// Package flags models the flag sets of the standard flag package and of spf13/pflag, and viper's binding of them.
package flags

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Pflag is the dialect of spf13/pflag.
var Pflag = model.Dialect{
	Library: "pflag", Dashes: "--",
	Syntax:    &model.Syntax{Clusters: true, Flags: []string{"help", "h"}, NamesValues: true},
	Redefined: "defining it again panics",
	Skipped:   "merging the sets skips it, so its variable is never set",
	BadNames: []model.NameForm{
		{Prefix: "-", Effect: "begins with a dash, which the parser refuses, so nobody can pass it"},
		{Characters: "=", Effect: `holds "=", where the parser cuts a name, so nobody can pass it`},
	},
	LongShorthand: "is more than one ASCII character; defining it panics",
	Getters:       getters(),
}

var standard = model.Dialect{
	Library: "flag", Dashes: "-",
	Syntax:    &model.Syntax{OneDash: true, Flags: []string{"help", "h"}, NamesValues: true},
	Redefined: "defining it again panics",
	BadNames: []model.NameForm{
		{Prefix: "-", Effect: "begins with a dash; defining it panics"},
		{Characters: "=", Effect: `holds "="; defining it panics`},
	},
}

// Library is one of the two flag packages in one evaluation.
type Library struct {
	*adapter.Env
	path              string
	setType, flagType *ir.Type
	dialect           *model.Dialect
	global            *Set
	objects           map[*model.Flag]*eval.Ptr
	escaped           map[*model.Flag]bool           // see flagTag.Expose
	anyFlags          map[*model.FlagSet][]*eval.Ptr // see anyFlag
	picking           bool                           // a function is visiting flags that only picks its code by their names
	targets           map[target]int
	sharing           map[int]*[]model.Entry // by target
	invocation        *Invocation            // that is running, or nil
	// fallible holds the errors of the reads that MarkStrict has not looked at yet.
	fallible []*getError
	// errors holds those of all reads, by the flag and the atom that says whether the read failed.
	errors map[soughtFlag]map[int32]*getError
}

// Install adds the models to an evaluation, and returns that of pflag.
func Install(env *adapter.Env) *Library {
	add := func(path string, dialect *model.Dialect) *Library {
		lib := &Library{Env: env, path: path, dialect: dialect, objects: map[*model.Flag]*eval.Ptr{}, targets: map[target]int{}, escaped: map[*model.Flag]bool{}, anyFlags: map[*model.FlagSet][]*eval.Ptr{}, errors: map[soughtFlag]map[int32]*getError{}}
		lib.setType, lib.flagType = adapter.StructType(path, "FlagSet"), adapter.StructType(path, "Flag")
		lib.sharing = map[int]*[]model.Entry{}
		env.Libraries[path] = lib
		return lib
	}
	add(library.Flag, &standard)
	pflag := add(library.Pflag, &Pflag)
	env.Libraries[library.Viper] = viper{pflag, map[*eval.Unknown]int{}, new(lastDefault)}
	return pflag
}

// Set is the identity of a FlagSet.
type Set struct {
	adapter.Inert
	*model.FlagSet
	lib        *Library
	born       logic.Guard
	ptr        *eval.Ptr
	normaliser eval.Value
	// args are the words that it has left, if they are judged, and thread is the one that has parsed them.
	args   *eval.List
	thread int32
	// StandIn is set for a set that came from unknown code.
	StandIn bool

	// Visible, if set, gives what a lookup in the set can find besides its own flags.
	Visible func() model.Scope
	// Changed, if set, is told when flags may be added to the set.
	Changed func()
	// Used, if set, is told when the set's flags are put to use elsewhere.
	Used func()
	// Taken, if set, is told when code that may run at any time can read all of its flags.
	Taken func()
	// Late, if set, reports whether the command line that the set is for has been parsed.
	Late func() bool
	// Final, if set, reports whether it is too late for code that is not followed to add flags.
	Final func() bool
}

// NewSet returns an empty set.
func (l *Library) NewSet(name string) *Set {
	s := &Set{FlagSet: &model.FlagSet{Dialect: l.dialect, Name: name, Place: l.Here(), Reached: l.InProgram}, lib: l, born: l.Guard}
	if l.path == library.Flag {
		s.FlagsFirst = model.Yes
	}
	l.Model.FlagSets = append(l.Model.FlagSets, s.FlagSet)
	return s
}

// Pointer returns the set as the program sees it.
func (s *Set) Pointer() *eval.Ptr {
	if s.ptr == nil {
		s.ptr = eval.Permanent(&eval.Struct{Type: s.lib.setType, Rest: eval.Lost(), Tag: s})
	}
	return s.ptr
}

// Global returns the process-wide set.
func (l *Library) Global() *Set {
	if l.global == nil {
		l.global = l.NewSet("")
		l.global.Global, l.global.born = true, logic.True
		if l.path == library.Flag && l.Program.Foreign {
			// Third-party code that is not followed may call what defines its flags.
			l.global.Open.Add(model.Opening{})
		}
	}
	return l.global
}

// Var implements eval.Variables.
func (l *Library) Var(name string) eval.Value {
	if name == "CommandLine" {
		return l.Global().Pointer()
	}
	return nil
}

// Tag implements eval.Tagger.
func (l *Library) Tag(s *eval.Struct) eval.Tag {
	if s.Type.ShortName() == "FlagSet" {
		return l.NewSet("")
	}
	return nil
}

// Expose implements eval.Tag.
func (s *Set) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if how.How != eval.Used && (s.Final == nil || !s.Final()) {
		s.Opens(s.lib.Opening(how.How))
	}
	if !how.Skipped {
		s.TakeAll()
	}
	s.use()
}

// Opens records that the set may have flags that are not listed.
func (s *Set) Opens(opening model.Opening) {
	if s.Parsed && s.Owner == nil {
		opening.Why = ""
	}
	s.Open.Add(opening)
	if s.Changed != nil {
		s.Changed()
	}
}

// given is what a proof about the set may rest on: that the current root runs, and that the set exists.
func (s *Set) given() logic.Guard { return s.lib.Logic.And(s.lib.Given, s.born) }

func (s *Set) use() {
	if s.Used != nil {
		s.Used()
	}
}

// Each calls f with each set that the pointer v may point to.
func (l *Library) Each(v eval.Value, f func(*Set) eval.Value) eval.Value {
	adopt := func(known bool) *Set {
		s := l.NewSet("")
		if !known {
			s.StandIn = true
			s.Open.Add(model.Opening{})
		}
		return s
	}
	return eval.Object(l.Machine, v, l.setType, adopt, func(s *Set, _ *eval.Ptr) eval.Value { return f(s) })
}

// Scope returns what a lookup in the set can find now.
func (s *Set) Scope() model.Scope {
	var scope model.Scope
	if s.Visible != nil {
		scope = s.Visible()
	}
	scope.At = s.lib.Now()
	scope.Views = append([]model.View{{Set: s.FlagSet, At: scope.At}}, scope.Views...)
	return scope
}

// key returns name as the set normalises it.
func (s *Set) key(name model.Name) model.Name {
	if s.normaliser == nil || !name.Known {
		return name
	}
	key, ok := eval.Text(s.lib.Call(s.normaliser, 1, s.Pointer(), eval.String(name.Text)))
	if name.Known = ok; ok {
		name.Text = key.Text
	}
	return name
}

// Normalise makes fn the set's normalisation function.
func (s *Set) Normalise(fn eval.Value) {
	if s.normaliser = fn; fn == (eval.Nil{}) {
		s.normaliser = nil
	}
	if s.normaliser != nil && s.Normalised != model.Unsure {
		texts, all := s.lib.Strings(fn)
		if s.Normalised, s.Renames = model.Yes, append(s.Renames, texts...); !all {
			s.Normalised = model.Unsure
		}
	}
	s.rename()
}

// rename gives the flags that are already there their normalised names, and so the reads that have found them.
// Two that get one name do not panic, as they would had the function come first. The second keeps its key, which users can still type.
func (s *Set) rename() {
	renamed, taken := map[string]string{}, map[string]bool{}
	for _, entry := range s.Entries {
		if key := s.keyOf(entry.Flag); key != entry.Key && !taken[key] && len(s.Named(key)) == 0 {
			renamed[entry.Key], taken[key] = key, true
		}
	}
	if len(renamed) == 0 {
		return
	}
	s.Rekey(func(entry model.Entry) string { return cmp.Or(renamed[entry.Key], entry.Key) })
	isOwn := func(view model.View) bool { return view.Set == s.FlagSet }
	for _, read := range s.lib.Model.FlagReads {
		if key, ok := renamed[read.Key]; ok {
			if views, _ := s.lib.Model.Resolve(read.Scope); slices.ContainsFunc(views, isOwn) {
				read.Key = key
			}
		}
	}
}

// keyOf returns the key of a flag that is in the set. It opens the set if a normalisation function may make any key of the name.
func (s *Set) keyOf(flag *model.Flag) string {
	key := s.key(flag.Name)
	switch {
	case key.Known || s.normaliser == nil:
	case flag.Name.Known:
		s.Opens(s.lib.OpenedBy("what its normalisation function makes of a name is not known"))
	default:
		s.Opens(s.lib.OpenedBy("")) // the flag itself shows that its name is not known
	}
	return key.Text
}

// AddBuiltin defines a flag as a library does by itself.
func (s *Set) AddBuiltin(flag *model.Flag) {
	flag.Builtin = true
	s.add(flag, nil)
}

func (s *Set) add(flag *model.Flag, merged *model.Place) {
	key := s.keyOf(flag)
	if s.Owner != nil || s.Global || !s.lib.Parsed {
		s.lib.Declared()
	}
	s.Entries = append(s.Entries, model.Entry{Flag: flag, Moment: s.lib.Now(), Given: s.given(), Key: key, Merged: merged, Late: s.Late != nil && s.Late()})
	if s.Changed != nil {
		s.Changed()
	}
}

// visit calls f for each flag that s holds now, under its guard, and reports whether there may be others.
func (s *Set) visit(f func(model.Entry)) (open bool) {
	s.use()
	views, closure := s.lib.Model.Resolve(s.Scope())
	for _, view := range views {
		for _, entry := range view.Set.Entries {
			if entry.MayPrecede(view.At) {
				s.lib.Under(entry.When, func() { f(entry) })
			}
		}
	}
	return closure != model.Closed
}

// merge adds the flags of other that s lacks.
func (s *Set) merge(other *Set, convert func(*model.Flag) *model.Flag) {
	if other == s {
		return
	}
	here := s.lib.Here()
	if s.StandIn { // the set that really gets them is not known
		other.TakeAll()
	}
	if other.visit(func(entry model.Entry) {
		object := other.lib.objects[entry.Flag]
		if object == nil {
			s.add(convert(entry.Flag), &here)
			return
		}
		other.lib.flagsOf(object, func(flag *model.Flag) eval.Value { // the program may have changed its spellings
			s.add(convert(flag), &here)
			return nil
		})
	}) {
		s.Opens(s.lib.OpenedBy("it takes the flags of a set that is not fully known"))
	}
}

// Require marks a flag as required. A mark that is made on some paths only, or after parsing, may not apply.
func (s *Set) Require(entry model.Entry) {
	l := s.lib
	late := l.Parsed && entry.Given != s.given()
	always := !late && l.Logic.Assures(l.Logic.And(entry.When, l.Given), l.Guard)
	entry.Required, entry.MaybeRequired = entry.Required || always, entry.MaybeRequired || !always
}
