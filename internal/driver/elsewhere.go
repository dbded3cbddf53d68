package driver

import (
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/driver/golist"
)

// mentionedIn returns the test of whether a file of the modules, for any build, imports a package and
// holds a name. It reads them on first use. What cannot be read may mention anything.
func mentionedIn(modules []golist.Folder) func(path, name string) bool {
	read := sync.OnceValues(func() (map[string][]string, error) { return importers(modules) })
	return func(path, name string) bool {
		texts, err := read()
		return err != nil || slices.ContainsFunc(texts[path], func(text string) bool { return strings.Contains(text, name) })
	}
}

// importers returns, by import path, the texts of the files that import it.
func importers(modules []golist.Folder) (map[string][]string, error) {
	texts := map[string][]string{}
	for _, module := range modules {
		for name, err := range golist.GoFiles(module.Dir) {
			if err != nil {
				return nil, err
			}
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			data, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, data, parser.ImportsOnly)
			if err != nil {
				return nil, err
			}
			text := string(data)
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
				texts[path] = append(texts[path], text)
			}
		}
	}
	return texts, nil
}
