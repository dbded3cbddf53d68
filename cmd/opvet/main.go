// Opvet lints the MCP tools and command lines of Go programs.
package main

import (
	"os"

	"github.com/opvet/opvet/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
