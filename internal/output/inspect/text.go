package inspect

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/internal/output/report"
)

const unknown = inventory.Unknown

// text writes blocks: a heading, and rows whose columns line up.
type text struct{ *tabwriter.Writer }

func (t text) heading(title string, at finding.Position, notes ...string) {
	notes = slices.DeleteFunc(append(notes, where(at)), func(note string) bool { return note == "" })
	fmt.Fprintln(t, report.Printable(title+"  ("+strings.Join(notes, ", ")+")"))
}

func (t text) row(cells ...string) {
	for i := range cells {
		cells[i] = report.Printable(strings.ReplaceAll(cells[i], "\t", " "))
	}
	fmt.Fprintln(t, "  "+strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func (t text) unresolved(list []inventory.Unresolved) {
	for _, u := range list {
		t.row("unresolved: " + u.Why + " (" + where(u.Position) + ")")
	}
}

func where(at finding.Position) string { return fmt.Sprintf("%s:%d", at.File, at.Line) }

func when(cond bool, word string) string {
	if cond {
		return word
	}
	return ""
}

func words(list ...string) string {
	return strings.Join(slices.DeleteFunc(list, func(word string) bool { return word == "" }), ", ")
}

func writeText(w io.Writer, page *Page) error {
	t := text{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	for _, operation := range page.Operations {
		t.operation(operation)
	}
	for _, prompt := range page.Prompts {
		t.prompt(prompt)
	}
	for _, resource := range page.Resources {
		t.resource(resource)
	}
	for _, root := range page.Commands {
		for c := range root.Tree() {
			t.command(c)
		}
	}
	if len(page.Unresolved) > 0 {
		fmt.Fprintln(t, "elsewhere")
		t.unresolved(page.Unresolved)
	}
	return t.Flush()
}

func (t text) operation(o *inventory.Operation) {
	t.heading("operation "+cmp.Or(o.Name, unknown), o.Position, o.Library)
	surfaces := []string{when(slices.Contains(o.Surfaces, "mcp"), "MCP tool"), when(slices.Contains(o.Surfaces, "cli") && len(o.Commands) == 0, "a command line")}
	for _, path := range o.Commands {
		surfaces = append(surfaces, "command "+strconv.Quote(path))
	}
	t.row("surfaces: " + cmp.Or(words(surfaces...), "none seen"))
	t.row(fmt.Sprintf("tokens: %s%d", when(o.Description.Is(jsonv.Unknown) || !o.Input.Known(), "at least "), o.Tokens))
	for _, property := range o.Input.Get("properties").Fields() {
		required := slices.Contains(o.Input.Get("required").Strings(), property.Key)
		t.row(property.Key, inventory.TypeOf(property.Value), words(when(required, "required"), defaultOf(property.Value.Get("default"))))
	}
	for _, e := range o.Errors {
		t.row(fmt.Sprintf("error %s: %s (exit status %d)", e.Code, e.Message, e.Exit))
	}
	t.unresolved(o.Unresolved)
}

func (t text) prompt(p *inventory.Primitive) {
	t.heading("prompt "+cmp.Or(p.Name, unknown), p.Position, p.Library)
	for _, a := range p.Arguments {
		t.row(a.Name, "string", mark(a.Required, "required"))
	}
	t.unresolved(p.Unresolved)
}

func (t text) resource(r *inventory.Primitive) {
	t.heading("resource "+when(r.Template, "template ")+cmp.Or(r.URI, unknown), r.Position, r.Name, r.MIMEType.Str(), r.Library)
	t.unresolved(r.Unresolved)
}

// mark returns word if value is there at all, with a question mark if it is not known.
func mark(value *jsonv.Node, word string) string {
	return when(value != nil, word+when(value.Is(jsonv.Unknown), unknown))
}

func defaultOf(value *jsonv.Node) string { return when(value != nil, "default "+valueOf(value)) }

func valueOf(value *jsonv.Node) string {
	if value == nil || !value.Known() {
		return unknown
	}
	return value.String()
}

func (t text) command(c *inventory.Command) {
	t.heading("command "+cmp.Or(c.Path, unknown), c.Position, when(len(c.Aliases) > 0, "also "+strings.Join(c.Aliases, " ")),
		mark(c.Hidden, "hidden"), mark(c.Deprecated, "deprecated"), c.Library)
	if c.Args != nil {
		t.row("arguments: " + argsOf(c.Args))
	}
	if c.Projection != nil {
		t.projection(c.Projection)
	}
	for _, a := range c.Arguments {
		t.row("<"+cmp.Or(a.Name, unknown)+">", cmp.Or(a.Type, unknown), words(when(a.Required, "required"), defaultOf(a.Default), oneOf(a.Choices)))
	}
	for _, flag := range c.Flags {
		t.row(words(c.Spellings(flag)...), cmp.Or(flag.Type, unknown),
			words(when(flag.Required, "required"), when(flag.Persistent, "persistent"), when(flag.Builtin, "built in"),
				mark(flag.Hidden, "hidden"), mark(flag.Deprecated, "deprecated"), defaultOf(flag.Default), when(flag.Implied != nil, "alone "+valueOf(flag.Implied)),
				oneOf(flag.Choices), when(len(flag.Env) > 0, "$"+strings.Join(flag.Env, " $"))))
	}
	for _, group := range c.Groups {
		t.row(group.Words() + ": " + c.Dashed(strings.Join(group.Flags, " "+c.Dashed(""))))
	}
	t.unresolved(c.Unresolved)
}

func oneOf(choices []string) string {
	return when(len(choices) > 0, "one of "+strings.Join(choices, "|"))
}

func argsOf(a *inventory.Args) string {
	return words(a.Count(), oneOf(a.Choices), when(a.Partial, "checked further"))
}

func (t text) projection(p *inventory.Projection) {
	t.row("projects " + p.Operation + " in " + words(p.File, when(p.MapInput, "maps input"), when(p.Confirm, "confirms"), when(p.ExitCode, "sets the exit status")))
	for _, o := range p.Options {
		t.row(o.Key, "<- "+strings.Join(o.Spellings, ", "), o.Type+when(o.Repeated, "[]"), words(notesOf(o)...))
	}
}

// notesOf says how an option is read, besides its spellings and its type.
func notesOf(o inventory.Option) []string {
	return slices.DeleteFunc([]string{
		when(o.Required, "required"), when(o.Relaxed, "relaxed"), when(o.Inherited, "inherited"), when(o.Parsed, "parsed"),
		when(o.Env != "", "or $"+o.Env), when(o.Split != "", "split on "+strconv.Quote(o.Split)), defaultOf(o.Default),
	}, func(note string) bool { return note == "" })
}
