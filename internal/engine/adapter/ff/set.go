package ff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/adapter/literal"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

var setType = adapter.StructType(library.FFV4, "FlagSet")

// reveal names what gives a program the values of flags other than through their variables.
var reveal = []string{"GetValue", "IsSet"}

// flagSet is the tag of a FlagSet of v4.
type flagSet struct {
	adapter.Inert
	*model.FlagSet
	lib    *Library
	parent *flagSet
	final  bool // it has parsed a command line
}

func (l *Library) newSet(name string) *flagSet {
	s := &flagSet{FlagSet: &model.FlagSet{Dialect: &v4, Name: name, Place: l.Here(), Reached: l.InProgram, FlagsFirst: model.Yes}, lib: l}
	l.Model.FlagSets = append(l.Model.FlagSets, s.FlagSet)
	return s
}

// Expose implements eval.Tag.
func (s *flagSet) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if how.How != eval.Used && !s.final {
		s.Open.Add(s.lib.Opening(how.How))
	}
}

// sets calls f with each set that v may point to. A type of the program's own that implements Flags is not known.
func (l *Library) sets(v eval.Value, f func(*flagSet) eval.Value) eval.Value {
	return l.Each(v, func(v eval.Value) eval.Value {
		if box, ok := v.(*eval.Box); ok && box.Type.Base().Name != setType.Name {
			l.Escape(v)
			v = eval.Lost()
		}
		adopt := func(known bool) *flagSet {
			s := l.newSet("")
			if !known {
				s.Open.Add(l.OpenedBy("its flag set is not known"))
			}
			return s
		}
		return eval.Object(l.Machine, v, setType, adopt, func(s *flagSet, _ *eval.Ptr) eval.Value { return f(s) })
	})
}

// addFlags gives a command of v4 all the flags that its set parses.
func (l *Library) addFlags(n *literal.Node) {
	l.sets(n.Source.Field("Flags"), func(s *flagSet) eval.Value {
		s.Owner, s.Exposed = cmp.Or(s.Owner, n.Command), true // its flags are judged where they are listed
		s.listIn(n.Local)
		return nil
	})
	l.environment(n.Local, l.options)
}

// parse returns the flags that the set takes when the program parses with it alone.
func (s *flagSet) parse() *model.FlagSet {
	all := s.lib.newSet(s.Name).FlagSet
	all.Place, all.Parsed = s.Place, !s.lib.Parsed
	if s.listIn(all); !s.lib.Mentions(reveal) {
		s.lib.ParseAlone(all)
	}
	return all
}

// listIn copies the flags of the set and of its parents. Whether a release after the tested one lets a set hide a parent's flag is not known.
func (s *flagSet) listIn(into *model.FlagSet) {
	l := s.lib
	refuses := l.Before(library.FFV4, "v4.0.0-alpha.5")
	var seen []*flagSet
	for set := s; set != nil && !slices.Contains(seen, set); set = set.parent {
		seen, set.final = append(seen, set), true
		for _, opening := range set.Open {
			into.Open.Add(opening)
		}
		for _, entry := range set.Entries {
			hides := func(nearer model.Entry) bool {
				return nearer.Key == entry.Key || entry.Short.Given() && nearer.Short.Is(entry.Short.Text)
			}
			if set == s || refuses || !slices.ContainsFunc(into.Entries, hides) {
				entry.When = l.Logic.And(entry.When, l.Guard)
				into.Entries = append(into.Entries, entry)
			}
		}
	}
	slices.SortStableFunc(into.Entries, func(a, b model.Entry) int { return cmp.Compare(a.Seq, b.Seq) })
}

// setFunc returns the model of a function that makes a set or of a method of one, or nil.
func (l *Library) setFunc(name string) eval.Intrinsic {
	if name == "NewFlagSet" || name == "NewFlagSetFrom" {
		return func(c *eval.Call) eval.Value {
			s := l.newSet(l.Name(c.Args[0]).Text)
			if name == "NewFlagSetFrom" {
				s.addFrom(c.Args[1])
			}
			return eval.Permanent(&eval.Struct{Type: setType, Rest: eval.Lost(), Tag: s})
		}
	}
	method, ok := strings.CutPrefix(name, "FlagSet.")
	if !ok {
		return nil
	}
	return func(c *eval.Call) eval.Value {
		return l.sets(c.Args[0], func(s *flagSet) eval.Value { return c.OrUnknown(s.call(c, method)) })
	}
}

func (s *flagSet) call(c *eval.Call, method string) eval.Value {
	l := s.lib
	switch method {
	case "SetParent":
		l.sets(c.Args[1], func(parent *flagSet) eval.Value {
			s.parent = parent
			return nil
		})
		return c.Args[0]
	case "Parse":
		s.parse()
		return c.Free()
	case "GetArgs":
		l.Counted()
		return c.Free()
	case "AddStruct":
		s.addFrom(c.Args[1])
		return eval.Nil{}
	case "AddFlag":
		s.addConfig(c.Args[1], "Value", l.Field(c.Args[1], "Value", nil))
		return eval.Tuple{&eval.Unknown{NonZero: true}, eval.Nil{}}
	}
	for _, form := range [...]string{"", "Var", "VarDefault", "Default", "Short", "ShortDefault", "Long", "LongDefault", "Config"} {
		word, ok := strings.CutSuffix(method, form)
		if _, defines := types[word]; ok && defines {
			return s.define(word, form, c.Args[1:])
		}
	}
	return adapter.Harmless(c)
}

