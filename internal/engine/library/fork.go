package library

import "strings"

// Forks maps the import path of a fork, or of its module, to that of the library which it copies.
// The zero value knows the well-known forks.
type Forks map[string]string

// Origin returns the import path under which a package is modelled, which for most is their own.
func (f Forks) Origin(path string) string {
	switch path {
	case MinioCLI, "github.com/codegangsta/cli", "gopkg.in/urfave/cli.v1":
		return UrfaveV1
	case Fisk, "github.com/alecthomas/kingpin", "gopkg.in/alecthomas/kingpin.v2":
		return Kingpin
	case "github.com/mitchellh/cli":
		return HashiCorp
	}
	if len(f) == 0 {
		return path
	}
	for module := path; ; {
		if origin, ok := f[module]; ok {
			if origin = Forks(nil).Origin(origin + path[len(module):]); Modelled(origin) || Beside(origin) {
				return origin
			}
		}
		slash := strings.LastIndexByte(module, '/')
		if slash < 0 {
			return path
		}
		module = module[:slash]
	}
}

// The well-known forks in which adapters model a difference.
const (
	MinioCLI = "github.com/minio/cli"
	Fisk     = "github.com/choria-io/fisk"
)

// Forkable reports whether path is that of a modelled package, or of the module that holds one.
func Forkable(path string) bool {
	for _, pkg := range [...]string{"", "/mcp", "/jsonschema"} {
		if Modelled(Forks(nil).Origin(path + pkg)) {
			return true
		}
	}
	return false
}
