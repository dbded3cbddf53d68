package main

import "github.com/opvet/opvet/op"

var renamedCLI = op.CLI(renamed, op.Command[none, any]{}) // want `OP101 old.cli.go projects operation "renamed" .*, but there is no old.go`
