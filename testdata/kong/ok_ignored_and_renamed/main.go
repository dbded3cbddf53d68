// Parses normally: each field that would collide is skipped, renamed, unexported or a positional argument.
package main

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

type common struct{ Debug bool }

type grammar struct {
	*common
	Debug    bool
	debug    bool
	Internal bool `name:"debug" kong:"-"`
	Legacy   bool `name:"debug"`
	LogLevel string
	Level    string `name:"log-level"`
	Show     struct {
		Debug string `arg:""`
	} `cmd:""`
}

func main() {
	_, err := kong.Must(&grammar{}, kong.IgnoreFields(`grammar\.Legacy`), kong.FlagNamer(strings.ToLower)).Parse([]string{"show", "x"})
	fmt.Println(err)
}
