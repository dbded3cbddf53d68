package opmcp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opmcp"
)

func ExampleAdd() {
	type Input struct {
		Name string `json:"name"`
	}
	type Result struct {
		Greeting string `json:"greeting"`
	}
	greet := op.New(op.Spec{Name: "greet"}, func(_ context.Context, word string, in Input) (Result, error) {
		return Result{word + ", " + in.Name}, nil
	})
	server := mcp.NewServer(&mcp.Implementation{Name: "greeter"}, nil)
	opmcp.Add(server, greet, "Hello")

	// A program would now call server.Run. Here a client talks to it in memory.
	ctx := context.Background()
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, far, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, near, nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "greet", Arguments: Input{"world"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.StructuredContent, session.Close())
	// Output: map[greeting:Hello, world] <nil>
}
