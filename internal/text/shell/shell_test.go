package shell

import (
	"strings"
	"testing"
)

// spell writes calls with ? for a hole, * after a word that spreads, [] around notation, and + after a partial call.
func spell(calls []Call) string {
	var parts []string
	for _, call := range calls {
		var words []string
		for _, w := range call.Words {
			text := strings.Join(strings.FieldsFunc("<"+w.Text+">", func(r rune) bool { return r == rune(Hole[0]) }), "?")
			if text = text[1 : len(text)-1]; w.Spreads {
				text += "*"
			}
			if w.Notation {
				text = "[" + text + "]"
			}
			words = append(words, text)
		}
		text := strings.Join(words, " ")
		if call.Partial {
			text += " +"
		}
		if call.Tested {
			text = "! " + text
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

func TestLines(t *testing.T) {
	for text, want := range map[string]string{
		"$ A=1 sudo -u me env B=2 app get # all":   "app get",
		"me@host:~$ app get":                       "app get",
		"app get \\\n  --all \\ \n  x":             "app get --all x",
		"app get\n  --all":                         "app get +",
		"app get <name> <some options> >out":       "app get ? ?*",
		`app get --n=$(app count) "$X" "$@" 'a b'`: "app get --n=?* ? ?* a b; app count",
		"app get [--all | -n N] FILE...":           "app get [--all] -n [N] [FILE]",
		"app get|set x":                            "app get +; set x",
		"app get    Show one thing":                "app get +",
		"app get   // show it":                     "app get +",
		"app get # one\napp put # another":         "app get +; app put +",
		"# see # 2\napp get # one\napp put":        "app get; app put",
		"app put '{\n \"a\": 1}' -f":               "app put {\n \"a\": 1} -f",
		"app doesn't parse\n\napp get":             "app get",
		"ls | xargs -I % app get %":                "ls; app get ? +",
		"timeout -k 1 5s app get":                  "app get",
		"cat <<EOF | app put -\nx\nEOF\napp get":   "cat; app put -; app get",
		"app put - <<'EOF'\na: 1\n\nb: 2\nEOF":     "app put -",
		"app get {{.Name}} %s":                     "app get ?* ?*",
	} {
		var calls []Call
		for _, line := range Lines(text, func(line string) bool { return strings.Contains(line, "app") }) {
			calls = append(calls, line.Calls...)
		}
		if got := spell(calls); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
		for _, call := range calls {
			if w := call.Words[0]; !strings.HasPrefix(text[w.Offset:], w.Text) {
				t.Errorf("%q has no %q at %d", text, w.Text, w.Offset)
			}
		}
	}
}

func TestScript(t *testing.T) {
	for text, want := range map[string]string{
		"if app a; then app b; fi":       "! app a; app b",
		"! app a\napp b || true":         "! app a; ! app b; true",
		"app a || exit 1":                "app a; exit 1",
		"app() { other \"$@\"; }\napp a": "other ?*",
		"cat <<EOF\napp a\nEOF\napp b":   "cat; app b",
		"app 'a":                         "",
	} {
		if got := spell(Script(text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestSearchedErrorsAreExpected(t *testing.T) {
	calls := Script("app bad 2>&1 | tee log\ngrep refused log\napp good 2>&1 | tee log\necho\ngrep done log\n")
	if !calls[0].Tested || calls[3].Tested {
		t.Errorf("got %+v", calls)
	}
}
