package flags

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// typeWords are the words that name types in the libraries' functions, such as StringSliceVarP and GetStringSlice.
var typeWords = strings.Fields(`Bool BoolFunc BoolSlice BytesBase64 BytesHex Count Duration DurationSlice
	Float32 Float32Slice Float64 Float64Slice Func Int Int8 Int16 Int32 Int32Slice Int64 Int64Slice IntSlice
	IP IPMask IPNet IPNetSlice IPSlice String StringArray StringSlice StringToInt StringToInt64 StringToString
	Text Time Uint Uint8 Uint16 Uint32 Uint64 UintSlice`)

// typeName is what the Type method of a flag's value says, or "" where that depends on the value.
func typeName(word string) string {
	switch word {
	case "", "Text":
		return ""
	case "BoolFunc":
		return "boolfunc"
	}
	if rest, ok := strings.CutPrefix(word, "IP"); ok {
		return "ip" + rest
	}
	return strings.ToLower(word[:1]) + word[1:]
}

// target is a variable that a flag sets.
type target struct {
	cell *eval.Cell
	path string
}

// form is the shape of the arguments of a function that defines a flag.
type form struct {
	word                  string // empty for Var, which takes a Value
	variable, short, gets bool   // it takes a target, takes a shorthand, returns the flag
}

func parseForm(name string, pflag bool) (form, bool) {
	for _, suffix := range []string{"", "P", "Var", "VarP", "VarPF"} {
		word, ok := strings.CutSuffix(name, suffix)
		f := form{word, strings.HasPrefix(suffix, "Var"), strings.Contains(suffix, "P"), suffix == "VarPF"}
		if ok && (slices.Contains(typeWords, word) || word == "" && f.variable) && (pflag || !f.short) {
			return f, true
		}
	}
	return form{}, false
}

func definer(name string, pflag bool) method {
	f, ok := parseForm(name, pflag)
	if !ok {
		return nil
	}
	first := 0
	if f.variable {
		first = 1
	}
	split := []int{first}
	if f.short {
		split = append(split, first+1)
	}
	return func(s *Set, c *eval.Call) eval.Value {
		return eval.Split(func(c *eval.Call) eval.Value { return s.define(f, c.Args, first) }, split...)(c)
	}
}

// define adds the flag that args describe; its name is at index first.
func (s *Set) define(f form, args []eval.Value, first int) eval.Value {
	l := s.lib
	flag := &model.Flag{Name: l.Name(args[first]), Short: l.Name(eval.Nil{}), Type: typeName(f.word)}
	rest := args[first+1:]
	if f.short {
		flag.Short, rest = l.Name(rest[0]), rest[1:]
	}
	flag.Usage = l.Name(rest[len(rest)-1])
	var value eval.Value
	switch {
	case f.word == "":
		value = args[0]
		l.describeValue(flag, value)
		l.Escape(value)
	case strings.HasSuffix(f.word, "Func"):
		flag.Usage = l.Name(rest[0])
		l.Escape(rest[1])
	case f.word != "Count":
		flag.Default = l.FlagDefault(rest[0], flag.Type)
	}
	if f.variable {
		flag.Target = l.targetOf(args[0])
		if f.word != "" {
			l.Bind(args[0])
		}
	} else if !l.Trace.Discarded {
		flag.Target = l.targetOf(l.NewPtr(eval.Nil{}))
	}
	s.add(flag, nil)
	if value != nil || f.gets {
		if object := l.object(flag, value); f.gets {
			return object
		}
	}
	return &eval.Unknown{NonZero: true}
}

func (l *Library) targetOf(v eval.Value) int {
	ptr, ok := eval.Unbox(v).(*eval.Ptr)
	if !ok {
		return model.UnknownTarget
	}
	key := target{ptr.Cell, strings.Join(ptr.Path, ".")}
	if l.targets[key] == 0 {
		l.targets[key] = len(l.targets) + 1
	}
	return l.targets[key]
}

// describeValue asks a flag's own Value for its type and its default.
func (l *Library) describeValue(flag *model.Flag, value eval.Value) {
	if builtin, ok := value.(*builtinValue); ok {
		flag.Type, flag.Default = builtin.flag.Type, builtin.flag.Default
		return
	}
	ask := func(method string) model.Name { return l.Name(l.Call(l.Method(value, method), 1)) }
	flag.Default = new(jsonv.Node)
	if text := ask("String"); text.Is("") {
		flag.Default = nil
	} else if text.Known {
		flag.Default = jsonv.NewString(text.Text)
	}
	if l.dialect != &standard {
		flag.Type = ask("Type").Text
	}
}