// types gives the type of the flags that the methods of each stem define.
var types = map[string]string{
	"Bool": "bool", "String": "string", "StringEnum": "string", "StringList": "stringSlice", "StringSet": "stringSlice",
	"Float64": "float64", "Int": "int", "Uint": "uint", "Uint64": "uint64", "Duration": "duration", "Func": "func", "Value": "",
}

// define models a method such as StringVar or BoolLongDefault, whose form says which arguments it has.
func (s *flagSet) define(word, form string, args []eval.Value) eval.Value {
	l := s.lib
	take := func(has bool) (v eval.Value) {
		if v = (eval.Nil{}); has && len(args) > 0 {
			v, args = args[0], args[1:]
		}
		return v
	}
	if form == "Config" {
		config := take(true)
		s.addConfig(config, word, take(true))
		return l.NewVariable(nil)
	}
	variable := take(strings.HasPrefix(form, "Var"))
	short, long := take(!strings.HasPrefix(form, "Long")), take(!strings.HasPrefix(form, "Short"))
	value := take(strings.HasSuffix(form, "Default") || !slices.Contains([]string{"Bool", "StringEnum", "StringList", "StringSet"}, word))
	usage := take(true)
	return l.Each(long, func(long eval.Value) eval.Value {
		flag := s.add(long, short, usage, word, value)
		if word == "StringEnum" {
			if l.SetChoices(flag, args[0]); len(flag.Choices) > 0 {
				flag.Default = jsonv.NewString(flag.Choices[0])
			}
		}
		switch {
		case word == "Value" || word == "Func":
			return nil
		case variable == eval.Nil{}:
			return l.NewVariable(flag)
		}
		l.BindFlag(flag, variable)
		return &eval.Unknown{NonZero: true}
	})
}

func (s *flagSet) addConfig(config eval.Value, word string, value eval.Value) {
	l := s.lib
	s.add(l.Field(config, "LongName", nil), l.Field(config, "ShortName", nil), l.Field(config, "Usage", nil), word, value)
}

// add defines a flag. value is its default, its Value or its function, as word says.
func (s *flagSet) add(long, short, usage eval.Value, word string, value eval.Value) *model.Flag {
	l := s.lib
	name := l.Name(long)
	name.Text = strings.TrimSpace(name.Text)
	flag := adapter.FlagWith(name, l.Letter(short), types[word])
	flag.Usage = l.Name(usage)
	switch word {
	case "Value":
		l.describeValue(flag, value)
	case "Func":
		l.Callback(value)
	default:
		flag.Default = l.FlagDefault(value, flag.Type)
	}
	l.Declared()
	l.AddFlag(s.FlagSet, flag)
	return flag
}

// addFrom adds the flags of a standard set, or the tagged fields of a struct.
func (s *flagSet) addFrom(v eval.Value) {
	l := s.lib
	l.Do(v, func(v eval.Value) {
		box, ok := v.(*eval.Box)
		if ok && box.Type.Base().PkgPath() == library.Flag {
			flags.Standard(l.Env).Each(v, func(std *flags.Set) eval.Value {
				s.Entries, s.Open = append(s.Entries, std.Entries...), append(s.Open, std.Open...)
				return nil
			})
			return
		}
		known := true
		if !l.Reflection().Structs(v, func(m adapter.Member) { known = s.addStruct(m) && known }) || !known {
			l.Escape(v)
			s.Open.Add(l.OpenedBy("its struct is not known"))
		}
	})
}

func (s *flagSet) addStruct(m adapter.Member) (known bool) {
	fields, known := m.Fields()
	for _, f := range fields {
		tag := parseTag(f.Tag.Get("ff"))
		if len(tag) == 0 {
			continue
		}
		flag := adapter.FlagWith(f.Text(tag.First("l", "long", "longname")), f.Text(tag.First("s", "short", "shortname")), adapter.FlagType(f.Type))
		flag.Usage = f.Text(tag.First("u", "usage"))
		if value := tag.First("d", "def", "default"); value != "-" {
			flag.Default = adapter.TextDefault(flag.Type, f.Text(value))
		}
		if flag.Type == "" {
			flag.Implied = model.Name{}
		}
		f.Bind(flag)
		s.lib.AddFlag(s.FlagSet, flag)
	}
	return known
}

// parseTag reads a tag such as "short: v | long=verbose, usage='say more, and why'".
func parseTag(tag string) adapter.Tags {
	items, quoted := adapter.Tags{}, false
	for _, item := range strings.FieldsFunc(tag, func(r rune) bool {
		quoted = quoted != (r == '\'')
		return !quoted && (r == ',' || r == '|')
	}) {
		end := strings.IndexAny(item+"=", "=:")
		value := strings.TrimSpace(item[min(end+1, len(item)):])
		if len(value) > 1 && value[0] == '\'' && value[len(value)-1] == '\'' {
			value = value[1 : len(value)-1]
		} else if unquoted, err := strconv.Unquote(value); err == nil {
			value = unquoted
		}
		items[strings.ToLower(strings.TrimSpace(item[:end]))] = []string{value}
	}
	return items
}
