package kingpin

import (
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

var clauseType = adapter.StructType(library.Kingpin, "FlagClause")

// clause is the tag of a FlagClause or an ArgClause.
type clause struct {
	adapter.Inert
	*model.Flag
	owner    *command
	ptr      *eval.Ptr
	born     logic.Guard
	defaults []model.Name

	isArg, typed       bool
	repeats, negatable bool
	ownEnv             bool // DefaultEnvars leaves it alone
	acts               bool // passing it may do more than set its variable
}

func (c *command) addClause(name, help model.Name, isArg bool) *clause {
	l := c.lib
	f := &clause{Flag: model.NewFlag(name, ""), owner: c, born: l.Guard, isArg: isArg}
	f.Usage, f.Target = help, model.UnknownTarget
	f.ptr = eval.Permanent(&eval.Struct{Type: clauseType, Rest: eval.Lost(), Tag: f})
	if l.Declared(); isArg {
		c.args = append(c.args, f)
		c.describe()
	} else {
		c.flags = append(c.flags, f)
		l.AddFlag(c.Persistent, f.Flag)
	}
	return f
}

// Expose implements eval.Tag. A clause that has no type yet is handed to other code for that to complete it.
func (f *clause) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if f.acts = f.acts || how.How != eval.Used; how.How == eval.Escaped && !f.typed && !f.Builtin {
		f.defaults, f.Default, f.Implied, f.Hidden, f.repeats = []model.Name{{}}, new(jsonv.Node), model.Name{}, model.Unsure, true
		if f.owner.describe(); !f.isArg {
			f.Short = model.Name{}
		}
	}
}

// call models a method. Most of them return their receiver.
func (f *clause) call(call *eval.Call, method string, args []eval.Value) (result eval.Value) {
	l := f.owner.lib
	surely := l.Sets(f.born)
	switch result = call.Args[0]; method {
	case "Short":
		f.Short = surely.To(l.Letter(args[0]))
	case "Help":
		f.Usage = surely.To(l.Name(args[0]))
	case "Hidden":
		f.Hidden = surely.On()
	case "Required":
		f.Required = f.Required || bool(surely)
	case "Envar", "OverrideDefaultFromEnvar":
		if name := surely.To(l.Name(args[0])); !name.Is("") {
			f.Env, f.ownEnv = []model.Name{name}, true
		}
	case "NoEnvar":
		f.Env, f.ownEnv = nil, true
	case "Default":
		if f.defaults = l.AllNames(args[0]); !surely {
			f.defaults = []model.Name{{}}
		}
	case "Action", "PreAction":
		f.acts = true
		f.owner.addAction(args[0])
	case "IsSetByUser":
		f.acts = true
		l.Bind(args[0])
	case "PlaceHolder", "HintAction", "HintOptions", "Validator":
		f.acts = f.acts || method == "Validator"
		l.Callback(args...)
	case "Model", "HasEnvarValue", "GetEnvarValue", "GetSplitEnvarValue":
		return nil
	default:
		result = f.setType(call, method, args)
	}
	if len(f.defaults) > 0 {
		f.Default = adapter.TextDefault(f.Type, f.defaults...)
	}
	if f.isArg {
		f.Implied = model.NoText
		f.owner.describe()
	}
	return result
}

// setType models the method that ends a chain, and says which values the clause takes.
func (f *clause) setType(call *eval.Call, method string, args []eval.Value) eval.Value {
	l := f.owner.lib
	word, binds := strings.CutSuffix(method, "Var")
	flagType := typeOf(word)
	switch {
	case method == "SetValue":
		flags.DescribeValue(l.Env, f.Flag, args[0])
		isCumulative := l.Method(args[0], "IsCumulative")
		sig, _ := l.Signature(isCumulative)
		_, known := args[0].(*eval.Box)
		f.negatable, f.repeats = f.Implied.Is("true"), !known || sig != nil && l.On(l.Call(isCumulative, 1)) != model.No
	case flagType == "":
		l.Escape(args...)
		f.Implied, f.repeats = model.Name{}, true
	default:
		if f.acts = f.acts || f.typed || flagType == "file"; binds {
			l.BindFlag(f.Flag, args[0])
		}
		if strings.HasPrefix(word, "Enum") {
			l.SetChoices(f.Flag, args[len(args)-1])
		}
		f.Implied = model.NewFlag(f.Name, flagType).Implied // a list of bools is no switch
		f.negatable, f.repeats = word == "Bool", model.Repeats(flagType)
	}
	if f.typed && f.Type != flagType { // it has another on other paths
		flagType, f.Choices = "", nil
	}
	if f.Type, f.typed = flagType, true; call.Results == 1 && flagType != "" {
		return l.NewVariable(f.Flag)
	}
	return nil
}

// types names, as pflag would, the types whose names are not just the method's in lower case.
var types = map[string]string{
	"Enum": "string", "ExistingFile": "string", "ExistingDir": "string", "ExistingFileOrDir": "string", "ExistingFilesOrDirs": "stringSlice",
	"UnNegatableBool": "bool", "Counter": "count", "Float": "float64", "StringMap": "stringToString",
	"HexBytes": "bytesHex", "ResolvedIP": "ip", "OpenFile": "file",
}

const plainTypes = " Bool String Int Int8 Int16 Int32 Int64 Uint Uint8 Uint16 Uint32 Uint64 Float32 Float64 Duration Bytes IP TCP URL File Regexp "

// typeOf returns the type that a method such as Int, Ints or Int8List gives, or "" for any other.
func typeOf(word string) string {
	if types[word] != "" {
		return types[word]
	}
	if strings.Contains(plainTypes, " "+word+" ") {
		return strings.ToLower(word)
	}
	for _, plural := range [...]string{"List", "s"} {
		if item, ok := strings.CutSuffix(word, plural); ok && typeOf(item) != "" {
			return typeOf(item) + "Slice"
		}
	}
	return ""
}
