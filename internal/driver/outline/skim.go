// Package outline cuts a dependency's source down to what its importers can see, which is what
// the compiler's export data would hold, so that the rest is neither parsed nor type-checked.
package outline

import "bytes"

// Skim empties the function bodies and composite literals of a Go file and removes its comments.
// No declaration changes its type, value, line or column. It overwrites src.
func Skim(src []byte) []byte { return skim(src, true) }

// Compact is Skim without the blank lines that keep the declarations in their places.
func Compact(src []byte) []byte { return skim(src, false) }

func skim(src []byte, keepPlaces bool) []byte {
	out := src[:0] // never overtakes the reader
	depth := 0     // of the brackets and braces that were kept
	// A literal of type [...]T takes its length from its elements. These are the depths at which
	// such a type still awaits its opening brace.
	var counted []int
	for i := 0; i < len(src); {
		start := i
		for i < len(src) && !significant[src[i]] {
			i++
		}
		out = append(out, src[start:i]...)
		if i == len(src) {
			break
		}
		c, end := src[i], tokenEnd(src, i)
		switch c {
		case '/':
			if end > i+1 {
				if src[i+1] == '*' {
					out = appendBlank(out, src[i:end])
				} else if kept := bytes.TrimRight(out, " \t"); !keepPlaces && bytes.HasSuffix(kept, []byte("\n")) {
					out = kept[:len(kept)-1]
				}
				i = end
				continue
			}
		case '[':
			depth++
		case '}':
			depth--
		case ']':
			depth--
			if bytes.HasSuffix(trimSpace(out), []byte("...")) {
				counted = append(counted, depth)
			}
		case '{':
			switch n := len(counted); {
			case endsInTypeKeyword(out):
			case n > 0 && counted[n-1] == depth:
				counted = counted[:n-1]
			default:
				end = closingBrace(src, end)
				if out = append(out, '{'); keepPlaces {
					out = appendBlank(out, src[i+1:end])
				}
				depth++
				i = end
				continue
			}
			depth++
		}
		out = append(out, src[i:end]...)
		i = end
	}
	return out
}

var significant = [256]bool{'{': true, '}': true, '[': true, ']': true, '"': true, '\'': true, '`': true, '/': true}

// tokenEnd returns the end of the string, rune or comment that starts at i, or else i+1.
func tokenEnd(src []byte, i int) int {
	until := func(from int, closer string, keep int) int {
		if n := bytes.Index(src[from:], []byte(closer)); n >= 0 {
			return from + n + keep
		}
		return len(src)
	}
	switch c := src[i]; c {
	case '`':
		return until(i+1, "`", 1)
	case '"', '\'':
		for i++; i < len(src) && src[i] != c; i++ {
			if src[i] == '\\' {
				i++
			}
		}
		return min(i+1, len(src))
	case '/':
		if i+1 < len(src) && src[i+1] == '/' {
			return until(i+2, "\n", 0)
		}
		if i+1 < len(src) && src[i+1] == '*' {
			return until(i+2, "*/", 2)
		}
	}
	return i + 1
}

// closingBrace returns the index of the brace that closes the block whose contents start at i.
func closingBrace(src []byte, i int) int {
	for depth := 0; i < len(src); {
		switch c := src[i]; {
		case !significant[c]:
			i++
		case c == '{':
			depth++
			i++
		case c == '}':
			if depth == 0 {
				return i
			}
			depth--
			i++
		default:
			i = tokenEnd(src, i)
		}
	}
	return len(src)
}

// appendBlank appends the least white space that ends on the line and column where text ends.
func appendBlank(out, text []byte) []byte {
	lines, columns := extent(text)
	return appendSpace(out, lines, columns)
}

// extent returns the line breaks in text, and the bytes after the last.
func extent(text []byte) (lines, columns int) {
	return bytes.Count(text, []byte{'\n'}), len(text) - 1 - bytes.LastIndexByte(text, '\n')
}

func appendSpace(out []byte, lines, columns int) []byte {
	for range lines {
		out = append(out, '\n')
	}
	for range columns {
		out = append(out, ' ')
	}
	return out
}

func trimSpace(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func endsInTypeKeyword(text []byte) bool {
	text = trimSpace(text)
	i := len(text)
	for i > 0 && isWordByte(text[i-1]) {
		i--
	}
	return string(text[i:]) == "struct" || string(text[i:]) == "interface"
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}
