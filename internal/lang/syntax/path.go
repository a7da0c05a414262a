package syntax

import "strings"

// Steps cuts a path such as "Senses.V[3]" into the names of fields, and indexes in their brackets.
func Steps(path string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(path, "[", ".["), func(r rune) bool { return r == '.' })
}
