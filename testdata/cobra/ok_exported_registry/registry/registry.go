// Package registry holds the commands that other packages add as they are initialised.
package registry

import "github.com/spf13/cobra"

type Entry struct{ Command *cobra.Command }

var (
	Entries []Entry
	ByName  = map[string]*cobra.Command{}
)
