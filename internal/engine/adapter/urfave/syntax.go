package urfave

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

func (l *Library) syntax() *model.Syntax {
	s := &model.Syntax{OneDash: true, ChecksPath: true, Flags: []string{"help", "h", "generate-bash-completion"}, Commands: []string{"help", "h"}, NamesValues: true}
	if s.OneSpelling, s.Reorders = l.v2, l.v1; !l.v2 {
		s.Numbers, s.Flags[2], s.RootCommands = true, "generate-shell-completion", []string{"completion"}
	}
	return s
}

// describeParsing records the fields that change how a command line is read.
func (n *node) describeParsing() {
	l := n.lib
	set := func(fields ...string) bool {
		return slices.ContainsFunc(fields, func(name string) bool {
			v := n.Source.Field(name)
			return v != eval.Nil{} && !l.Name(v).Is("") && v != eval.Truth(false)
		})
	}
	n.Clusters, n.Abbreviates = set("UseShortOptionHandling"), set("PrefixMatchCommands", "SuggestCommandFunc")
	n.Fallback = set("DefaultCommand")
	if set("StopOnNthArg") {
		n.FlagsFirst = model.Unsure
	}
	// The program's own help flag may have any names.
	if l.Variable(l.Path+".HelpFlag") != (ownFlag{}) {
		l.flagsOf(l.Variable(l.Path+".HelpFlag"), func(f *flag) {
			for _, name := range append([]model.Name{f.Name, f.Short}, f.Aliases...) {
				if name.Given() && !slices.Contains(l.dialect.Syntax.Flags, name.Text) {
					l.dialect.Syntax.Flags = append(l.dialect.Syntax.Flags, name.Text)
				}
			}
		})
	}
}
