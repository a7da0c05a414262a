package bake

import "github.com/thicket/thicket/internal/syntax"

// Var returns a reference to the variable of any name, for use as a value or
// inside an expression: "$prey", or "${last prey}".
func Var(name string) string { return syntax.Var(name) }

// Text returns a value that stands for text, even if that starts with "$". It
// is not for expressions, where text stands in quotes.
func Text(text string) string { return syntax.Escape(text) }
