// Package gosdk tries a server of the go-sdk.
package gosdk

import (
	"context"

	"example.com/cases/probe"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Try lists what a server offers, through an in-memory transport.
func Try(o *probe.Outcome, build func() *mcp.Server) {
	ctx := context.Background()
	near, far := mcp.NewInMemoryTransports()
	must(build().Connect(ctx, far, nil))
	session := must(mcp.NewClient(&mcp.Implementation{Name: "probe"}, nil).Connect(ctx, near, nil))
	defer session.Close()
	o.Tools(must(session.ListTools(ctx, nil)))
	o.Primitives(must(session.ListPrompts(ctx, nil)), must(session.ListResources(ctx, nil)), must(session.ListResourceTemplates(ctx, nil)))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
