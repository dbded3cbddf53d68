package document

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/opvet/opvet/internal/text/prose"
	"github.com/opvet/opvet/internal/text/shell"
)

// workflow reads the scripts of the steps of a GitHub workflow or action, whose text begins at offset.
func (r *reader) workflow(text string, offset int) {
	var root yaml.Node
	if !r.wanted(text) || !strings.Contains(text, "run:") || yaml.Unmarshal([]byte(text), &root) != nil {
		return
	}
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	moves := strings.Contains(text, "working-directory")
	var visit func(*yaml.Node)
	visit = func(n *yaml.Node) {
		for i, child := range n.Content {
			isScript := n.Kind == yaml.MappingNode && i%2 == 1 && n.Content[i-1].Value == "run" && child.Kind == yaml.ScalarNode
			if visit(child); !isScript || child.Line >= len(starts) || !r.wanted(child.Value) {
				continue
			}
			start := starts[child.Line-1] + child.Column - 1
			if child.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
				start = starts[child.Line]
			}
			places := align(child.Value, text, start)
			for _, call := range shell.Script(shell.Expressions(child.Value)) {
				for i, w := range call.Words {
					call.Words[i].Offset = places[w.Offset]
				}
				call.Moved = call.Moved || moves
				r.add([]prose.Reference{{Call: call, Setting: prose.Run}}, offset)
			}
		}
	}
	visit(&root)
}

// align returns where each byte of a scalar's value is written in a text, from start on. The value lacks
// the quotes, the escapes and the indentation, and may have other space.
func align(value, text string, start int) []int {
	places := make([]int, len(value))
	start = min(start, len(text))
	for i := range len(value) {
		places[i] = start
		if strings.IndexByte(" \t\r\n", value[i]) >= 0 {
			continue
		}
		if skipped := strings.IndexByte(text[start:], value[i]); skipped >= 0 {
			places[i], start = start+skipped, start+skipped+1
		}
	}
	return places
}
