package urfave

import (
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// getters holds the methods that take the name of a flag, with the type that each reads, or "" for any.
var getters = func() map[string]string {
	all := map[string]string{
		"IsSet": "", "Set": "", "Count": "", "Value": "", "Generic": "", "Text": "", "Path": "",
		"Bool": "bool", "BoolT": "bool", "Duration": "duration", "Timestamp": "time", "StringMap": "stringToString",
		"Float": "float64", "FloatSlice": "float64Slice",
	}
	for word := range strings.FieldsSeq("String Int Int8 Int16 Int32 Int64 Uint Uint8 Uint16 Uint32 Uint64 Float32 Float64") {
		all[word], all[word+"Slice"] = strings.ToLower(word), strings.ToLower(word)+"Slice"
	}
	return all
}()

// gettersByType returns the getter to suggest for each type. Float64 is in both major versions, and Float is not.
var gettersByType = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for name, flagType := range getters {
		if flagType != "" && name != "BoolT" && name != "Float" && name != "FloatSlice" {
			all[flagType] = name
		}
	}
	return all
})

// read models a method that looks a flag up in the command n and its ancestors. n is nil when it is not known.
func (l *Library) read(c *eval.Call, n *node, via string, name eval.Value) eval.Value {
	if l.takeName(name); n == nil {
		return c.Free()
	}
	return c.Each(name, func(name eval.Value) eval.Value {
		read := l.newRead(n, via, l.Name(name))
		if !read.Name.Known {
			return c.Lost()
		}
		if !read.Name.Given() { // a helper's way to say that there is no such flag
			return c.Free()
		}
		// Code that goes through the names of some flags asks about each, and expects none.
		if text, _ := eval.Text(name); !l.listed[text] {
			l.Model.FlagReads = append(l.Model.FlagReads, read)
			n.pair(read)
		}
		switch strings.TrimPrefix(via, "Global") {
		case "IsSet":
			views, closure := l.Model.ResolveName(read.Scope, read.Key, "")
			exists := logic.Of(slices.Contains(l.dialect.Automatic, read.Key))
			for _, entry := range l.Model.Find(views, read.Key, l.Guard) {
				exists = l.Logic.Or(exists, entry.When)
			}
			if holds, _ := l.Decide(exists); !holds && closure != model.Closed {
				exists = l.Logic.Or(exists, l.Logic.Atom(logic.Lost))
			}
			return eval.Bool(l.Logic.And(exists, l.Logic.Atom(logic.Free)))
		case "Value", "Generic", "Set":
			return &result{read: read, isNil: l.Logic.Atom(logic.Free), logic: l.Logic}
		}
		return c.Free()
	})
}

func (l *Library) newRead(n *node, via string, name model.Name) *model.FlagRead {
	getter := strings.TrimPrefix(via, "Global")
	read := &model.FlagRead{
		Name: name, Key: name.Text, Scope: l.scope(n, via), Dialect: l.dialect, Proof: l.Guard, Given: l.Guard,
		Via: via, Wants: getters[getter], Shared: n.borrows(name.At.Decl),
		Effect: via + " always returns the zero value", Mistyped: via + " always returns the zero value",
	}
	// A getter never fails, so no condition on the way is a test of whether the flag is there.
	// But one may be what picks a name out of other commands' flags.
	if l.defined[name.At] {
		read.Given = l.Given
	}
	switch getter {
	case "IsSet":
		read.Effect = via + " is always false"
	case "Set":
		read.Effect = via + " returns an error and does nothing"
	}
	// v2 prints a single value and parses the text, so only what can never parse is wrong.
	numbers := []string{"int", "int64", "uint", "uint64", "float64"}
	switch {
	case l.v2 && getter == "String":
		read.Wants = ""
	case l.v2 && getter == "Duration":
		read.Converts = []string{"string"}
	case l.v2 && (read.Wants == "bool" || slices.Contains(numbers, read.Wants)):
		read.Converts = slices.Concat(numbers, []string{"string"})
	case !l.v2 && l.before("v3.3.2"): // Int and Uint were 64 bits wide
		read.Converts = []string{strings.Replace(read.Wants, "int", "int64", 1)}
	}
	return read
}

// scope is all that a lookup can find: the flags of n and its ancestors, whether or not they pass them down.
func (l *Library) scope(n *node, via string) model.Scope {
	others := &model.FlagSet{Dialect: l.dialect}
	if !n.root().Executed {
		others.Open.Add(model.Opening{})
	}
	for _, variable := range [...]string{".HelpFlag", ".VersionFlag"} {
		if !l.flagsOf(l.Variable(l.Path+variable), func(f *flag) { l.AddFlag(others, f.Flag) }) {
			others.Open.Add(model.Opening{})
		}
	}
	scope := model.Scope{At: l.Now()}
	for _, above := range n.searched(via) {
		scope.Views = append(scope.Views, model.View{Set: above.set, At: scope.At})
	}
	scope.InheritedFirst = !l.v2 && !l.before("v3.17.0")
	scope.Views = append(scope.Views, model.View{Set: others, At: scope.At})
	return scope
}

// borrows reports whether d is a helper from a package that other programs, with other flags, may use too.
func (n *node) borrows(d *ir.Decl) bool {
	if d == nil || d.Kind != ir.FuncDecl || d.Pkg == n.lib.Program.Pkg && n.lib.Program.Main {
		return false
	}
	if fn, ok := n.Hook.(*eval.Func); ok && fn.Sym == d.Sym || eval.Code(n.Hook).Decl == d {
		return false
	}
	return n.At.Decl != nil && n.At.Decl.Pkg != d.Pkg
}

// result is what a read returns, where comparing it with nil tells whether the flag is there.
type result struct {
	eval.Host
	read  *model.FlagRead
	isNil logic.Guard
	logic *logic.Table
}

// Equal implements eval.Comparer.
func (r *result) Equal(other eval.Value, probe bool) logic.Guard {
	if other != (eval.Nil{}) {
		return r.logic.Atom(logic.Lost)
	}
	r.read.Probed = r.read.Probed || probe || r.read.Via != "Set"
	return r.isNil
}
