package document

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/yamledit"
)

// quoting says whose the quotes in a form's text are.
type quoting bool

const (
	// yamlQuotes belong to YAML, as in `with: {code: "007"}`.
	yamlQuotes quoting = false
	// ownQuotes belong to the value, as in the expression `"angry"`.
	ownQuotes quoting = true
)

// quotingOf returns the quoting under one of a node's keys.
func quotingOf(kind *kinds.Kind, key string) quoting {
	if key == labelKey || key == "bind" || key == kinds.Rating.Key {
		return ownQuotes
	}
	takesExpression := func(s *kinds.Setting) bool { return s.Key == key && (s.Type == kinds.Expr || s.Type == kinds.Assign) }
	return quoting(kind != nil && slices.ContainsFunc(kind.Own, takesExpression))
}

// textOf returns what a form shows for a value.
func textOf(n *yaml.Node, q quoting) string {
	switch {
	case n.Kind == yaml.ScalarNode && q == ownQuotes:
		return strings.TrimSuffix(n.Value, "\n")
	case n.Kind == yaml.ScalarNode && yamledit.Equal(valueOf(n.Value, q), n):
		return n.Value
	}
	return yamledit.Flow(n)
}

// valueOf reads a form's text as YAML if it can, and else as a string.
func valueOf(text string, q quoting) *yaml.Node {
	if strings.Contains(text, "\n") {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: yaml.LiteralStyle}
	}
	text = strings.TrimSpace(text)
	n := yamledit.ParseValue(text)
	if n == nil || q == ownQuotes && n.Kind == yaml.ScalarNode && n.Value != text {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: yaml.SingleQuotedStyle}
	}
	return n
}
