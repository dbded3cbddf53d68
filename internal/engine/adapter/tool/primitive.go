package tool

import (
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// PrimitiveType is a library's type of prompt, resource or resource template. The libraries name the other fields alike.
type PrimitiveType struct {
	Kind    model.Kind
	Library string
	// ID is the field that holds the name or the URI.
	ID string
	// Request, for a prompt, returns the request that a handler gets, and IsRequest reports whether t is its type.
	Request   func(name, arguments eval.Value) eval.Value
	IsRequest func(t *ir.Type) bool
}

// primitive is the tag of a prompt, a resource or a template, and of its copies.
type primitive struct {
	*PrimitiveType
	tracker    *Tracker
	place      model.Place
	claim      model.Claim
	made       logic.Moment
	reached    bool
	registered bool
	latest     *eval.Struct
}

// TagPrimitive gives the new value s its identity.
func (k *Tracker) TagPrimitive(t *PrimitiveType, s *eval.Struct) eval.Tag {
	p := k.newPrimitive(t, s)
	k.Later(func() {
		// Without a name or URI of its own it is data that the program works on, such as a client's.
		if !p.registered && k.Name(k.Field(p.latest, t.ID, nil)).Given() {
			p.declare(p.latest)
		}
	})
	return p
}

func (k *Tracker) newPrimitive(t *PrimitiveType, s *eval.Struct) *primitive {
	return &primitive{PrimitiveType: t, tracker: k, place: model.Place{At: s.At, Trace: k.Trace}, made: k.Now(), reached: k.InProgram, latest: s}
}

// Stored implements eval.Watcher.
func (p *primitive) Stored(s *eval.Struct) { p.latest = s }

// Read implements eval.Tag. One whose fields the program reads serves some purpose of its own.
func (p *primitive) Read(string) { p.claim.Claimed = true }

// Expose implements eval.Tag.
func (p *primitive) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	p.tracker.Made(&p.claim, p.made, how)
}

// RegisterPrimitive adds the value v, of type t, to a server.
func (k *Tracker) RegisterPrimitive(server *Server, t *PrimitiveType, v, handler eval.Value) {
	handled := false
	k.Do(v, func(v eval.Value) {
		s, ok := v.(*eval.Struct)
		if !ok {
			if !k.InProgram { // a function that registers what its callers give it
				return
			}
			s = &eval.Struct{Rest: eval.Lost()}
		}
		p, ok := s.Tag.(*primitive)
		if !ok {
			p = k.newPrimitive(t, s)
		}
		p.registered, p.claim.Claimed, p.claim.Mounted = true, true, true
		k.Do(k.Field(s, t.ID, nil), func(eval.Value) {
			declared := p.declare(s)
			server.Changes = append(server.Changes, model.Change{Kind: t.Kind, Name: declared.ID, Moment: k.Now(), Place: k.Here(), Serving: k.serving})
			if t.Kind == model.PromptKind {
				handled, declared.Handler = true, k.asTool(declared)
				k.Share(handler)
				k.serves(declared.Handler, handler)
				k.Later(func() { k.handle(declared.Handler, promptDialect{t}, handler, nil, true) })
			}
		})
	})
	if !handled {
		k.Escape(handler)
	}
}

// declare adds the value s to the model.
func (p *primitive) declare(s *eval.Struct) *model.Primitive {
	k := p.tracker
	text := func(field string) model.Name {
		name := k.Name(k.Field(s, field, nil))
		name.Trace = p.place.Trace
		return name
	}
	out := &model.Primitive{
		Kind: p.Kind, Library: p.Library, Place: p.place, Claim: &p.claim, Reached: p.reached, Registered: p.registered,
		ID: text(p.ID), Name: text("Name"), Title: text("Title"), Description: text("Description"), MIMEType: model.NoText,
	}
	k.Model.Primitives = append(k.Model.Primitives, out)
	if p.Kind != model.PromptKind {
		out.MIMEType = text("MIMEType")
		return out
	}
	guard := k.Guard
	open := k.Items(k.Field(s, "Arguments", nil), func(v eval.Value) {
		if _, isPointer := v.(*eval.Ptr); isPointer {
			v = k.Load(v)
		}
		argument := model.PromptArgument{
			Name: k.Name(k.Field(v, "Name", nil)), Description: k.Name(k.Field(v, "Description", nil)),
			Required: k.On(k.Field(v, "Required", nil)), Conditional: k.Guard != guard,
		}
		if argument.Name.Known {
			out.Arguments = append(out.Arguments, argument)
		} else {
			out.MoreArguments = true
		}
	})
	out.MoreArguments = out.MoreArguments || open
	return out
}

// asTool returns a prompt as a tool whose input has a string for each argument, so that its handler is read as a tool's is.
func (k *Tracker) asTool(p *model.Primitive) *model.Tool {
	properties := &jsonv.Node{Kind: jsonv.Object, Open: p.MoreArguments}
	for _, argument := range p.Arguments {
		properties.Set(argument.Name.Text, k.Locate(jsonv.NewObject(jsonv.Member{Key: "type", Value: jsonv.NewString("string")}), argument.Name.At))
	}
	return &model.Tool{
		Kind: model.PromptKind, Library: p.Library, Name: p.ID, Place: p.Place, Claim: p.Claim, Registered: true, Complete: true,
		Input: jsonv.NewObject(jsonv.Member{Key: "properties", Value: properties}),
	}
}

// promptDialect calls the handler of a prompt.
type promptDialect struct{ of *PrimitiveType }

func (promptDialect) Describe(*model.Tool, *eval.Struct, *ir.Type) {}

func (d promptDialect) IsRequest(t *ir.Type) bool { return d.of.IsRequest(t) }

func (d promptDialect) Request(name eval.Value, args *Arguments) eval.Value {
	return d.of.Request(name, promptArguments{args})
}

// promptArguments stands for the map[string]string of a prompt's arguments.
type promptArguments struct{ *Arguments }

// Lookup implements eval.Indexer.
func (a promptArguments) Lookup(name, zero eval.Value, _ ir.Loc) (eval.Value, logic.Guard) {
	v, present := a.Arguments.Lookup(name, zero, ir.Loc{})
	if read, ok := v.(*argument); ok {
		read.Escaped = true // a string needs no conversion, so to read it is to take it
		v = a.call.If(present, read.key.memo("string", eval.Free()), eval.String(""))
	}
	return v, present
}
