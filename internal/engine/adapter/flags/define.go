package flags

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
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
	flag := model.NewFlag(l.Name(args[first]), typeName(f.word))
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
	watched := flag
	if f.word == "" || f.word == "Text" || strings.HasSuffix(f.word, "Func") {
		watched = nil
	}
	var variable eval.Value
	switch {
	case !f.variable:
		if variable = l.NewVariable(watched); !l.Trace.Discarded {
			flag.Target = l.targetOf(l.NewPtr(eval.Nil{}))
		}
	case watched != nil:
		l.BindFlag(flag, args[0])
	case f.word != "":
		l.Bind(args[0])
	}
	if f.variable {
		flag.Target = l.targetOf(args[0])
	}
	if s.add(flag, nil); f.variable && f.word != "" {
		s.overwrite()
	}
	if value != nil || f.gets {
		if object := l.object(flag, value); f.gets {
			return object
		}
	}
	return variable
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

// describeValue asks a flag's own Value for its type, its default and the words that it takes.
func (l *Library) describeValue(flag *model.Flag, value eval.Value) {
	if builtin, ok := value.(*builtinValue); ok {
		flag.Type, flag.Default, flag.Choices = builtin.flag.Type, builtin.flag.Default, builtin.flag.Choices
		if l.dialect == &standard && flag.Type == "bool" { // there it is the Value that says that it needs no word
			flag.Implied.Text = "true"
		}
		return
	}
	ask := func(method string) model.Name { return l.Name(l.Call(l.Method(value, method), 1)) }
	flag.Default, flag.OwnValue = new(jsonv.Node), true
	if text := ask("String"); text.Is("") {
		flag.Default = nil
	} else if text.Known {
		flag.Default = jsonv.NewString(text.Text)
	}
	if l.dialect != &standard {
		flag.Type = ask("Type").Text
	} else if isBool := l.Method(value, "IsBoolFlag"); l.hasCode(isBool) && l.On(l.Call(isBool, 1)) == model.Yes {
		flag.Implied.Text = "true"
	}
	flag.Choices = l.Choices(l.Method(value, "Set"), model.Repeats(flag.Type))
}

func (l *Library) hasCode(fn eval.Value) bool {
	sig, _ := l.Signature(fn)
	return sig != nil
}