// builtinValue is the Value of a flag of one of the libraries' own types.
type builtinValue struct {
	eval.Host
	flag *model.Flag
}

// Method implements eval.Invoker.
func (v *builtinValue) Method(name string) eval.Value {
	if name == "Type" && v.flag.Type != "" {
		return &eval.Native{Run: adapter.Returns(eval.String(v.flag.Type))}
	}
	return &eval.Native{Run: (*eval.Call).Free}
}

// flagTag is the identity of a *Flag.
type flagTag struct {
	adapter.Inert
	*model.Flag
}

func nameValue(name model.Name) eval.Value {
	if !name.Known {
		return eval.Lost()
	}
	return &eval.Const{Text: name.Text, At: name.At}
}

// object returns a flag as the program sees it. value is its Value, if that is the program's own.
func (l *Library) object(flag *model.Flag, value eval.Value) *eval.Ptr {
	if l.objects[flag] != nil {
		return l.objects[flag]
	}
	if value == nil {
		value = &builtinValue{flag: flag}
	}
	ptr := eval.Permanent(&eval.Struct{
		Type: l.flagType, Rest: eval.Lost(), Tag: flagTag{Flag: flag},
		Fields: []eval.Field{
			{Name: "Name", Value: nameValue(flag.Name)}, {Name: "Shorthand", Value: nameValue(flag.Short)},
			{Name: "Usage", Value: nameValue(flag.Usage)}, {Name: "Value", Value: value}, {Name: "Changed", Value: eval.Free()},
			{Name: "Deprecated", Value: eval.String("")}, {Name: "Annotations", Value: eval.Nil{}},
		},
	})
	l.objects[flag] = ptr
	return ptr
}

// Field is a field of a flag that is empty until a marker writes to it.
type Field string

// The fields that markers write to.
const (
	Annotations Field = "Annotations"
	Deprecated  Field = "Deprecated"
)

// Fill stores something that is not known in a field of the flags found.
func (s *Set) Fill(found []model.Entry, field Field) {
	for _, entry := range found {
		s.lib.StoreField(s.lib.object(entry.Flag, nil), []string{string(field)}, &eval.Unknown{Lost: true, NonZero: true}, ir.Loc{})
	}
}

// flagsOf calls f with the flag that the pointer v describes, as the program has left its fields.
func (l *Library) flagsOf(v eval.Value, f func(*model.Flag) eval.Value) eval.Value {
	return l.Machine.Each(l.Load(v), func(v eval.Value) eval.Value {
		name, short := l.Name(l.Field(v, "Name", nil)), l.Name(l.Field(v, "Shorthand", nil))
		flag := new(model.Flag)
		if s, ok := v.(*eval.Struct); ok && s.Tag != nil {
			known := s.Tag.(flagTag).Flag
			if name.Is(known.Name.Text) && short.Is(known.Short.Text) {
				return f(known)
			}
			*flag = *known
		} else {
			flag.Usage, flag.Target = l.Name(l.Field(v, "Usage", nil)), model.UnknownTarget
			l.describeValue(flag, l.Field(v, "Value", nil))
		}
		flag.Name, flag.Short = name, short
		return f(flag)
	})
}

func (s *Set) addObject(v eval.Value, standard bool) eval.Value {
	here := s.lib.Here()
	return s.lib.flagsOf(v, func(flag *model.Flag) eval.Value {
		if standard {
			s.add(fromStandard(flag), &here)
		} else {
			s.add(flag, nil)
		}
		return nil
	})
}

// Describe copies into the model what the program has stored in the fields of the set's flags.
// A new shorthand counts only if the set is yet to be merged into the one that parses.
func (s *Set) Describe(merged bool) {
	l := s.lib
	for i, entry := range s.Entries {
		ptr := l.objects[entry.Flag]
		if ptr == nil {
			continue
		}
		object, ok := l.Load(ptr).(*eval.Struct)
		if !ok {
			continue
		}
		if usage := l.Name(l.Field(object, "Usage", nil)); !usage.Is(entry.Usage.Text) {
			entry.Usage = usage
		}
		if short := l.Name(l.Field(object, "Shorthand", nil)); merged && !short.Is(entry.Short.Text) {
			changed := *entry.Flag
			changed.Short = short
			s.Entries[i].Flag, l.objects[&changed] = &changed, ptr
		}
	}
}
