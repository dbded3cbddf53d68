package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/internal/text/grammar"
	"github.com/opvet/opvet/internal/text/prose"
)

// A toolbox is the tools of a module, for the texts that name them.
type toolbox struct {
	packages     []Package
	tools, words []string // sorted
	// servers holds the import paths of the programs whose tools are all known.
	servers []string
}

func newToolbox(packages []Package) *toolbox {
	b := &toolbox{packages: packages}
	for _, p := range packages {
		if o := p.Offer; o != nil {
			b.tools, b.words = append(b.tools, o.Tools...), append(b.words, o.Words...)
			if o.Serves && !o.MoreTools {
				b.servers = append(b.servers, o.Programs[0].Path)
			}
		}
	}
	slices.Sort(b.tools)
	slices.Sort(b.words)
	b.tools, b.words = slices.Compact(b.tools), slices.Compact(b.words)
	return b
}

// A stray is the mention of something that does not exist.
type stray struct {
	prose.Mention
	message string
}

// check returns the tools and arguments that a text of the package p tells its reader to use, and that nothing in the module has.
func (b *toolbox) check(t *ir.Text, p Package) (strays []stray) {
	text := t.Value
	if !slices.ContainsFunc(p.Programs, func(path string) bool { return slices.Contains(b.servers, path) }) || !strings.ContainsAny(text, "_-") {
		return nil
	}
	for _, mention := range prose.Tools(text, t.Role != ir.Message) {
		if b.has(mention.Name) || !b.resembles(mention) {
			continue
		}
		strays = append(strays, stray{mention, fmt.Sprintf("the advice fails: there is no tool %s%s", mention.Name, hint("", b.nearest(mention.Name)))})
	}
	for _, mention := range prose.Arguments(text) {
		if !b.has(mention.Name) && strings.Contains(mention.Name, "_") {
			strays = append(strays, stray{mention, fmt.Sprintf("the advice fails: no tool has an argument %s%s", mention.Name, hint("", spelling.Nearest(mention.Name, b.words)))})
		}
	}
	return strays
}

func (b *toolbox) has(name string) bool {
	_, isTool := slices.BinarySearch(b.tools, name)
	_, isWord := slices.BinarySearch(b.words, name)
	// A server may put a prefix before all its names, and leave it out in prose.
	return isTool || isWord || written(b.packages, name) || slices.ContainsFunc(b.tools, func(tool string) bool { return strings.HasSuffix(tool, "_"+name) })
}

// resembles reports whether a name is meant as one of the module's tools: it begins as one of them does, or the
// text calls it a tool and it is written in their style.
func (b *toolbox) resembles(mention prose.Mention) bool {
	cut := strings.IndexAny(mention.Name, "_-")
	head, separator := mention.Name[:cut+1], mention.Name[cut:cut+1]
	return slices.ContainsFunc(b.tools, func(tool string) bool {
		return separator == "_" && strings.HasPrefix(tool, head) || mention.Sure && strings.Contains(tool, separator) && (separator == "_" || strings.HasPrefix(tool, head))
	})
}

func (b *toolbox) nearest(name string) string {
	parts := func(name string) []string {
		return slices.Sorted(slices.Values(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' })))
	}
	if i := slices.IndexFunc(b.tools, func(tool string) bool { return slices.Equal(parts(tool), parts(name)) }); i >= 0 {
		return b.tools[i]
	}
	return grammar.Nearest(name, b.tools)
}
