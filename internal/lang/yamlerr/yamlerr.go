// Package yamlerr puts the syntax errors of the YAML library in an author's terms.
package yamlerr

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Locate returns the place to look at, counted from 1, and what is wrong there.
// The text that gave err follows skipped lines of its file.
func Locate(err error, skipped int) (line, column int, why string) {
	var fault *yaml.LoadError
	if !errors.As(err, &fault) {
		return skipped + 1, 1, err.Error()
	}
	at, start, why := fault.Mark, fault.ContextMark, fault.Message
	switch {
	case fault.ContextMsg == "while scanning a quoted scalar" && strings.HasPrefix(why, "found unexpected"):
		at, why = start, "this quote is never closed"
	case fault.ContextMsg == "while scanning a simple key":
		at, why = start, "this key has no colon after it"
	case strings.HasPrefix(why, "unknown anchor"):
		why += "; an anchor must come before its alias, in the same document"
	case strings.HasPrefix(fault.ContextMsg, "while parsing a flow") && start.Line < at.Line:
		why += fmt.Sprintf(" for the bracket on line %d", skipped+start.Line)
	case strings.HasPrefix(fault.ContextMsg, "while parsing a block") && at.Column <= start.Column:
		why += "; check the indentation"
	}
	return skipped + max(at.Line, 1), max(at.Column, 1), why
}
