package stdlib

import (
	"math"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
)

// installHeredoc models MakeNowJust/heredoc, in which many programs wrap all their help.
// Its loop over every character would take more steps than a helper may.
func installHeredoc(env *adapter.Env) {
	doc := text1(unindent)
	funcs := adapter.Funcs{"Doc": doc, "Docf": eval.Split(func(c *eval.Call) eval.Value {
		if format, known := eval.Text(c.Args[0]); known {
			c.Args = []eval.Value{format.Derive(unindent(format.Text)), c.Args[1]}
		}
		return sprintf(c)
	}, 0)}
	for _, path := range []string{"github.com/MakeNowJust/heredoc", "github.com/MakeNowJust/heredoc/v2"} {
		env.Libraries[path] = reading{path, funcs}
	}
}

// unindent is heredoc.Doc. It leaves a first line that follows the opening quote as it is.
func unindent(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	lines, margin := strings.Split(rest, "\n"), math.MaxInt
	for i, line := range lines {
		if indent := len(line) - len(strings.TrimLeft(line, " \t")); indent < len(line) {
			margin = min(margin, indent)
		} else if i == len(lines)-1 && indent < margin {
			lines[i] = ""
		}
	}
	for i, line := range lines {
		if len(line) >= margin {
			lines[i] = line[margin:]
		}
	}
	if first == text {
		return text
	}
	return strings.TrimPrefix(first+"\n", "\n") + strings.Join(lines, "\n")
}
