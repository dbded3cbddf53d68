package library

import (
	"slices"
	"strings"
)

// This file holds what is known of packages that declare nothing. Each list goes by full import paths.

// Standard reports whether an import path has the form of the standard library's.
func Standard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}

// Environment reports whether a function or variable, "Name" or "Type.Name", gives something from outside
// the program. With the user's input and a root's arguments, these are the only sources of free values.
func Environment(path, name string) bool {
	switch path {
	case "os":
		return slices.Contains(osInputs, name)
	case "os/user":
		return name == "Current"
	case "os/exec":
		return name == "LookPath"
	case "golang.org/x/term", "github.com/mattn/go-isatty":
		return name == "IsTerminal"
	}
	return false
}

var osInputs = strings.Fields(`Getenv LookupEnv Environ Getwd Hostname Getuid Geteuid Executable
	UserHomeDir UserConfigDir UserCacheDir ReadFile ReadDir Stat Lstat Open`)

// Fails reports whether a function of a dependency returns a new error, and never nil.
func Fails(path, name string) bool {
	switch path {
	case "github.com/pkg/errors", "golang.org/x/xerrors", "github.com/go-errors/errors", "github.com/cockroachdb/errors", "github.com/juju/errors":
		return name == "New" || name == "Errorf"
	}
	return false
}

// ServesTools reports whether a package without a model is known to serve tools, or known not to. Any other is told by
// whether it names the method that lists them, which a server may leave to a package of its own, and telemetry names too.
func ServesTools(path string) (serves, known bool) {
	serves = path == "github.com/FreePeak/cortex/pkg/server"
	return serves, serves || strings.HasPrefix(path, "go.opentelemetry.io/otel/semconv/")
}

// Exits reports whether the functions or methods of a package that have this name never return.
func Exits(path, name string) bool {
	switch path {
	case "os", "syscall":
		return name == "Exit"
	case "runtime":
		return name == "Goexit"
	case "log", "github.com/sirupsen/logrus", "go.uber.org/zap", "github.com/charmbracelet/log", "github.com/apex/log":
		return slices.Contains(logExits, name)
	case "k8s.io/klog", "k8s.io/klog/v2", "github.com/golang/glog":
		return slices.Contains(logExits, name) || name == "Exit" || name == "Exitf" || name == "Exitln"
	}
	return false
}

var logExits = strings.Fields("Fatal Fatalf Fatalln Fatalw Panic Panicf Panicln Panicw")
