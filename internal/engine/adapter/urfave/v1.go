package urfave

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter/literal"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// This file holds what only v1 does. In all else it is as v2, which grew out of it.

// parts returns the items of a string that lists several, as "verbose, v" does.
func (l *Library) parts(list eval.Value) []eval.Value {
	text, known := eval.Text(list)
	if !known || !strings.Contains(text.Text, ",") && strings.Trim(text.Text, " ") == text.Text {
		return []eval.Value{list}
	}
	var parts []eval.Value
	for part := range strings.SplitSeq(text.Text, ",") {
		parts = append(parts, &eval.Const{Text: strings.Trim(part, " "), At: text.At})
	}
	return parts
}

// spellingsV1 returns those in the Name of a flag, the first long one first, and whether they are known.
func (l *Library) spellingsV1(name eval.Value) (names []eval.Value, complete bool) {
	names = l.parts(name)
	if i := slices.IndexFunc(names, func(v eval.Value) bool { return len(l.Name(v).Text) > 1 }); i > 0 {
		names[0], names[i] = names[i], names[0]
	}
	return names, l.Name(name).Known
}

func (l *Library) environmentV1(flag *eval.Struct) (variables []model.Name) {
	for _, part := range l.parts(l.Field(flag, "EnvVar", nil)) {
		if name := l.Name(part); !name.Is("") {
			variables = append(variables, name)
		}
	}
	return variables
}

// searched returns the commands in whose flags a getter looks. Only those called Global look above n, and then not in n.
func (n *node) searched(via string) (all []*node) {
	global := strings.HasPrefix(via, "Global")
	switch {
	case !n.lib.v1:
	case !global:
		return []*node{n}
	case via == "GlobalSet":
		return []*node{n.root()}
	case n.parent != nil:
		n = n.parent
	}
	for ; n != nil; n = n.parent {
		all = append(all, n)
	}
	return all
}

// pair excuses a read that goes with another of the same flag, as in c.Bool("quiet") || c.GlobalBool("quiet").
// That is how a program finds a flag at whichever level it is typed, so one of the two may miss.
func (n *node) pair(read *model.FlagRead) {
	l := n.lib
	if !l.v1 {
		return
	}
	finds := func(r *model.FlagRead) bool { return len(l.Model.Find(r.Views, r.Key, r.At.When)) > 0 }
	for _, other := range n.reads[read.Key] {
		if other.Name.At.Decl == read.Name.At.Decl && strings.HasPrefix(other.Via, "Global") != strings.HasPrefix(read.Via, "Global") && finds(other) != finds(read) {
			other.Probed, read.Probed = other.Probed || finds(read), read.Probed || finds(other)
		}
	}
	if n.reads == nil {
		n.reads = map[string][]*model.FlagRead{}
	}
	n.reads[read.Key] = append(n.reads[read.Key], read)
}

// parentContext models Context.Parent.
func (l *Library) parentContext(c *eval.Call) eval.Value {
	switch n := l.nodeOf(c.Args[0]); {
	case n != nil && n.parent != nil:
		return n.parent.context()
	case n != nil && n.Executed:
		return eval.Nil{}
	}
	return c.Lost()
}

// contextV1 returns the fields App and Command of a context. Below the root, the App may be one that the library has made up.
func (n *node) contextV1() (app, command eval.Value) {
	app, command = &eval.Unknown{NonZero: true}, eval.Lost()
	if n.parent == nil && n.Executed {
		app = n.Source.Pointer()
	} else if n.parent != nil && n.Source.Field("Subcommands") == (eval.Nil{}) {
		command = n.Source.Value
	}
	return app, command
}

// automaticV1 reports whether the library surely adds its help flag and its version flag to the command's own.
func (n *node) automaticV1(versioned bool) (helps, versions bool) {
	l, leaf := n.lib, n.parent != nil
	helps = l.Variable(l.Path+".HelpFlag") == ownFlag{} && l.off(n.Source.Field("HideHelp"))
	open := n.Source.Children(func(child *literal.Command) { leaf, helps = false, helps && !l.mayBeHelp(child) })
	// An App adds neither if it has an equal flag.
	mayHave := func(name, usage string) bool {
		return slices.ContainsFunc(n.set.Named(name), func(entry model.Entry) bool { return !entry.Usage.Known || entry.Usage.Is(usage) })
	}
	return helps && !open && (leaf || !mayHave("help", "show help")), versioned && !mayHave("version", "print the version")
}

// defaultVersion returns the Version that NewApp sets.
func (l *Library) defaultVersion() string {
	if l.v1 && (l.before("v1.22.3") || l.Program.Versions[library.MinioCLI] != "") {
		return "0.0.0"
	}
	return ""
}
