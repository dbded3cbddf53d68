package stdlib

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
)

// This file follows the text of embedded files on its way to a decoder. An embed.FS is a struct with a field for each file.

// installFiles adds the packages that read and decode files.
func installFiles(env *adapter.Env) {
	env.Libraries["embed"] = adapter.Funcs{"FS.ReadFile": onFile(readFile), "FS.ReadDir": onFile(readDir), "FS.Open": onFile(openFile)}
	env.Libraries["io/fs"] = fsFuncs
	env.Libraries["io"] = adapter.Funcs{"ReadAll": readAll}
	for path, style := range library.YAML {
		// A symbol's path ends at the first dot of its last element, so the v3 of gopkg.in/yaml.v3 goes with the name.
		path, prefix := ir.SplitSymbol(path + ".")
		funcs, _ := env.Libraries[path].(adapter.Funcs)
		if funcs == nil {
			funcs = adapter.Funcs{}
		}
		addDecoders(funcs, prefix, env, style)
		env.Libraries[path] = funcs
	}
}

var fsFuncs = adapter.Funcs{"ReadFile": onFile(readFile), "ReadDir": onFile(readDir), "Glob": onFile(glob), "WalkDir": onFile(walkDir), "Sub": onFile(sub)}

// addDecoders adds the functions that decode JSON, or YAML of a style.
func addDecoders(funcs adapter.Funcs, prefix string, env *adapter.Env, style library.YAMLStyle) {
	unmarshal := eval.Split(func(c *eval.Call) eval.Value {
		if err := env.UnmarshalAs(style, c.Args[0], c.Args[1]); err != nil {
			return err
		}
		return c.Derived(c.Args[0])
	}, 1)
	funcs[prefix+"Unmarshal"], funcs[prefix+"UnmarshalStrict"] = unmarshal, unmarshal
	funcs[prefix+"NewDecoder"] = func(c *eval.Call) eval.Value {
		if r, ok := eval.Unbox(c.Args[0]).(*reader); ok {
			return r
		}
		c.Escape(c.Args...)
		return nil
	}
	funcs[prefix+"Decoder.Decode"] = func(c *eval.Call) eval.Value {
		r, ok := c.Args[0].(*reader)
		if !ok {
			c.Escape(c.Args...)
			return nil
		}
		c.Args = []eval.Value{r.take(c.Machine), c.Args[1]}
		return unmarshal(c)
	}
	for _, strictness := range [...]string{"Decoder.KnownFields", "Decoder.SetStrict", "Decoder.DisallowUnknownFields"} {
		funcs[prefix+strictness] = adapter.Returns(nil)
	}
}

// reader is an io.Reader of known text.
type reader struct {
	eval.Host
	machine *eval.Machine
	rest    *eval.Ptr
}

func newReader(c *eval.Call, text eval.Value) *reader {
	return &reader{machine: c.Machine, rest: c.NewPtr(text)}
}

// take returns the text, the first time.
func (r *reader) take(m *eval.Machine) eval.Value {
	text := m.Load(r.rest)
	m.Store(r.rest, eval.Lost())
	return text
}

// Expose implements eval.Exposer.
func (r *reader) Expose(how eval.Exposure) {
	if how.How == eval.Escaped {
		r.take(r.machine)
	}
}

// Method implements eval.Invoker.
func (*reader) Method(name string) eval.Value {
	if name == "Close" {
		return &eval.Native{Run: (*eval.Call).Lost}
	}
	return nil
}

// readerOf models a function that makes a reader of a string or of bytes.
func readerOf(c *eval.Call) eval.Value {
	if text, ok := eval.Text(c.Args[0]); ok && text.Form == ir.Raw {
		return newReader(c, text)
	}
	return read(c)
}

func readAll(c *eval.Call) eval.Value {
	if r, ok := eval.Unbox(c.Args[0]).(*reader); ok {
		return eval.Tuple{r.take(c.Machine), eval.Nil{}}
	}
	c.Escape(c.Args...)
	return nil
}

// onFile models a function that takes a file system and a name in it. For f to give nil means that its results are not known.
func onFile(f func(c *eval.Call, files *eval.Struct, name *eval.Const) eval.Value) eval.Intrinsic {
	return eval.Split(func(c *eval.Call) eval.Value {
		files, ok := eval.Unbox(c.Args[0]).(*eval.Struct)
		if name, known := eval.Text(c.Args[1]); ok && known && files.Type.Name == "embed.FS" && len(files.Fields) > 0 {
			if result := f(c, files, name); result != nil {
				return result
			}
		}
		c.Escape(c.Args...)
		return nil
	}, 0, 1)
}

func readFile(_ *eval.Call, files *eval.Struct, name *eval.Const) eval.Value {
	if file := files.Field(name.Text); file != nil {
		return eval.Tuple{file.Value, eval.Nil{}}
	}
	return nil
}

func openFile(c *eval.Call, files *eval.Struct, name *eval.Const) eval.Value {
	if file := files.Field(name.Text); file != nil {
		return eval.Tuple{newReader(c, file.Value), eval.Nil{}}
	}
	return nil
}

