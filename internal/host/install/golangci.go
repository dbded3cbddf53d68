package install

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"
)

//go:embed golangci.txtar
var golangciFiles []byte

const golangciModule = "github.com/golangci/golangci-lint/v2"

var golangciLint = &Host{
	Name: "golangci-lint", module: golangciModule, prepare: prepareGolangci,
	Advice: func(path string) string {
		return fmt.Sprintf(`Add to .golangci.yml:

    version: "2"
    linters:
      enable: [opvet]
      settings:
        custom:
          opvet:
            type: module

and run: %s run
`, path)
	},
}

func prepareGolangci(b *build, version string) ([]string, error) {
	if err := b.extract(golangciFiles); err != nil {
		return nil, err
	}
	if err := b.require("-require=" + golangciModule + "@" + version); err != nil {
		return nil, err
	}
	// golangci-lint trusts the results that it cached under its version, so that must change with the plugin's code.
	ids, err := b.run("list", "-deps", "-export", "-f={{.BuildID}}", modulePath+"/plugin")
	return []string{fmt.Sprintf("-ldflags=-X main.version=%s+opvet.%.6x", strings.TrimPrefix(version, "v"), sha256.Sum256(ids))}, err
}
