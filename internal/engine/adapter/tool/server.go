package tool

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
)

// Server is the identity of an MCP server.
type Server struct {
	adapter.Inert
	*model.Server
	tracker *Tracker
}

// NewServer returns a new server of type t.
func (k *Tracker) NewServer(t *ir.Type) eval.Value {
	return eval.Permanent(&eval.Struct{Type: t, Rest: eval.Lost(), Tag: k.newServer(true)})
}

func (k *Tracker) newServer(bool) *Server {
	s := &Server{Server: &model.Server{Place: k.Here()}, tracker: k}
	k.Model.Servers = append(k.Model.Servers, s.Server)
	return s
}

// Servers calls f with each server of type t that the pointer v may point to.
func (k *Tracker) Servers(v eval.Value, t *ir.Type, f func(*Server)) {
	found := false
	eval.Object(k.Machine, v, t, k.newServer, func(s *Server, _ *eval.Ptr) eval.Value {
		found = true
		f(s)
		return nil
	})
	if !found {
		f(k.newServer(false))
	}
}

// Expose implements eval.Tag. Code that is handed a server may give it a middleware.
func (s *Server) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	s.Direct = s.Direct && how.How == eval.Used
}

// Remove takes what has the given names or URIs, a slice, off the server.
func (s *Server) Remove(kind model.Kind, names eval.Value) {
	k := s.tracker
	remove := func(name eval.Value) {
		s.Changes = append(s.Changes, model.Change{Kind: kind, Removes: true, Name: k.Name(name), Moment: k.Now(), Place: k.Here(), Serving: k.serving})
	}
	if k.Items(names, remove) {
		remove(eval.Lost())
	}
}
