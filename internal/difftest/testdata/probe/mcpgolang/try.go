// Package mcpgolang tries a server of mcp-golang.
package mcpgolang

import (
	"context"
	"encoding/json"

	mcp "github.com/metoro-io/mcp-golang"
	"github.com/metoro-io/mcp-golang/transport"

	"example.com/cases/probe"
)

// pipe is a transport within the process.
type pipe struct {
	receive func(context.Context, *transport.BaseJsonRpcMessage)
	sent    chan *transport.BaseJsonRpcMessage
}

func (*pipe) Start(context.Context) error { return nil }
func (*pipe) Close() error                { return nil }
func (*pipe) SetCloseHandler(func())      {}
func (*pipe) SetErrorHandler(func(error)) {}

func (p *pipe) SetMessageHandler(f func(context.Context, *transport.BaseJsonRpcMessage)) {
	p.receive = f
}

func (p *pipe) Send(_ context.Context, m *transport.BaseJsonRpcMessage) error {
	p.sent <- m
	return nil
}

// Try asks the server for all that it offers.
func Try(o *probe.Outcome, build func(transport.Transport) *mcp.Server) {
	p := &pipe{sent: make(chan *transport.BaseJsonRpcMessage, 1)}
	if err := build(p).Serve(); err != nil {
		panic(err)
	}
	list := func(what string) json.RawMessage {
		p.receive(context.Background(), transport.NewBaseMessageRequest(&transport.BaseJSONRPCRequest{Jsonrpc: "2.0", Id: 1, Method: what + "/list", Params: []byte("{}")}))
		return (<-p.sent).JsonRpcResponse.Result
	}
	o.Tools(list("tools"))
	o.Primitives(list("prompts"), list("resources"))
}
