//go:build unix

package bench

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"text/template"

	"golang.org/x/mod/modfile"
)

// perPackage is how many commands, and how many tools, each generated package declares.
const perPackage = 10

var generated = template.Must(template.New("").Parse(`
{{define "shared"}}package shared

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
)

func Print(format string, value any) error {
	_, err := fmt.Println(format, value)
	return err
}

func AddFormat(c *cobra.Command, format *string) {
	c.Flags().StringVarP(format, "format", "f", "text", "output format")
}

func Reply(_ context.Context, text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
{{end}}

{{define "package"}}package p{{.N}}

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"example.com/generated/shared"
)
{{range .Items}}
func newCommand{{.}}() *cobra.Command {
	var format string
	c := &cobra.Command{Use: "c{{.}}", Short: "Do job {{.}} of {{$.N}}", RunE: func(c *cobra.Command, _ []string) error {
		limit, err := c.Flags().GetInt("limit")
		if err != nil {
			return err
		}
		return shared.Print(format, limit)
	}}
	shared.AddFormat(c, &format)
	c.Flags().Int("limit", {{.}}, "at most this many")
	return c
}

type Input{{.}} struct {
	Name  string ` + "`json:\"name\"`" + `
	Limit int    ` + "`json:\"limit,omitempty\"`" + `
}

func handle{{.}}(ctx context.Context, _ *mcp.CallToolRequest, in Input{{.}}) (*mcp.CallToolResult, any, error) {
	return shared.Reply(ctx, in.Name), nil, nil
}
{{end}}
func Command() *cobra.Command {
	c := &cobra.Command{Use: "p{{.N}}"}
{{- range .Items}}
	c.AddCommand(newCommand{{.}}())
{{- end}}
	return c
}

func Register(s *mcp.Server) {
{{- range .Items}}
	mcp.AddTool(s, &mcp.Tool{Name: "p{{$.N}}_t{{.}}", Description: "Do job {{.}}"}, handle{{.}})
{{- end}}
}
{{end}}

{{define "main"}}package main

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
{{range .Items}}
	"example.com/generated/p{{.}}"
{{- end}}
)

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "generated"}, nil)
	root := &cobra.Command{Use: "generated", RunE: func(c *cobra.Command, _ []string) error {
		return server.Run(c.Context(), &mcp.StdioTransport{})
	}}
{{- range .Items}}
	root.AddCommand(p{{.}}.Command())
	p{{.}}.Register(server)
{{- end}}
	_ = root.Execute()
}
{{end}}`))

// generate writes a program of so many packages, each with its commands and tools, and returns its folder.
func generate(b *testing.B, packages int) string {
	dir := b.TempDir()
	if *keep != "" {
		dir = filepath.Join(*keep, fmt.Sprint("generated", packages))
	}
	write := func(name string, data []byte) {
		name = filepath.Join(dir, name)
		must(b, os.MkdirAll(filepath.Dir(name), 0o700))
		must(b, os.WriteFile(name, data, 0o600))
	}
	render := func(name, template string, n, items int) {
		var text bytes.Buffer
		must(b, generated.ExecuteTemplate(&text, template, struct{ N, Items int }{n, items}))
		write(name, text.Bytes())
	}
	render("shared/shared.go", "shared", 0, 0)
	render("main.go", "main", 0, packages)
	for n := range packages {
		render(fmt.Sprintf("p%d/p.go", n), "package", n, perPackage)
	}

	// The requirements are opvet's own, which include both libraries.
	text, err := os.ReadFile("../go.mod")
	must(b, err)
	mod, err := modfile.Parse("go.mod", text, nil)
	must(b, err)
	must(b, mod.AddModuleStmt("example.com/generated"))
	write("go.mod", modfile.Format(mod.Syntax))
	text, err = os.ReadFile("../go.sum")
	must(b, err)
	write("go.sum", text)
	return dir
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
