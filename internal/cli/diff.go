package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/openrpc"
	"github.com/opvet/opvet/internal/revision"
	"github.com/opvet/opvet/internal/settings"
)

func newDiffCommand() *cobra.Command {
	g := &gate{}
	cmd := &cobra.Command{
		Use:   "diff BASE [HEAD]",
		Short: "Call each change between two git revisions breaking or compatible",
		Long: "Call each change to the module's programs between two git revisions breaking or compatible.\n" +
			"It reads their source, and needs no manifest. Without HEAD it takes the working tree.\n" +
			"A change that breaks, or that cannot be told, exits 1 until it is accepted.",
		Example: "  opvet diff origin/main\n  opvet diff v1.4.0 v1.5.0 --format markdown\n" +
			`  opvet diff origin/main --accept "sync --force was deprecated in v1.2"`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return fmt.Errorf("usage: %s", cmd.UseLine())
			}
			return nil
		},
		RunE: g.compareRevisions,
	}
	g.register(cmd)
	return cmd
}

func (g *gate) compareRevisions(cmd *cobra.Command, args []string) error {
	s, err := g.start(cmd)
	if err != nil {
		return err
	}
	if s.Root == "" {
		return errors.New("there is no go.mod here or above; run this in the module whose programs it should compare")
	}
	if g.base, err = revision.Find(cmd.Context(), s.Root, args[0]); err == nil && len(args) > 1 {
		g.head, err = revision.Find(cmd.Context(), s.Root, args[1])
	}
	if err != nil {
		return err
	}
	var before map[string]program
	var beforeErr error
	var reading sync.WaitGroup
	reading.Go(func() { before, beforeErr = programsAt(cmd, g.base, s) }) // two revisions take turns at the checkout
	after, err := programsAt(cmd, g.head, s)
	if reading.Wait(); err != nil || beforeErr != nil {
		return cmp.Or(err, beforeErr)
	}
	programs := pairPrograms(before, after)
	if !slices.ContainsFunc(programs, func(p versions) bool { return p.old != nil && !p.old.Empty() || p.cur != nil && !p.cur.Empty() }) {
		var reasons []string
		for _, p := range after {
			reasons = append(reasons, p.doc.Unanalysed...)
		}
		return fmt.Errorf("neither side has a command or a tool that opvet can see, so there is nothing to compare%s", because(reasons))
	}
	return g.judge(cmd, programs)
}

// program is a main package or an OpenRPC document, as one revision has it.
type program struct {
	source string // its import path, or the document's file
	doc    *manifest.Document
}

// programsAt returns, by name, the programs of a revision, or with nil those of the working tree.
// A revision is read with its own settings, but today's say which programs are helpers too.
func programsAt(cmd *cobra.Command, rev *revision.Revision, today *settings.Settings) (map[string]program, error) {
	if rev == nil {
		return programsIn(cmd, today, today, nil)
	}
	var folder string
	if dir, err := cache.Dir(); err == nil {
		folder = cache.Checkouts(dir)
	}
	checkout, err := rev.Checkout(cmd.Context(), folder)
	if err != nil {
		return nil, err
	}
	defer checkout.Close()
	var programs map[string]program
	s, err := settings.Find(checkout.Dir)
	if err == nil && s.Root == checkout.Dir { // otherwise the module did not exist yet
		programs, err = programsIn(cmd, s, today, checkout.Env)
	}
	if err != nil {
		return nil, fmt.Errorf("in %s: %s", rev.Name, strings.ReplaceAll(err.Error(), checkout.Dir+string(filepath.Separator), ""))
	}
	return programs, nil
}

func programsIn(cmd *cobra.Command, s, today *settings.Settings, env []string) (map[string]program, error) {
	programs := map[string]program{}
	for _, m := range s.Manifests {
		if m.OpenRPC == "" {
			continue
		}
		data, err := readInput(cmd, s.Path(m.OpenRPC))
		if err != nil {
			return nil, err
		}
		normal, faults := openrpc.Normalize(data)
		if normal == nil {
			return nil, fmt.Errorf("%s:%s", m.OpenRPC, faults[slices.IndexFunc(faults, func(f manifest.Fault) bool { return !f.Harmless })])
		}
		doc, err := manifest.ReadFresh(normal.Bytes())
		if err != nil {
			return nil, err
		}
		programs[programName(s.Root, s.Path(m.File))] = program{m.OpenRPC, doc}
	}
	if !hasGoFiles(s.Root) {
		return programs, nil
	}
	all, err := analyseDrafts(cmd, s, golist.Query{Dir: s.Root, Env: env})
	if err != nil {
		return nil, err
	}
	users := map[string]int{}
	for _, d := range all {
		users[d.File]++
	}
	for _, d := range all {
		folder := nearbyFrom(s.Root, d.PackageDir)
		if d.Helper || today.IsHelper(d.Package, filepath.Join(today.Root, folder)) {
			continue
		}
		doc, err := manifest.ReadFresh(d.Bytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.Package, err)
		}
		name := programName(s.Root, d.File)
		if users[d.File] > 1 {
			name = "./" + filepath.ToSlash(folder)
		}
		programs[name] = program{d.Package, doc}
	}
	return programs, nil
}

// hasGoFiles tells a module that only lists documents from one that the go command can load.
func hasGoFiles(root string) bool {
	found := false
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error { // it passes over what it cannot read
		if found = strings.HasSuffix(name, ".go"); found {
			return fs.SkipAll
		}
		if err == nil && entry.IsDir() && name != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// pairPrograms pairs the programs that have one source, or else one name, as when a main package moves.
func pairPrograms(before, after map[string]program) []versions {
	left := maps.Clone(before)
	var programs []versions
	for _, name := range slices.Sorted(maps.Keys(after)) {
		p := versions{program: name, cur: after[name].doc}
		for oldName, old := range left {
			if old.source == after[name].source && (oldName == name || after[oldName].doc == nil) {
				p.old = old.doc
				delete(left, oldName)
				break
			}
		}
		programs = append(programs, p)
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		if i := slices.IndexFunc(programs, func(p versions) bool { return p.program == name && p.old == nil }); i >= 0 {
			programs[i].old = left[name].doc
		} else {
			programs = append(programs, versions{program: name, old: left[name].doc})
		}
	}
	return programs
}
