package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/output/inventory"
)

// Commands adds a section for the last command of a path from a root, and for each one below it.
func (r *Reference) Commands(path []*inventory.Command, level int) {
	r.command(path, len(path)-1, level)
}

// command describes the last of a path. The commands from the index top on have sections of their own.
func (r *Reference) command(path []*inventory.Command, top, level int) {
	c := path[len(path)-1]
	r.Unknown += len(c.Unresolved)
	r.Heading(level, Code(c.Path))
	summary, help := r.text(c.Description), r.text(c.Help)
	if !strings.HasPrefix(strings.TrimSpace(help), strings.TrimSpace(summary)) {
		r.add(Text(summary))
	}
	r.add(paragraphs(help)...)
	r.add(when(c.Deprecated != nil, strings.TrimSpace("**Deprecated:** "+Text(c.Deprecated.Str()))))
	r.add(when(c.Runs != nil, fenced("text", usage(c))))
	r.add(when(len(c.Aliases) > 0, "Aliases: "+codes(c.Aliases)))

	var rows [][]string
	below := slices.DeleteFunc(slices.Clone(c.Commands), func(sub *inventory.Command) bool { return isTrue(sub.Hidden) })
	for _, sub := range below {
		rows = append(rows, []string{link(sub.Path), Text(firstSentence(sub.Description.Str()))})
	}
	r.table([]string{"Command", "Description"}, rows)
	r.inputs(path, top)
	if example := r.text(c.Example); strings.TrimSpace(example) != "" {
		r.add(fenced("sh", example))
	}
	for _, sub := range below {
		r.command(append(slices.Clip(path), sub), top, level)
	}
}

// usage returns the usage line, with the command's whole path.
func usage(c *inventory.Command) string {
	declared, root := strings.TrimSpace(c.Usage.Str()), strings.Fields(c.Path + " -")[0]
	flags := when(len(c.Flags) > 0 || c.Projection != nil, " [flags]")
	switch rest, named := strings.CutPrefix(declared+" ", c.Name+" "); {
	case declared == "":
		parts := []string{c.Path + flags}
		for _, a := range c.Arguments {
			if word := "<" + a.Name + ">" + when(a.Repeated, "..."); a.Required {
				parts = append(parts, word)
			} else {
				parts = append(parts, "["+word+"]")
			}
		}
		return strings.Join(parts, " ")
	case named:
		return strings.TrimSpace(c.Path+" "+rest) + when(!strings.Contains(strings.ToLower(rest), "[flags]") && !strings.Contains(strings.ToLower(rest), "options]"), flags)
	case strings.HasPrefix(declared, root+" "):
		return declared
	}
	return c.Path + flags + " " + declared
}

// inputs adds the arguments and the flags of the last command of a path.
func (r *Reference) inputs(path []*inventory.Command, top int) {
	c := path[len(path)-1]
	var arguments, flags [][]string
	for _, a := range c.Arguments {
		arguments = append(arguments, r.flag([]string{"<" + a.Name + ">"}, a))
	}
	if c.Projection != nil {
		for _, o := range c.Projection.Options {
			row := []string{
				codes(o.Spellings), Code(o.Type + when(o.Repeated, "[]")), valueOf(o.Default),
				sentences(Text(o.Description), when(o.Required, "Required."), oneOf(words(o.Choices)), when(o.Env != "", "Or set "+Code(o.Env)+".")),
			}
			if o.Positional {
				arguments = append(arguments, row)
			} else if !o.Inherited {
				flags = append(flags, row)
			}
		}
	}
	var listed, parents []string
	for i, owner := range slices.Backward(path) {
		for _, f := range slices.Concat(owner.Flags, owner.Automatic()) {
			if isTrue(f.Hidden) || owner != c && !f.Persistent || slices.Contains(listed, f.Name) {
				continue
			}
			listed = append(listed, f.Name)
			// The flags from above the top of the reference are listed once, at that top.
			if owner == c || len(path)-1 == top {
				flags = append(flags, r.flag(owner.Spellings(f), f))
			} else if parent := link(path[max(i, top)].Path); !slices.Contains(parents, parent) {
				parents = append(parents, parent)
			}
		}
	}
	r.table([]string{"Argument", "Type", "Default", "Description"}, arguments)
	if c.Args != nil {
		r.add(when(len(c.Args.Choices) > 0, "Each argument is one of "+codes(c.Args.Choices)+"."))
	}
	r.table([]string{"Flag", "Type", "Default", "Description"}, flags)
	var notes []string
	for _, group := range c.Groups {
		var names []string
		for _, name := range group.Flags {
			names = append(names, c.Dashed(name))
		}
		notes = append(notes, "Give "+group.Words()+" "+codes(names)+".")
	}
	r.add(sentences(append(notes, when(len(parents) > 0 && c.Runs != nil, "It also takes the global flags of "+strings.Join(parents, " and ")+"."))...))
}

func (r *Reference) flag(spellings []string, f *inventory.Flag) []string {
	usage := r.text(f.Usage)
	if f.Builtin && usage == "" {
		usage = "print the " + f.Name
	}
	return []string{codes(spellings), when(f.Type != "", Code(f.Type)), valueOf(f.Default), sentences(
		Text(usage), when(f.Required, "Required."), oneOf(f.Choices), when(f.Implied.Is(jsonv.String) && f.Type != "count", "Alone, it means "+valueOf(f.Implied)+"."),
		when(len(f.Env) > 0, "Or set "+codes(f.Env)+"."), when(f.Deprecated != nil, "Deprecated: "+cmp.Or(Text(f.Deprecated.Str()), "do not use")),
	)}
}
