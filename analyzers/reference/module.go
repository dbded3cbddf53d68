package reference

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/text/grammar"
	"github.com/opvet/opvet/internal/text/prose"
	"github.com/opvet/opvet/internal/text/shell"
	"github.com/opvet/opvet/model"
)

// Offer is what text may refer to in one package.
type Offer struct {
	Programs []*grammar.Program // of a main package
	Places   []grammar.Place
	// Tools are the names of tools and prompts, and Words all the keys and values in their schemas.
	Tools, Words []string
	// Serves is set on a program that has tools, and MoreTools if it may have others.
	Serves, MoreTools bool
}

// OfferOf returns the offer of a package, or nil if it has none.
func OfferOf(m *model.Model) *Offer {
	if !m.Program.Main && len(m.Tools)+len(m.Primitives) == 0 {
		return nil
	}
	o, words := new(Offer), map[string]bool{}
	o.Programs, o.Places = grammar.Of(m)
	var collect func(*jsonv.Node)
	seen := map[*jsonv.Node]bool{}
	collect = func(n *jsonv.Node) {
		if n == nil || seen[n] {
			return
		}
		if seen[n] = true; prose.IsName(n.Text) {
			words[n.Text] = true
		}
		for _, member := range n.Members {
			words[member.Key] = true
			collect(member.Value)
		}
		for _, item := range n.Items {
			collect(item)
		}
	}
	for _, t := range m.Tools {
		if t.Name.Given() {
			o.Tools = append(o.Tools, t.Name.Text)
		}
		collect(t.Input)
		collect(t.Output)
		o.Serves, o.MoreTools = o.Serves || m.Program.Main && t.Reached, o.MoreTools || t.Reached && !t.Name.Known
	}
	for _, p := range m.Primitives {
		words[p.Name.Text] = true
	}
	o.MoreTools = o.MoreTools || m.Program.Main && slices.ContainsFunc(m.Gaps, func(gap model.Gap) bool { return gap.Tools })
	o.Words = slices.Sorted(maps.Keys(words))
	return o
}

// Package is one of the user's packages.
type Package struct {
	Offer *Offer
	Prose *ir.Prose
	// Programs are the import paths of the main packages that it is a part of.
	Programs []string
}

// Module is all that text may refer to.
type Module struct {
	Programs []*grammar.Program
	// Unseen holds the words that may be flags or commands although no grammar has them, sorted.
	Unseen []string
}

// NewModule joins the programs of some packages.
func NewModule(packages []Package) *Module {
	m := new(Module)
	for _, p := range packages {
		if p.Offer != nil {
			m.Programs = append(m.Programs, p.Offer.Programs...)
		}
		if p.Prose != nil {
			m.Unseen = append(m.Unseen, p.Prose.Unseen...)
		}
	}
	known := map[string]bool{}
	for _, p := range m.Programs {
		if p.Root == nil {
			continue
		}
		for _, c := range p.Root.All() {
			known[c.Name] = true
			for _, f := range c.Flags {
				known[f.Names[0]] = true
			}
		}
	}
	for _, p := range packages {
		if p.Prose != nil {
			m.Unseen = append(m.Unseen, slices.DeleteFunc(slices.Clone(p.Prose.Declared), func(name string) bool { return known[name] })...)
		}
	}
	slices.Sort(m.Unseen)
	m.Unseen = slices.Compact(m.Unseen)
	return m
}

// utilities are commands of every shell, and the names that any folder may have. A program that only its
// folder names so is not what a text means by them.
var utilities = strings.Fields("test install make go git find grep sed awk cat echo printf read set export diff sort env time date mount link tar curl sh bash " +
	"cp mv rm ls cd ln id ps kill sync patch tail head touch watch wait docker kubectl helm npm cmd main cli app example examples demo tool tools src script scripts gen generate docs build release config")

