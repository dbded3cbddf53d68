package binding

import "strings"

func lower(c byte) bool        { return 'a' <= c && c <= 'z' }
func upper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func digit(c byte) bool        { return '0' <= c && c <= '9' }
func alphanumeric(c byte) bool { return lower(c) || upper(c) || digit(c) }

// safe reports whether a word can name a command.
func safe(word string) bool {
	for i := range len(word) {
		if !alphanumeric(word[i]) && (i == 0 || strings.IndexByte("._:-", word[i]) < 0) {
			return false
		}
	}
	return word != ""
}

// isKebab reports whether a name is words of lower-case letters and digits, with one hyphen or dot between them.
func isKebab(name string) bool {
	inWord := false
	for i := range len(name) {
		c := name[i]
		if !lower(c) && !digit(c) && (!inWord || c != '-' && c != '.') {
			return false
		}
		inWord = lower(c) || digit(c)
	}
	return inWord
}

// Kebab is the default spelling of a key: laneKey and lane_key give lane-key, HTTPPort http-port, userIDs user-ids.
func Kebab(key string) string {
	if isKebab(key) && !strings.Contains(key, ".") {
		return key
	}
	at := func(i int) byte {
		if i < 0 || i >= len(key) {
			return 0
		}
		return key[i]
	}
	out := make([]byte, 0, 64)
	gap := false
	for i := range len(key) {
		c := key[i]
		if c < 0x80 && !alphanumeric(c) {
			gap = true
			continue
		}
		if upper(c) {
			plural := at(i+1) == 's' && !lower(at(i+2))
			gap = gap || !upper(at(i-1)) || lower(at(i+1)) && !plural
			c += 'a' - 'A'
		}
		if gap && len(out) > 0 {
			out = append(out, '-')
		}
		out, gap = append(out, c), false
	}
	return string(out)
}
