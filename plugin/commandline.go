package plugin

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/opvet/opvet/internal/settings"
)

// A commandLine is as much of golangci-lint's as decides which code is linted. golangci-lint tells a plugin
// none of it before it looks into its cache. A wrong reading can only keep a cached issue for too long.
type commandLine struct {
	lints  bool // the command is run, and not one such as linters or fmt
	config string
	tags   []string
	paths  []string
}

func parseCommandLine(args []string) (c commandLine) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVarP(&c.config, "config", "c", "", "")
	flags.StringSliceVar(&c.tags, "build-tags", nil, "")
	flags.ParseErrorsAllowlist.UnknownFlags = true
	_ = flags.Parse(args) // golangci-lint has accepted them
	// An unknown flag may or may not take the next word, so any word that is a file or a folder counts as a path.
	if i := slices.Index(args, "run"); i >= 0 {
		c.lints = true
		for _, arg := range args[i+1:] {
			path := strings.TrimSuffix(arg, "...")
			if _, err := os.Stat(path); err == nil && arg != c.config {
				c.paths = append(c.paths, path)
			}
		}
	}
	return c
}

// modules returns the folders of the modules that the paths are in.
func (c commandLine) modules() (dirs []string) {
	for _, path := range append(c.paths, ".") {
		if abs, err := filepath.Abs(path); err == nil && settings.ModuleRoot(abs) != "" {
			dirs = append(dirs, settings.ModuleRoot(abs))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// buildTags returns those of the configuration file, if that is YAML or JSON, and those of the flag.
func (c commandLine) buildTags() []string {
	var config struct {
		Run struct {
			BuildTags []string `yaml:"build-tags"`
		}
	}
	data, _ := os.ReadFile(cmp.Or(c.config, c.findConfig())) // there need not be one
	_ = yaml.Unmarshal(data, &config)
	return append(config.Run.BuildTags, c.tags...)
}

// findConfig looks where golangci-lint does: in the working folder, from the first path upwards, and at home.
func (c commandLine) findConfig() string {
	dirs := []string{"."}
	dir, _ := filepath.Abs(append(c.paths, ".")[0])
	for ; dir != dirs[len(dirs)-1]; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, home)
	}
	for _, dir := range dirs {
		for _, extension := range []string{"json", "toml", "yaml", "yml"} {
			name := filepath.Join(dir, ".golangci."+extension)
			if _, err := os.Stat(name); err == nil {
				return name
			}
		}
	}
	return ""
}