// Names returns the words that run a program of the module whose command line is known.
func (m *Module) Names() (names []string) {
	for _, p := range m.Programs {
		if p.Root == nil {
			continue
		}
		if p.Name != "" {
			names = append(names, p.Name)
		}
		if !slices.Contains(utilities, p.Binary) {
			names = append(names, p.Binary)
		}
	}
	for _, name := range names {
		if host, plugin, _ := strings.Cut(name, "-"); plugin != "" && slices.Contains(grammar.Hosts, host) {
			names = append(names, host+" "+plugin)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// wanted returns a test of whether a text may run one of the programs that have some names.
func wanted(names []string) func(string) bool {
	return func(text string) bool {
		return len(names) > 0 && strings.Contains(text, "go run ") || slices.ContainsFunc(names, func(name string) bool {
			for _, rest, found := strings.Cut(text, name); found; _, rest, found = strings.Cut(rest, name) {
				if after := strings.TrimPrefix(strings.TrimPrefix(rest, ".exe"), `"`); after == "" || strings.ContainsAny(after[:1], " \t\r\n") {
					return true
				}
			}
			return false
		})
	}
}

// programName returns the name in a word such as ./bin/app.exe.
func programName(word string) string { return strings.TrimSuffix(path.Base(word), ".exe") }

// resolve returns the programs that a call may run, and the call with the program's name as its first word.
// dirs are the folders that it may run in.
func (m *Module) resolve(call shell.Call, names []string, dirs ...string) (programs []*grammar.Program, _ shell.Call) {
	words := call.Words
	if len(words) > 2 && words[0].Text == "go" && words[1].Text == "tool" {
		words = words[2:]
	}
	for len(words) > 3 && words[0].Text == "go" && words[1].Text == "run" && isSwitchOfGo(words[2].Text) {
		words = slices.Delete(slices.Clone(words), 2, 3)
	}
	if len(words) > 2 && words[0].Text == "go" && words[1].Text == "run" {
		target := strings.TrimSuffix(words[2].Text, "@latest")
		folder := strings.TrimSuffix(strings.TrimSuffix(target, "main.go"), "*.go")
		if folder = filepath.Clean(folder); folder == "." { // any folder of any project may be meant
			dirs = dirs[:min(1, len(dirs))]
		}
		for _, p := range m.Programs {
			if p.Path == target || !call.Moved && slices.ContainsFunc(dirs, func(dir string) bool { return filepath.Join(dir, folder) == p.Dir }) {
				programs, call.Words = append(programs, p), slices.Clone(words[2:])
				call.Words[0].Text = p.Binary
			}
		}
		return programs, call
	}
	name := programName(words[0].Text)
	typed := name
	if len(words) > 1 && slices.Contains(names, name+" "+words[1].Text) {
		name, typed, words = name+"-"+words[1].Text, name+" "+words[1].Text, words[1:]
	}
	if !slices.Contains(names, name) || strings.HasSuffix(words[0].Text, "/") || strings.Contains(words[0].Text, ":") {
		return nil, call
	}
	call.Words = slices.Clone(words)
	call.Words[0].Text = typed
	// A generator of manuals has the program's tree, and so its name. The one in a folder of that name is the real one.
	programs = slices.DeleteFunc(slices.Clone(m.Programs), func(p *grammar.Program) bool { return p.Name != name && p.Binary != name })
	programs = narrow(programs, func(p *grammar.Program) bool { return p.Root != nil || p.Binary == name })
	return narrow(programs, func(p *grammar.Program) bool { return p.Name == name || p.Name == "" }), call
}

// isSwitchOfGo reports whether a word is a whole flag of go run that leaves the program's command line as it is.
func isSwitchOfGo(word string) bool {
	name, _, valued := strings.Cut(word, "=")
	return slices.Contains([]string{"-race", "-trimpath", "-v"}, word) || valued && slices.Contains([]string{"-mod", "-ldflags", "-gcflags", "-buildvcs"}, name)
}

// narrow returns the items that pass a test, or all of them if none does.
func narrow[T any](items []T, keep func(T) bool) []T {
	if len(items) < 2 {
		return items
	}
	if kept := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) }); len(kept) > 0 {
		return kept
	}
	return items
}

// refusal returns why each of the programs refuses a command line, or nil if one may accept it or it may be none.
// text is what the line stands in.
func (m *Module) refusal(programs []*grammar.Program, ref prose.Reference, text string) (found *grammar.Refusal) {
	var verdicts []grammar.Verdict
	for _, p := range programs {
		if p.Root == nil {
			return nil
		}
		verdicts = append(verdicts, p.Root.Parse(ref.Call))
	}
	// Of programs with one name, as a host and its plugins are, those that have the line's first command are meant.
	for _, v := range narrow(verdicts, func(v grammar.Verdict) bool { return len(v.Path) > 1 }) {
		if v.Refusal == nil || !holds(v, ref) {
			return nil
		}
		if _, unseen := slices.BinarySearch(m.Unseen, v.Refusal.Name); unseen && v.Refusal.Kind <= grammar.UnknownFlag {
			return nil
		}
		if v.Refusal.Kind == grammar.UnknownCommand && ref.Setting != prose.Run && prose.Aliases(text[:ref.Words[0].Offset], v.Refusal.Name) {
			return nil
		}
		if found == nil || v.Refusal.Word.Offset > found.Word.Offset {
			found = v.Refusal
		}
	}
	return found
}

// holds reports whether a refusal shows a fault in the text, given how sure it is that the words are a whole command line.
func holds(v grammar.Verdict, ref prose.Reference) bool {
	r := v.Refusal
	dashed := slices.ContainsFunc(ref.Words, func(w shell.Word) bool { return len(w.Text) > 1 && w.Text[0] == '-' })
	wordy := slices.ContainsFunc(ref.Words, func(w shell.Word) bool { return w.Offset <= r.Word.Offset && !w.Quoted && prose.Filler(w.Text) })
	// "app 1.2.3" and "app version 1.2.3" are what a program prints.
	version := strings.Contains(r.Word.Text, ".") && strings.ContainsAny(r.Word.Text, "0123456789") && len(v.Path) <= 2 && !dashed
	switch {
	case ref.Tested:
		return false
	case ref.Setting == prose.Run:
		return true
	case wordy || version && (r.Kind == grammar.UnknownCommand || v.Command().Name == "version"):
		return false
	case r.Kind == grammar.UnknownCommand:
		return ref.Setting > prose.Loose || dashed && !sentenceLike(ref)
	case r.Kind == grammar.UnknownFlag:
		// "app --json" in a sentence may stand for any command that has the flag.
		return !ref.Inline || len(v.Command().Commands) == 0 || !v.Command().MayHave(r.Name)
	case r.Kind < grammar.Surplus:
		return true
	}
	// The bare name of a group of commands is a way to list them.
	return ref.Setting == prose.Shown && (!v.Bare || len(v.Command().Commands) == 0)
}

func sentenceLike(ref prose.Reference) bool {
	return slices.ContainsFunc(ref.Words, func(w shell.Word) bool { return !w.Quoted && prose.Filler(w.Text) })
}
