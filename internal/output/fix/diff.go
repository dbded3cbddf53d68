package fix

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns c as a unified diff of the file called name, for git apply or patch -p1.
func (c Change) Diff(name string) string {
	return udiff.Unified(header("a/"+name), header("b/"+name), c.Before, c.After)
}

// header spells a file name as git does: in C's quotes if it has special characters, and with a tab
// after it if it has a space, which would otherwise end it.
func header(name string) string {
	var quoted strings.Builder
	for _, b := range []byte(name) {
		switch {
		case b == '"' || b == '\\':
			quoted.Write([]byte{'\\', b})
		case b < ' ' || b > '~':
			fmt.Fprintf(&quoted, `\%03o`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	if quoted.String() != name {
		name = `"` + quoted.String() + `"`
	}
	if strings.Contains(name, " ") {
		name += "\t"
	}
	return name
}
