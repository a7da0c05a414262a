// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"
	"unicode"
)

// longestName bounds the quadratic comparison. Nobody mistypes a longer name.
const longestName = 64

// Hint returns ` (did you mean "X"?)` for the known name X that is nearest to
// name, or "" if none is near. The order of known does not matter.
func Hint(name string, known []string) string {
	typed := []rune(Fold(name))
	if len(typed) > longestName {
		return ""
	}
	best, bestDistance := "", min((len(typed)+1)/3, 3)
	for _, candidate := range known {
		if candidate == name || len(candidate) > 4*longestName {
			continue
		}
		meant := []rune(Fold(candidate))
		if max(len(meant)-len(typed), len(typed)-len(meant)) > bestDistance {
			continue
		}
		d := distance(typed, meant)
		if d < bestDistance || d == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// Fold drops the differences of case, "_" and "-" from a name.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
