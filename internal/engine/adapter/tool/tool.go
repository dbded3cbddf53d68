// Package tool is what the adapters of MCP libraries share: it follows tool values, pairs each
// with its handler, and evaluates the handler against the tool's schema.
package tool

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// Dialect is one MCP library.
type Dialect interface {
	// Describe fills in what the fields of a tool value say. typed is the typed handler's signature, or nil.
	Describe(t *model.Tool, s *eval.Struct, typed *ir.Type)
	// Request returns the request that a handler gets.
	Request(name eval.Value, args *Arguments) eval.Value
	// IsRequest reports whether t is the type of that request.
	IsRequest(t *ir.Type) bool
}

// Tracker follows the tools of one evaluation.
type Tracker struct {
	*adapter.Env
	unpaired  int
	returning *ir.Decl // the function whose results are being scanned
	serving   *model.Tool
	stdout    *stdout // nil unless it is watched
	checked   map[signature]bool
}

// NewTracker returns a tracker.
func NewTracker(env *adapter.Env) *Tracker {
	for name, fields := range decodable {
		env.Codecs[name] = adapter.Codec{Fields: fields}
	}
	return &Tracker{Env: env, checked: map[signature]bool{}}
}

// identity is the tag of a tool value and of its copies.
type identity struct {
	tracker *Tracker
	dialect Dialect
	place   model.Place
	claim   model.Claim
	made    logic.Moment
	reached bool

	registered, paired bool
	// pairedIn holds the packages that have returned it together with its handler.
	pairedIn []*ir.Package
	// sightings has the last state of each name that the value has had.
	sightings []sighting
}

type sighting struct {
	value   *eval.Struct
	handler eval.Value
	when    logic.Guard
	trace   *ir.Trace
}

// Tag gives the new tool value s its identity.
func (k *Tracker) Tag(dialect Dialect, s *eval.Struct) eval.Tag {
	id := &identity{tracker: k, dialect: dialect, place: model.Place{At: s.At, Trace: k.Trace}, made: k.Now(), reached: k.InProgram}
	if len(s.Fields) > 0 {
		id.sightings = []sighting{{value: s, when: k.Guard, trace: k.Trace}}
	}
	k.unpaired++
	k.OnGroup = k.grouped
	k.Later(id.finish)
	return id
}

// Read implements eval.Tag. A tool whose name or description the program reads serves some purpose of its own.
func (id *identity) Read(field string) {
	id.claim.Claimed = id.claim.Claimed || field == "Name" || field == "Description"
}

// Expose implements eval.Tag.
func (id *identity) Expose(s *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	id.tracker.Made(&id.claim, id.made, how)
	id.see(s, nil)
}

// Changed implements eval.Changer. Code that is handed a tool adds to it; it does not rename it.
func (id *identity) Changed(s *eval.Struct) *eval.Struct {
	k := id.tracker
	input := k.Field(s, "InputSchema", nil)
	k.Escape(k.Field(input, "Properties", nil), eval.Unbox(input))
	if structured, ok := input.(*eval.Struct); ok {
		s = s.With(eval.Field{Name: "InputSchema", Value: structured.With(eval.Field{Name: "Required", Value: k.Concat(k.Field(input, "Required", nil), eval.Lost())})})
	} else if input == (eval.Nil{}) {
		s = s.With(eval.Field{Name: "InputSchema", Value: eval.Lost()})
	}
	return s.With(eval.Field{Name: "Annotations", Value: eval.Lost()})
}

func (id *identity) see(s *eval.Struct, handler eval.Value) {
	k := id.tracker
	if len(s.Fields) == 0 || id.registered || k.Guard == logic.False {
		return
	}
	if handler != nil {
		id.settle()
		eval.Adopt(handler)
		if k.returning != nil && !slices.Contains(id.pairedIn, k.returning.Pkg) {
			id.pairedIn = append(id.pairedIn, k.returning.Pkg)
		}
	}
	now, name := sighting{s, handler, k.Guard, k.Trace}, k.Name(k.Field(s, "Name", nil))
	for i, before := range id.sightings {
		if was := k.Name(k.Field(before.value, "Name", nil)); was.Is("") || was.Known == name.Known && was.Text == name.Text {
			if handler == nil {
				now.handler = before.handler
			}
			if before.value != s || handler != nil && before.handler == nil {
				id.sightings[i] = now
			}
			return
		}
	}
	id.sightings = append(id.sightings, now)
}

func (id *identity) settle() {
	if !id.paired {
		id.paired = true
		id.tracker.unpaired--
	}
}

func (k *Tracker) grouped(from *ir.Decl, results eval.Value) {
	k.returning = from
	k.scan(results, 0)
}

