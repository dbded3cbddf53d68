package main

import "github.com/opvet/opvet/op"

var listCLI = op.CLI(list, op.Command[none, any]{})

var movedCLI = op.CLI(moved, op.Command[none, any]{}) // want `OP101 list.cli.go projects operation "moved" \(main.go:\d+\), which list.go does not declare`