// dirEntry is an fs.DirEntry.
type dirEntry struct {
	eval.Host
	name  *eval.Const
	isDir bool
}

// Method implements eval.Invoker.
func (e *dirEntry) Method(name string) eval.Value {
	return &eval.Native{Run: adapter.Returns(map[string]eval.Value{"Name": e.name, "IsDir": eval.Truth(e.isDir)}[name])}
}

// Equal implements eval.Comparer.
func (e *dirEntry) Equal(other eval.Value, _ bool) logic.Guard { return logic.Of(other == e) }

// entries lists a folder, by name.
func entries(files *eval.Struct, dir *eval.Const) (list []*dirEntry) {
	for _, file := range files.Fields {
		if rest, ok := strings.CutPrefix(file.Name, dir.Text+"/"); ok || dir.Text == "." {
			name, _, isDir := strings.Cut(rest, "/")
			list = append(list, &dirEntry{name: dir.Derive(name), isDir: isDir})
		}
	}
	slices.SortFunc(list, func(a, b *dirEntry) int { return strings.Compare(a.name.Text, b.name.Text) })
	return slices.CompactFunc(list, func(a, b *dirEntry) bool { return a.name.Text == b.name.Text })
}

func readDir(c *eval.Call, files *eval.Struct, dir *eval.Const) eval.Value {
	var values []eval.Value
	for _, entry := range entries(files, dir) {
		values = append(values, entry)
	}
	if len(values) == 0 {
		return nil
	}
	return eval.Tuple{c.NewSlice(values...), eval.Nil{}}
}

// walk calls visit for a folder's entries and all below them, in the order of fs.WalkDir.
func walk(files *eval.Struct, dir *eval.Const, visit func(name *eval.Const, entry *dirEntry)) {
	for _, entry := range entries(files, dir) {
		name := dir.Derive(path.Join(dir.Text, entry.name.Text))
		if visit(name, entry); entry.isDir {
			walk(files, name, visit)
		}
	}
}

func glob(c *eval.Call, files *eval.Struct, pattern *eval.Const) eval.Value {
	var names []eval.Value
	walk(files, pattern.Derive("."), func(name *eval.Const, _ *dirEntry) {
		if matches, _ := path.Match(pattern.Text, name.Text); matches { // a bad pattern matches nothing
			names = append(names, name)
		}
	})
	return eval.Tuple{c.NewSlice(names...), eval.Nil{}}
}

func walkDir(c *eval.Call, files *eval.Struct, root *eval.Const) eval.Value {
	if len(entries(files, root)) == 0 {
		return nil
	}
	goesOn := logic.True
	visit := func(name *eval.Const, entry *dirEntry) {
		c.Under(goesOn, func() {
			// An error may only skip a part, so whether the rest is visited is then not known.
			if stops, decided := c.Decide(c.Succeeded(c.Call(c.Args[2], 1, name, entry, eval.Nil{})).Not()); (stops || !decided) && goesOn == logic.True {
				goesOn = c.Logic.Atom(logic.Lost)
			}
		})
	}
	visit(root, &dirEntry{name: root.Derive(path.Base(root.Text)), isDir: true})
	walk(files, root, visit)
	return c.If(goesOn, eval.Nil{}, eval.Lost())
}

func sub(_ *eval.Call, files *eval.Struct, dir *eval.Const) eval.Value {
	below := &eval.Struct{Type: files.Type}
	for _, file := range files.Fields {
		if name, ok := strings.CutPrefix(file.Name, dir.Text+"/"); ok || dir.Text == "." {
			below.Fields = append(below.Fields, eval.Field{Name: name, Value: file.Value})
		}
	}
	return eval.Tuple{&eval.Box{Type: files.Type, Value: below}, eval.Nil{}}
}

// joinPath models path.Join.
func joinPath(c *eval.Call) eval.Value {
	if parts, known := constants(c, c.Args[0]); known && len(parts) > 0 {
		return c.Blame(parts...).Derive(path.Join(textsOf(parts)...))
	}
	return read(c)
}

// disk remembers the last known text that the program has written to a file. That is how a
// program hands out its embedded defaults for users to edit, before it reads them back.
type disk struct{ last *eval.Ptr }

func (d disk) writeFile(c *eval.Call) eval.Value {
	if text, ok := eval.Text(c.Args[1]); ok && text.Form == ir.Raw {
		c.Store(d.last, &eval.Struct{Type: ir.Basic(reflect.Struct), Fields: []eval.Field{{Name: "name", Value: c.Args[0]}, {Name: "text", Value: text}}})
	}
	return nil
}

func (d disk) readFile(c *eval.Call) eval.Value {
	other := eval.Free()
	return eval.Tuple{c.Each(c.Load(d.last), func(written eval.Value) eval.Value {
		if _, ok := written.(*eval.Struct); !ok {
			return other
		}
		same := c.Logic.And(c.Equal(c.Field(written, "name", nil), c.Args[0]), c.Logic.Atom(logic.Lost)) // anyone may have changed it since
		return c.If(same, c.Field(written, "text", nil), other)
	}), eval.Free()}
}
