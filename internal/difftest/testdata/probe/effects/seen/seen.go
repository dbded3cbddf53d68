// Package seen collects what a generated program has read.
package seen

import "fmt"

// Text is what it has read so far.
var Text string

// Out adds to Text.
func Out(values ...any) { Text += fmt.Sprintln(values...) }

// Panicked is set if it has recovered from a panic while it was set up.
var Panicked bool
