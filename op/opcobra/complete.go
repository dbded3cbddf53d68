package opcobra

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/opspec/binding"
)

// completions offers the words for an option that start with what is typed.
func completions(o *binding.Option, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	for _, choice := range choices(o) {
		words = append(words, binding.Word(choice))
	}
	switch {
	case o.Pairs, o.Secret:
		return nil, cobra.ShellCompDirectiveNoFileComp
	case len(words) > 0:
	case o.Type == "string":
		return nil, cobra.ShellCompDirectiveDefault // it may well be a file's name
	case o.Type == "boolean" && !o.Parse:
		words = []string{"true", "false"}
	}
	var earlier []string
	prefix := ""
	if i := strings.LastIndex(typed, o.Split); o.Split != "" && i >= 0 {
		earlier, prefix = strings.Split(typed[:i], o.Split), typed[:i+len(o.Split)]
	}
	var matches []string
	for _, word := range words {
		if strings.HasPrefix(prefix+word, typed) && !slices.Contains(earlier, word) {
			matches = append(matches, prefix+word)
		}
	}
	return matches, cobra.ShellCompDirectiveNoFileComp
}

// complete offers words for the next positional.
func (l *line) complete(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	l.reset() // cobra's own probing parse has left a "--" behind
	words, err := l.positionals(args)
	next := len(words)
	if l.variadic() {
		next = min(next, len(l.bound.Positionals)-1)
	}
	if err != nil || next >= len(l.bound.Positionals) {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completions(l.bound.Positionals[next], typed)
}
