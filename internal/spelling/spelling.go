// Package spelling finds the name that another most likely misspells.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxLength bounds the names that are compared, since that takes quadratic time.
const maxLength = 100

var separators = strings.NewReplacer("_", "", "-", "")

// Fold returns a name without its case and its separators.
func Fold(name string) string { return strings.ToLower(separators.Replace(name)) }

// Respelling returns the one candidate that differs from word only in case and separators.
// It returns "" if there is none, or more than one.
func Respelling(word string, candidates []string) string {
	found := ""
	for _, candidate := range candidates {
		if candidate != found && Fold(candidate) == Fold(word) {
			if found != "" {
				return ""
			}
			found = candidate
		}
	}
	return found
}

// Nearest returns the candidate that word is a slip away from, or "".
func Nearest(word string, candidates []string) string {
	best, least := "", min(len(word)/3, 2)+1
	for _, candidate := range candidates {
		if len(candidate) > maxLength || len(word) > maxLength {
			continue
		}
		if d := distance(Fold(word), Fold(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// distance counts the slips between two words. Two neighbouring letters that have changed places are one.
func distance(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
