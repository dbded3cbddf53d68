// Package prose finds what English text tells its reader to run or to use.
package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/opvet/opvet/internal/text/shell"
)

// Hole stands for a part of a text that is not known.
const Hole = shell.Hole

// Setting is how sure it is that some words are a whole command line.
type Setting uint8

// The settings, from the least sure.
const (
	// Loose words begin with the program's name, and may as well be a sentence or a program's output.
	Loose Setting = iota
	// Quoted words are a command line, or a part of one, within a sentence.
	Quoted
	// Shown words are a command line for the reader to type.
	Shown
	// Run words are a command line that a script runs.
	Run
)

// Reference is a command line in a text.
type Reference struct {
	shell.Call
	Setting Setting
	// Inline is set if it stands within a sentence.
	Inline bool
}

// Block returns the command lines of a block of code or of help, each of which has a line to itself.
// wanted picks lines by their raw text. A line that is shown to fail, or to be out of date, is left out.
func Block(text string, setting Setting, wanted func(string) bool) (found []Reference) {
	lines := shell.Lines(text, wanted)
	session := len(lines) > 0 && (strings.HasPrefix(strings.TrimLeft(text, " \t\n"), "$ ") || slices.ContainsFunc(lines, func(l shell.Line) bool { return l.Prompted }))
	for _, line := range lines {
		if disowned(text, line) {
			continue
		}
		for _, call := range line.Calls {
			ref := Reference{Call: call, Setting: setting}
			if line.Prompted {
				ref.Setting = Shown
			} else if session || sentence(call) {
				ref.Setting = Loose
			}
			found = append(found, ref)
		}
	}
	return found
}

// sentence reports whether the words of a call read like English.
func sentence(call shell.Call) bool {
	last := call.Words[len(call.Words)-1]
	if !last.Quoted && len(last.Text) > 2 && strings.ContainsAny(last.Text[len(last.Text)-1:], ".:,!?") && !strings.HasSuffix(last.Text, "..") && !strings.HasSuffix(last.Text, "/.") {
		return true
	}
	return slices.ContainsFunc(call.Words[1:], func(w shell.Word) bool { return !w.Quoted && Filler(w.Text) })
}

// Filler reports whether a word belongs to sentences, and hardly to command lines.
func Filler(word string) bool { return slices.Contains(fillers, word) }

var fillers = strings.Fields("is are was were will can cannot could should must may has have does the an and or not with without that which when if of to for from by uses needs requires supports provides")

// disowned reports whether the comments on a line, or its output, say that it is wrong or old.
func disowned(text string, line shell.Line) bool {
	if _, comment, ok := strings.Cut(text[line.Start:line.End], " #"); ok && (Denies(comment) || fails(comment) || hasWord(comment, contrasts)) {
		return true
	}
	for end := strings.LastIndexByte(text[:line.Start], '\n'); end >= 0; {
		start := strings.LastIndexByte(text[:end], '\n')
		other := strings.TrimSpace(text[start+1 : end])
		end = start
		if strings.HasPrefix(other, "#") {
			if Denies(other) || Contrasts(other) {
				return true
			}
			break
		} else if other == "" {
			break
		}
	}
	output, _, _ := strings.Cut(strings.TrimPrefix(text[line.End:], "\n"), "\n")
	return fails(output)
}

// fails reports whether a line is a program's complaint about its command line.
func fails(line string) bool {
	line = strings.ToLower(strings.TrimLeft(line, " \t#>=→"))
	return strings.HasPrefix(line, "error") || slices.ContainsFunc(complaints, func(c string) bool { return strings.Contains(line, c) })
}

var complaints = []string{"unknown flag", "unknown command", "unknown shorthand", "not defined", "incorrect usage", "invalid argument", "invalid value", "error:", "required flag"}

// Denies reports whether a sentence says that what it names is wrong, gone or yet to come.
func Denies(sentence string) bool {
	sentence = strings.ToLower(sentence)
	return hasWord(sentence, denials) || slices.ContainsFunc(denyingPhrases, func(p string) bool { return strings.Contains(sentence, p) })
}

