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
		if d := levenshtein.ComputeDistance(Fold(word), Fold(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}
