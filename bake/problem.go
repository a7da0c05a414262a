package bake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
)

// Severity says whether a [Problem] stops a bake.
type Severity uint8

// The severities.
const (
	// Error stops the bake.
	Error Severity = iota
	// Warning marks something that bakes but is probably not what was meant.
	Warning
	// Note reports what an importer assumed. It asks for no change.
	Note
)

// String returns "error", "warning" or "note".
func (s Severity) String() string {
	switch s {
	case Warning:
		return "warning"
	case Note:
		return "note"
	}
	return "error"
}

// Problem is something wrong at one place of a source.
type Problem struct {
	Severity Severity
	Position blob.Position
	Message  string
}

// String returns "file:line:column: message", with the severity before the
// message unless it is [Error].
func (p Problem) String() string {
	text := p.Message
	if p.Severity != Error {
		text = p.Severity.String() + ": " + text
	}
	if place := p.Position.String(); place != "" {
		return place + ": " + text
	}
	return text
}

// Problems is a list of problems. Use [Problems.Err] to get an error from it.
type Problems []Problem

// Addf appends a problem.
func (ps *Problems) Addf(severity Severity, at blob.Position, format string, args ...any) {
	*ps = append(*ps, Problem{severity, at, fmt.Sprintf(format, args...)})
}

// Err returns the problems of severity [Error] as a Problems, or nil if there are none.
func (ps Problems) Err() error {
	var errs Problems
	for _, p := range ps {
		if p.Severity == Error {
			errs = append(errs, p)
		}
	}
	if errs == nil {
		return nil
	}
	return errs
}

// Error returns one line for each problem.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Sorted returns the problems in the order of their positions, without repeats.
func (ps Problems) Sorted() Problems {
	return slices.Compact(slices.SortedFunc(slices.Values(ps), func(a, b Problem) int {
		return cmp.Or(
			cmp.Compare(a.Position.File, b.Position.File),
			cmp.Compare(a.Position.Line, b.Position.Line),
			cmp.Compare(a.Position.Column, b.Position.Column),
			cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Message, b.Message))
	}))
}
