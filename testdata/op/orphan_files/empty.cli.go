package main // want `OP101 empty.cli.go has no sibling empty.go`
