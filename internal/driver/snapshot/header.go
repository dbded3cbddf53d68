package snapshot

import (
	"go/scanner"
	"go/token"
)

// header returns a Go file up to the end of its imports, if it finds a declaration after them.
// Otherwise it returns all of src.
func header(src []byte) (head []byte, found bool) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	s.Init(file, src, nil, 0)
	end, previous := 0, token.ILLEGAL
	for s.ErrorCount == 0 {
		at, tok, text := s.Scan()
		switch tok {
		case token.EOF:
			return src, false
		case token.FUNC, token.VAR, token.CONST, token.TYPE:
			// At the very end, the word may be the start of a longer one.
			if previous != token.SEMICOLON || s.ErrorCount > 0 || file.Offset(at)+len(text) == len(src) {
				return src, false
			}
			return src[:end], true
		}
		end, previous = file.Offset(at)+max(len(text), 1), tok
	}
	return src, false
}
