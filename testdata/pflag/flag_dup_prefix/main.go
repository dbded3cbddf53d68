// Panics because a constant prefix and a suffix spell a name that is already defined.
package main

import (
	"fmt"

	"github.com/spf13/pflag"
)

const cachePrefix = "cache-"

func addStore(fs *pflag.FlagSet, prefix string) {
	fs.String(prefix+"dir", "", "directory")
	fs.Int(prefix+"size", 0, "megabytes")
}

func main() {
	fs := pflag.NewFlagSet("app", pflag.ContinueOnError)
	fs.String("cache-dir", "", "cache directory")
	addStore(fs, cachePrefix) // want `OP301 --cache-dir of the set "app" is already defined`
	fmt.Println(fs.Parse(nil))
}