var (
	denials        = strings.Fields("wrong incorrect deprecated removed renamed replaced replaces retired obsolete legacy formerly previously planned proposed future hypothetical unimplemented nonexistent non-existent typo misspelled mistyped todo")
	denyingPhrases = []string{"no longer", "not yet", "not exist", "n't exist", "not work", "n't work", "not support", "not valid", "not implemented", "there is no", "there's no", "coming soon", "and lower", "or lower", "and earlier", "or earlier", "and older", "or older", "older version", "earlier version", "previous version", "prior to v", "used to be", "will fail", "❌", "✗", "✘"}
	// contrasts head the wrong half of a pair of examples.
	contrasts = strings.Fields("bad old before don't avoid never fails instead")
)

// Contrasts reports whether a caption introduces the wrong or the old half of a pair of examples.
func Contrasts(caption string) bool {
	words := wordsOf(caption)
	return len(words) > 0 && (slices.Contains(contrasts, words[0]) || len(words) > 1 && words[0] == "do" && words[1] == "not" || words[0] == "invalid" || len(words) <= 4 && hasWord(caption, contrasts))
}

// Negates reports whether the words just before a mention tell the reader not to use it.
func Negates(before string) bool {
	words := wordsOf(before[strings.LastIndexAny(before, ",;:.(")+1:])
	if len(words) > 1 && (words[0] == "don't" || words[0] == "never" || words[0] == "do" && words[1] == "not") {
		return true
	}
	return slices.ContainsFunc(words[max(0, len(words)-4):], func(w string) bool {
		return w == "not" || w == "no" || w == "never" || w == "instead" || w == "than" || w == "old" || w == "was" || w == "would" || w == "unlike" || strings.HasSuffix(w, "n't")
	})
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' })
}

func hasWord(text string, among []string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(among, word) })
}

// Aliases reports whether some line of a text may make a word the user's own alias of a command.
func Aliases(text, word string) bool {
	for line := range strings.Lines(text) {
		if strings.Contains(line, "alias") && slices.Contains(wordsOf(strings.ReplaceAll(line, "'", " ")), word) {
			return true
		}
	}
	return false
}

// Around returns the parts of a sentence that lie before and after text[start:end].
func Around(text string, start, end int) (before, after string) {
	before, after = text[:start], text[end:]
	for _, stop := range []string{". ", ".\n", "\n\n", "! ", "? "} {
		if i := strings.LastIndex(before, stop); i >= 0 {
			before = before[i+len(stop):]
		}
		after, _, _ = strings.Cut(after, stop)
	}
	return before, after
}

// Spared reports whether the sentence around text[start:end] says that it is not to be used.
func Spared(text string, start, end int) bool {
	before, after := Around(text, start, end)
	// What has versions is a product, and no command.
	const quotes = " `'\""
	lead := strings.TrimRight(before, quotes)
	product := strings.HasSuffix(lead, "version of") || strings.HasSuffix(lead, "versions of") || strings.HasPrefix(strings.TrimLeft(after, quotes), "version")
	return product || Negates(before) || Denies(before) || Denies(after) || fails(after)
}

// oneLine joins the lines of a code span, and undoes the escape of a bar in a table. It moves nothing.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ", `\|`, " |")

// Inline returns the command lines in the quoted text[start:end], unless the sentence around it disowns them.
func Inline(text string, start, end int, wanted func(string) bool) (found []Reference) {
	if !wanted(text[start:end]) || Spared(text, start, end) {
		return nil
	}
	for _, line := range shell.Lines(oneLine.Replace(text[start:end]), wanted) {
		for _, call := range line.Calls {
			for i := range call.Words {
				call.Words[i].Offset += start
			}
			ref := Reference{Call: call, Setting: Quoted, Inline: true}
			if sentence(call) {
				ref.Setting = Loose
			}
			found = append(found, ref)
		}
	}
	return found
}
