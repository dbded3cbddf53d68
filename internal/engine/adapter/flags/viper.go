package flags

import (
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// viper models spf13/viper, which keeps the flags that it is given but defines none.
type viper struct {
	*Library // pflag
	stores   map[*eval.Unknown]int
	last     *lastDefault
}

// lastDefault is what SetDefault was last given.
type lastDefault struct {
	store int
	key   string
	value eval.Value // text or a choice of phrases, or else nil
	when  logic.Guard
}

func (v viper) Func(name string) eval.Intrinsic {
	name, isMethod := strings.CutPrefix(name, "Viper.")
	switch {
	case name == "BindPFlag":
		return func(c *eval.Call) eval.Value {
			store, last := v.store(c, isMethod), len(c.Args)-1
			c.Do(c.Args[last], func(flag eval.Value) {
				if m, ok := flag.(*missing); ok {
					m.record("BindPFlag returns an error, and the flag never reaches viper", false)
					return
				}
				c.Do(c.Load(flag), func(flag eval.Value) {
					if s, ok := flag.(*eval.Struct); ok && s.Tag != nil {
						v.bind(store, v.Name(c.Args[last-1]), s.Tag.(flagTag).Flag)
					}
				})
			})
			return c.Free()
		}
	case name == "BindPFlags":
		return func(c *eval.Call) eval.Value {
			store := v.store(c, isMethod)
			v.Each(c.Args[len(c.Args)-1], func(s *Set) eval.Value {
				used := s.Used
				s.Used = nil // binding the flags of a command does not put it on a command line
				if v.Parsed && v.Running() == nil || s.visit(func(entry model.Entry) {
					v.bind(store, model.Name{Text: entry.Key, Known: entry.Name.Known, Place: v.Here()}, entry.Flag)
				}) {
					s.TakeAll()
				}
				s.Used = used
				return nil
			})
			return c.Free()
		}
	case name == "GetEnvPrefix":
		return (*eval.Call).Free
	case strings.HasPrefix(name, "Get"), name == "IsSet":
		return func(c *eval.Call) eval.Value {
			if name != "GetViper" && v.Name(c.Args[len(c.Args)-1]).Given() {
				v.Model.KeyReads = append(v.Model.KeyReads, v.Name(c.Args[len(c.Args)-1]))
			} else {
				v.Model.ReadsAnyKey = true
			}
			if d := v.last; name == "GetString" && d.value != nil && d.when == c.Guard && d.store == v.store(c, isMethod) && v.Name(c.Args[len(c.Args)-1]).Is(d.key) {
				return c.If(c.Logic.Atom(logic.Free), c.Free(), d.value)
			}
			return c.Free()
		}
	case name == "SetDefault":
		return func(c *eval.Call) eval.Value {
			value := c.Each(c.Args[len(c.Args)-1], eval.Unbox)
			if _, isText := eval.Text(value); !isText && eval.Phrases(value) == nil {
				value = nil
			}
			*v.last = lastDefault{v.store(c, isMethod), v.Name(c.Args[len(c.Args)-2]).Text, value, c.Guard}
			c.Escape(c.Args[len(c.Args)-1])
			return nil
		}
	case library.OfViper(name) == library.AnyKey:
		v.Model.ReadsAnyKey = true // the program is about to call it
	case isMethod && strings.HasPrefix(name, "Set"):
		return adapter.Harmless
	}
	return nil
}

const unknownStore = -1

// store numbers the instance of viper that a call acts on.
func (v viper) store(c *eval.Call, isMethod bool) int {
	if !isMethod {
		return 0
	}
	instance, ok := c.Args[0].(*eval.Unknown)
	if !ok {
		return unknownStore
	}
	if v.stores[instance] == 0 {
		v.stores[instance] = len(v.stores) + 1
	}
	return v.stores[instance]
}

// bind records that viper reads a flag for a key. Only before parsing can another command's flag take its place.
func (v viper) bind(store int, key model.Name, flag *model.Flag) {
	switch {
	case store == unknownStore || !key.Known:
		v.Intake().Values[flag.Value] = true
	case v.Parsed:
		in := v.Intake()
		in.Keys[flag.Value] = append(in.Keys[flag.Value], key)
	default:
		v.Model.Bindings = append(v.Model.Bindings, model.Binding{Store: store, Key: key, Value: flag.Value, Moment: v.Now()})
	}
}
