package driver

import (
	"context"
	"errors"
	"maps"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/settings"
)

// readSettings reads and checks the settings of each module of the user's that has a wanted package.
func (r *run) readSettings(ctx context.Context) error {
	r.modules = map[string]*settings.Settings{}
	r.settings = make([]*settings.Settings, len(r.nodes))
	for _, n := range r.nodes {
		if !n.wanted() {
			continue
		}
		if n.Module.Version != "" { // a dependency's own settings are no concern of its users
			r.settings[n.index] = settings.Default(n.Module.Dir)
			continue
		}
		s := r.modules[n.Module.Dir]
		if s == nil {
			var err error
			if s, err = settings.Find(n.Dir); err != nil {
				return err
			}
			folder := func(importPath string) string { return r.folderOf(ctx, importPath) }
			if err := errors.Join(s.Validate(analyzers.Rules()), s.CheckNames(folder)); err != nil && !r.Lenient {
				return err
			}
			if s.Root != "" {
				r.modules[s.Root] = s
			}
		}
		r.settings[n.index] = s
	}
	return nil
}

// forks returns those that the main modules name. They hold for dependencies too, whose own settings are not read.
func (w *Workspace) forks() library.Forks {
	all := library.Forks{}
	for _, module := range w.toolchain.Modules {
		if s, err := settings.Find(module.Dir); err == nil { // readSettings reports it
			maps.Copy(all, s.Forks)
		}
	}
	return all
}

// folderOf returns the folder of a package, which the requested ones need not import, or "" if there is none.
func (r *run) folderOf(ctx context.Context, importPath string) string {
	if n := r.universe.byID[importPath]; n != nil {
		return n.Dir
	}
	return golist.Locate(ctx, r.workspace.query, importPath)
}
