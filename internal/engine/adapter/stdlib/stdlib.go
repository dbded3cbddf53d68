// Package stdlib models the parts of the standard library that programs build names, tables and schemas with.
package stdlib

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// Install adds the models to an evaluation.
func Install(env *adapter.Env) {
	env.External = external
	for path, funcs := range pure {
		env.Libraries[path] = reading{path, funcs}
	}
	env.Libraries["os"] = osPackage{env, disk{eval.Static(eval.Nil{})}}
	env.Libraries["os/signal"] = signalFuncs
	env.Libraries["context"] = contextFuncs
	env.Libraries["slices"] = slicesFuncs
	env.Libraries["maps"] = mapsFuncs
	env.Libraries["sort"] = sortFuncs
	env.Libraries["cmp"] = adapter.Funcs{"Or": firstNonZero}
	env.Libraries["reflect"] = reflectFuncs(env)
	env.Libraries["sync"] = syncFuncs()
	env.Libraries["encoding/json"] = jsonFuncs(env)
	for _, path := range []string{"text/template", "html/template"} {
		env.Libraries[path] = adapter.Funcs{"Template.Execute": render, "Template.ExecuteTemplate": render}
	}
	installFiles(env)
	installHeredoc(env)
}

// reading is a package whose functions, modelled or not, only read what they are given.
type reading struct {
	path  string
	funcs adapter.Funcs
}

// writers are the functions of those packages that write through their arguments all the same.
var writers = strings.Fields("fmt.Scan fmt.Scanf fmt.Scanln fmt.Sscan fmt.Sscanf fmt.Sscanln fmt.Fscan fmt.Fscanf fmt.Fscanln errors.As")

func (r reading) Func(name string) eval.Intrinsic {
	if f := r.funcs[name]; f != nil {
		return f
	}
	if slices.Contains(writers, r.path+"."+name) || library.Exits(r.path, name[strings.LastIndexByte(name, '.')+1:]) {
		return nil
	}
	return read
}

// read models a function that computes its results from its arguments.
func read(c *eval.Call) eval.Value {
	c.Expose(eval.Exposure{How: eval.Used}, c.Args...)
	forgetWriters(c)
	return c.Derived(c.Args...)
}

// render models the execution of a template. That shows its data, which is the last argument, and declares nothing on it.
func render(c *eval.Call) eval.Value {
	last := len(c.Args) - 1
	c.Escape(c.Args[:last]...)
	c.Expose(eval.Exposure{How: eval.Lent}, c.Args[last])
	return nil
}

func syncFuncs() adapter.Funcs {
	type once struct {
		cell *eval.Cell
		path string
	}
	done := map[once]*eval.Ptr{}
	first := func(c *eval.Call, ran *eval.Ptr, f func()) {
		c.Under(c.Truth(c.Load(ran)).Not(), func() {
			c.Store(ran, eval.Truth(true))
			f()
		})
	}
	// The function of OnceValue runs when the first caller needs it, and all get the same results.
	memoise := func(c *eval.Call) eval.Value {
		fn, result := c.Args[0], c.NewPtr(eval.Nil{})
		ran := c.NewPtr(eval.Truth(false))
		return &eval.Native{Holds: c.Args, Run: func(c *eval.Call) eval.Value {
			first(c, ran, func() { c.Store(result, c.Call(fn, c.Results)) })
			return c.Load(result)
		}}
	}
	funcs := adapter.Funcs{
		"Once.Do": eval.Split(func(c *eval.Call) eval.Value {
			ptr, ok := c.Args[0].(*eval.Ptr)
			if !ok || ptr.Foreign() { // it may be one that has run
				c.Under(c.Logic.Atom(logic.Lost), func() { c.Call(c.Args[1], 0) })
				return nil
			}
			key := once{ptr.Cell, strings.Join(ptr.Path, ".")}
			if done[key] == nil {
				done[key] = eval.Static(eval.Truth(false))
			}
			first(c, done[key], func() { c.Call(c.Args[1], 0) })
			return nil
		}, 0),
		"OnceFunc": memoise, "OnceValue": memoise, "OnceValues": memoise,
		"WaitGroup.Go": func(c *eval.Call) eval.Value { return c.Call(c.Args[1], 0) },
	}
	for _, name := range []string{"Mutex.Lock", "Mutex.Unlock", "RWMutex.Lock", "RWMutex.Unlock", "RWMutex.RLock", "RWMutex.RUnlock"} {
		funcs[name] = adapter.Returns(nil)
	}
	return funcs
}

func jsonFuncs(env *adapter.Env) adapter.Funcs {
	marshal := func(c *eval.Call) eval.Value {
		if arguments, ok := eval.Unbox(c.Args[0]).(adapter.Decoder); ok {
			return eval.Tuple{arguments.(eval.Value), eval.Nil{}}
		}
		read(c)
		if n := env.JSON(c.Args[0]); n.Kind != jsonv.Unknown {
			return eval.Tuple{&adapter.Doc{Node: n}, eval.Nil{}}
		}
		return nil
	}
	funcs := adapter.Funcs{
		"Marshal": eval.Split(marshal, 0), "MarshalIndent": eval.Split(marshal, 0),
		"Encoder.Encode": read,
	}
	addDecoders(funcs, "", env, 0)
	return funcs
}
