package tool

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// This file finds the servers on standard output, and what else a program writes there.

// loggers are the packages whose values pass a destination on to those that are made from them.
var loggers = []string{
	"log", "log/slog", "go.uber.org/zap", "go.uber.org/zap/zapcore", "github.com/sirupsen/logrus", "github.com/rs/zerolog", "github.com/charmbracelet/log",
}

// stdout follows standard output through a program.
type stdout struct {
	*Tracker
	file eval.Value // what os.Stdout holds at first
	// destinations has a variable for each logger, and for each package's own. It holds a chosen if that writes to standard output.
	destinations map[logger]*eval.Ptr
	handlers     []handlerOf
}

type logger struct {
	value *eval.Unknown
	path  string
}

type handlerOf struct {
	tool *model.Tool
	fn   eval.Value
}

// chosen is the place at which a logger is given standard output.
type chosen struct {
	eval.Host
	at ir.Loc
}

// WatchStdout makes the evaluation of a program record what it writes to standard output.
func (k *Tracker) WatchStdout() {
	if !k.Program.Main || k.Program.Versions[library.GoSDK] == "" && k.Program.Versions[library.MCPGoServer] == "" {
		return
	}
	k.stdout = &stdout{Tracker: k, file: k.Variable(library.Stdout), destinations: map[logger]*eval.Ptr{}}
	k.OnCall = k.stdout.called
}

// ServeStdio records that the current call serves on standard output, or on the writer w if that is not nil.
func (k *Tracker) ServeStdio(w eval.Value) {
	s := k.stdout
	if s == nil || !k.InProgram || w != nil && eval.Unbox(w) != s.file {
		return
	}
	redirected := k.Variable(library.Stdout) != s.file
	k.Model.Stdio = append(k.Model.Stdio, model.Stdio{Place: k.Here(), Moment: k.Now(), Redirected: redirected})
	for _, h := range s.handlers {
		s.findPrints(h)
	}
	s.handlers = nil
}

// serves tells that a server has been given the handler of t.
func (k *Tracker) serves(t *model.Tool, handler eval.Value) {
	if k.stdout != nil && k.InProgram {
		k.stdout.handlers = append(k.stdout.handlers, handlerOf{t, handler})
	}
}

// findPrints records the writes that lowering has found in a handler, and in those that it wraps.
func (s *stdout) findPrints(h handlerOf) {
	seen := map[*ir.Node]bool{}
	var visit func(d *ir.Decl, code *ir.Node)
	visit = func(d *ir.Decl, code *ir.Node) {
		if !code.Has(ir.Prints) || seen[code] {
			return
		}
		seen[code] = true
		code.Walk(func(n *ir.Node) {
			if n.Op != ir.Call || !n.Has(ir.Prints) {
				return
			}
			if callee := s.Program.Decl(n.Kids[0].S); callee != nil {
				visit(callee, callee.Code())
				return
			}
			at := ir.Loc{Decl: d, Pos: n.Pos}
			s.Model.StdoutWrites = append(s.Model.StdoutWrites, model.StdoutWrite{Place: model.Place{At: at}, Call: at, Moment: s.Now(), Handler: h.tool})
		})
	}
	s.Wrapped(h.fn, func(d *ir.Decl, code *ir.Node) {
		if library.HandlesRequests(code.T) {
			visit(d, code)
		}
	})
}

// called looks at a call of a function that has no code.
func (s *stdout) called(sym string, args []eval.Value, result eval.Value) {
	path, name := ir.SplitSymbol(sym)
	if writer, ok := library.Writer(path, name); ok {
		if writer < 0 && s.Variable(library.Stdout) == s.file || writer >= 0 && eval.Unbox(args[writer]) == s.file {
			s.write(&chosen{at: s.Trace.At})
		}
		return
	}
	if !slices.Contains(loggers, path) {
		return
	}
	self := logger{path: path}
	_, method, isMethod := strings.Cut(name, ".")
	if !isMethod {
		method = name
	} else if self.value, _ = args[0].(*eval.Unknown); self.value == nil {
		self.path = ""
	}
	switch {
	case method == "SetOutput" || method == "SetDefault":
		s.Store(s.destination(self), s.given(args[len(args)-1]))
	case logs(method) && !strings.HasSuffix(sym, "zap.Error"): // that one makes a field
		s.Do(s.Load(s.destination(self)), s.write)
	default:
		if t, isTuple := result.(eval.Tuple); isTuple {
			result = t[0]
		}
		if made, ok := result.(*eval.Unknown); ok {
			s.Store(s.destination(logger{made, path}), s.given(args...))
		}
	}
}

// logs reports whether a method of a logger writes at one of the levels that are on by default.
func logs(method string) bool {
	return method != "ErrorOutput" && slices.ContainsFunc([]string{"Print", "Info", "Warn", "Error"}, func(level string) bool { return strings.HasPrefix(method, level) })
}

func (s *stdout) destination(of logger) *eval.Ptr {
	if of.value != nil {
		of.path = ""
	}
	if s.destinations[of] == nil {
		s.destinations[of] = eval.Permanent(eval.Nil{})
	}
	return s.destinations[of]
}

// given returns where one of the values that a logger is made from has chosen standard output, or nil.
func (s *stdout) given(values ...eval.Value) eval.Value {
	for _, v := range values {
		if found := s.Each(v, s.choice); found != (eval.Nil{}) {
			return found
		}
	}
	return eval.Nil{}
}

func (s *stdout) choice(v eval.Value) (found eval.Value) {
	found = eval.Nil{}
	switch v := eval.Unbox(v).(type) {
	case *eval.Unknown:
		if v == s.file {
			return &chosen{at: s.Trace.At}
		}
		if destination := s.destinations[logger{value: v}]; destination != nil {
			return s.Load(destination)
		}
	case *eval.Struct:
		if out := v.Field("Out"); out != nil { // zerolog.ConsoleWriter
			return s.given(out.Value)
		}
		if paths, ok := s.Field(v, "OutputPaths", nil).(*eval.Slice); ok { // zap.Config
			s.Items(paths, func(path eval.Value) {
				if name := s.Name(path); name.Is("stdout") {
					found = s.If(s.Guard, &chosen{at: name.At}, found)
				}
			})
		}
	}
	return found
}

func (s *stdout) write(destination eval.Value) {
	if c, ok := destination.(*chosen); ok && s.InProgram {
		write := model.StdoutWrite{Place: model.Place{At: c.at}, Call: s.Trace.At, Moment: model.Moment{When: s.Guard, Seq: s.Seq(), Thread: s.Thread()}, Handler: s.serving}
		s.Model.StdoutWrites = append(s.Model.StdoutWrites, write)
	}
}