// scan looks through a function's results for tools, and for the handlers that travel with them.
func (k *Tracker) scan(v eval.Value, depth int) {
	if depth >= limit.Wrapping.Value {
		return
	}
	switch v := eval.Unbox(v).(type) {
	case eval.Tuple:
		k.pair(v, depth)
	case *eval.Struct:
		if id, ok := v.Tag.(*identity); ok {
			id.see(v, nil)
		} else if v.Tag == nil {
			parts := make([]eval.Value, len(v.Fields))
			for i, field := range v.Fields {
				parts[i] = field.Value
			}
			k.pair(parts, depth)
		}
	case *eval.Ptr:
		k.scan(k.Load(v), depth+1)
	case *eval.Choice:
		k.Do(v, func(v eval.Value) { k.scan(v, depth) })
	case *eval.Slice:
		if k.unpaired > 0 && depth <= 1 {
			k.Items(v, func(item eval.Value) { k.scan(item, depth+1) })
		}
	}
}

// pair scans values that travel together.
func (k *Tracker) pair(parts []eval.Value, depth int) {
	for _, part := range parts {
		k.Do(part, func(part eval.Value) {
			if _, isPointer := part.(*eval.Ptr); isPointer {
				part = k.Load(part)
			}
			s, _ := part.(*eval.Struct)
			if s == nil || s.Tag == nil {
				k.scan(part, depth+1)
			} else if id, ok := s.Tag.(*identity); ok {
				id.see(s, k.onlyHandler(id.dialect, parts))
			}
		})
	}
}

func (k *Tracker) onlyHandler(dialect Dialect, parts []eval.Value) (handler eval.Value) {
	for _, part := range parts {
		part = eval.Unbox(k.Narrow(part))
		sig, _ := k.Signature(part)
		if _, isNative := part.(*eval.Native); isNative || isHandler(dialect, sig) {
			if handler != nil {
				return nil
			}
			handler = part
		}
	}
	return handler
}

var handlerTypes = []string{library.GoSDK + ".ToolHandler", library.MCPGoServer + ".ToolHandlerFunc"}

// isHandler reports whether sig is that of a handler, or of a function that makes one from its dependencies.
func isHandler(dialect Dialect, sig *ir.Type) bool {
	handles := func(sig *ir.Type) bool { return len(sig.Args) >= 2 && slices.ContainsFunc(sig.Args, dialect.IsRequest) }
	if sig == nil || len(sig.Results) != 1 {
		return sig != nil && handles(sig)
	}
	return handles(sig.Results[0]) || slices.Contains(handlerTypes, sig.Results[0].Name)
}

// finish declares a tool that was not seen to be registered.
func (id *identity) finish() {
	k := id.tracker
	id.settle()
	if id.registered {
		return
	}
	guard, trace := k.Guard, k.Trace
	for _, seen := range id.sightings {
		if k.Guard, k.Trace = k.Logic.And(guard, seen.when), seen.trace; k.Guard == logic.False {
			k.Guard = seen.when
		}
		typed, _ := k.Signature(seen.handler)
		if typed != nil && (len(typed.Args) != 3 || len(typed.Results) != 3 || !id.dialect.IsRequest(typed.Args[1])) {
			typed = nil
		}
		k.declare(id, seen.value, seen.handler, typed, false)
	}
	k.Guard, k.Trace = guard, trace
}

// Register adds the tool value v to a server. typed is the signature of a typed handler, or nil.
func (k *Tracker) Register(server *Server, v, handler eval.Value, typed *ir.Type) {
	_, varies := v.(*eval.Choice)
	k.Do(v, func(v eval.Value) {
		s, ok := v.(*eval.Struct)
		if ok && varies && len(s.Fields) == 0 && !k.Logic.Proves(k.Guard, k.Given) {
			return // the zero value that comes with an error, on paths that the program may never take
		}
		if !ok || s.Tag == nil {
			k.Escape(v, handler)
			if ok && len(s.Fields) > 0 || k.InProgram {
				k.UnknownTool()
			}
			return
		}
		id := s.Tag.(*identity)
		id.registered, id.claim.Claimed, id.claim.Mounted = true, true, true
		id.settle()
		for _, t := range k.declare(id, s, handler, typed, true) {
			server.Changes = append(server.Changes, model.Change{Tool: t.Tool, Name: t.Name, Moment: t.moment, Place: k.Here(), Serving: k.serving})
		}
	})
}

type declared struct {
	*model.Tool
	moment logic.Moment
}

