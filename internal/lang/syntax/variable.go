// Package syntax reads and writes the variable references, numbers and
// durations inside a tree file, and writes its expressions.
package syntax

import (
	"strings"
	"unicode"
)

// Var spells a reference to a variable: "$name", or "${any name}" with each
// closing brace of the name doubled.
func Var(name string) string {
	if IsWord(name) {
		return "$" + name
	}
	return "${" + strings.ReplaceAll(name, "}", "}}") + "}"
}

// CutVar splits a reference to a variable off the start of s.
func CutVar(s string) (name, rest string, ok bool) {
	if braced, found := strings.CutPrefix(s, "${"); found {
		for i := 0; i < len(braced); i++ {
			if strings.HasPrefix(braced[i:], "}}") {
				i++
			} else if braced[i] == '}' {
				return strings.ReplaceAll(braced[:i], "}}", "}"), braced[i+1:], i > 0
			}
		}
		return "", s, false
	}
	word, found := strings.CutPrefix(s, "$")
	n := WordLength(word)
	return word[:n], word[n:], found && n > 0
}

// Escape spells text so that it is not taken for a variable.
func Escape(text string) string {
	if strings.HasPrefix(text, "$") {
		return "$" + text
	}
	return text
}

// Unescape undoes [Escape].
func Unescape(s string) string {
	if strings.HasPrefix(s, "$$") {
		return s[1:]
	}
	return s
}

// WordLength returns the length in bytes of the identifier that s starts with.
func WordLength(s string) int {
	for i, r := range s {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return i
		}
	}
	return len(s)
}

// IsWord says whether s is one identifier.
func IsWord(s string) bool { return s != "" && WordLength(s) == len(s) }

// WholeVar returns the variable that all of s refers to, if it does.
func WholeVar(s string) (name string, ok bool) {
	name, rest, ok := CutVar(strings.TrimSpace(s))
	return name, ok && rest == ""
}