// declare adds a tool to the model for each name and schema that the value s may have.
func (k *Tracker) declare(id *identity, s *eval.Struct, handler eval.Value, typed *ir.Type, registered bool) (tools []declared) {
	s = k.withoutFallbacks(s)
	k.variants(s, []string{"Name", "InputSchema", "RawInputSchema"}, func() {
		t := &model.Tool{
			Place: id.place, Claim: &id.claim, Reached: id.reached, Registered: registered, Complete: registered || handler != nil,
			Name: k.Name(k.Field(s, "Name", nil)),
		}
		if t.Name.Is("") && !registered || k.Guard == logic.False {
			return
		}
		if t.Name.Trace = id.place.Trace; registered {
			t.Trace = k.Trace
		}
		t.HasMeta = k.Field(s, "Meta", nil) != eval.Nil{}
		observed := len(k.Model.Observations)
		k.describe(t, id.dialect, s, typed)
		var use adapter.Use
		if t.Resolves {
			use = adapter.WhenResolved
		}
		k.ReportFlaws(t.Input, use|adapter.AsInput, t.Trace)
		k.ReportFlaws(t.Output, use|adapter.AsOutput, t.Trace)
		k.Model.Tools = append(k.Model.Tools, t)
		tools = append(tools, declared{t, k.Now()})
		if registered {
			k.Share(handler)
			k.serves(t, handler)
		}
		if handler != nil && !k.checkedBelow(id, t) && !k.repeats(t, handler) {
			sound := observed == len(k.Model.Observations)
			k.Later(func() { k.handle(t, id.dialect, handler, typed, sound) })
		}
	})
	return tools
}

// withoutFallbacks forgets the empty schemas that a tool may have in place of one that is not known.
// They come from code that tidies any schema, on branches that this one may never take.
func (k *Tracker) withoutFallbacks(s *eval.Struct) *eval.Struct {
	choice, ok := k.Field(s, "InputSchema", nil).(*eval.Choice)
	if !ok {
		return s
	}
	var kept, blank []eval.Alt
	unknown := false
	for _, alt := range choice.Alts {
		k.Under(alt.When, func() {
			n := k.JSON(alt.Value)
			if unknown = unknown || n.Kind == jsonv.Unknown; n.Kind == jsonv.Unknown || len(n.Get("properties").Fields()) == 0 {
				blank = append(blank, alt)
			} else {
				kept = append(kept, alt)
			}
		})
	}
	if !unknown {
		return s
	}
	lost := eval.Lost()
	for _, alt := range blank {
		kept = append(kept, eval.Alt{When: alt.When, Value: lost})
	}
	return s.With(eval.Field{Name: "InputSchema", Value: k.Join(kept...)})
}

// variants calls f once for each combination of the values that some fields of s may have.
func (k *Tracker) variants(s *eval.Struct, fields []string, f func()) {
	if len(fields) == 0 {
		f()
		return
	}
	k.Do(k.Field(s, fields[0], nil), func(eval.Value) { k.variants(s, fields[1:], f) })
}

// checkedBelow reports whether the package that names a tool has seen it with its handler, and so has evaluated that.
func (k *Tracker) checkedBelow(id *identity, t *model.Tool) bool {
	if !t.Name.At.Valid() || t.Name.At.Decl.Pkg == k.Program.Pkg {
		return false
	}
	path := t.Name.At.Decl.Pkg.Path
	for trace := k.Trace; trace != nil && t.Registered; trace = trace.Parent {
		if trace.At.Decl != nil && trace.At.Decl.Pkg.Path == path {
			return true
		}
	}
	return slices.ContainsFunc(id.pairedIn, func(pkg *ir.Package) bool { return pkg.Path == path })
}

// signature is what makes two declarations of a tool worth checking only once.
type signature struct {
	name, arguments string
	at, code        ir.Loc
}

func (k *Tracker) repeats(t *model.Tool, handler eval.Value) bool {
	var arguments []string
	for _, property := range t.Input.Get("properties").Fields() {
		arguments = append(arguments, property.Key, property.Value.Get("type").Str())
	}
	key := signature{t.Name.Text, strings.Join(append(arguments, t.Input.Get("required").Strings()...), " "), t.Name.At, eval.Code(handler)}
	repeats := k.checked[key]
	k.checked[key] = true
	return repeats
}

// Hints returns the JSON form of a library's struct of tool annotations.
func (k *Tracker) Hints(v eval.Value) *jsonv.Node {
	s, ok := v.(*eval.Struct)
	if !ok {
		return new(jsonv.Node)
	}
	out, encoder := &jsonv.Node{Kind: jsonv.Object, Open: s.Rest != nil}, k.NewEncoder()
	for _, field := range s.Fields {
		encoder.Member(out, strings.ToLower(field.Name[:1])+field.Name[1:], field, encoder.Any)
	}
	return out
}

// Says reports whether the program may have set the hints for read-only and for destructive in a struct of annotations.
// A field that a library has filled in has no place.
func (k *Tracker) Says(annotations eval.Value) (readOnly, destructive bool) {
	s, ok := annotations.(*eval.Struct)
	if !ok {
		return annotations != eval.Nil{}, annotations != eval.Nil{}
	}
	set := func(name string) bool { return s.Rest != nil || s.Field(name) != nil && s.Field(name).At.Valid() }
	return set("ReadOnlyHint"), set("DestructiveHint")
}
