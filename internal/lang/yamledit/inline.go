package yamledit

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// Flow returns n on one line, in flow style and without comments.
func Flow(n *yaml.Node) string { return new(File).inline(n, false) }

// ParseValue reads one value from text. It returns nil if that would drop or
// hide part of the text, as a comment, a tag or an anchor does.
func ParseValue(text string) *yaml.Node {
	if strings.ContainsAny(text, "\r\n") || strings.HasPrefix(text, "!") {
		return nil
	}
	roots, err := decode("- " + text)
	if err != nil || len(roots) != 1 || len(roots[0].Content) != 1 {
		return nil
	}
	n := roots[0].Content[0]
	var quote byte
	if isBlock(n) || decorated(n) || commentStart(text, &quote, n.Kind != yaml.ScalarNode) >= 0 {
		return nil
	}
	forgetPosition(n)
	return n
}

func decorated(n *yaml.Node) bool {
	return n.Anchor != "" || n.Style&(yaml.TaggedStyle|yaml.LiteralStyle|yaml.FoldedStyle) != 0 ||
		slices.ContainsFunc(n.Content, decorated)
}

func forgetPosition(n *yaml.Node) {
	n.Line, n.Column = 0, 0
	for _, child := range n.Content {
		forgetPosition(child)
	}
}

func (f *File) inline(n *yaml.Node, inFlow bool) string {
	var parts []string
	switch n.Kind {
	case yaml.AliasNode:
		return "*" + n.Value
	case yaml.MappingNode:
		for i := 0; i < len(n.Content); i += 2 {
			parts = append(parts, f.inline(n.Content[i], true)+": "+f.inline(n.Content[i+1], true))
		}
		return join(anchorOf(n), "{"+strings.Join(parts, ", ")+"}")
	case yaml.SequenceNode:
		for _, item := range n.Content {
			parts = append(parts, f.inline(item, true))
		}
		return join(anchorOf(n), "["+strings.Join(parts, ", ")+"]")
	}
	return join(anchorOf(n), join(f.tags[n], scalar(n, inFlow)))
}

// noteTag reads the tag of a scalar from the source, since the parser drops a
// bare "!" and the baker must still get to refuse it.
func (f *File) noteTag(n *yaml.Node) {
	if n.Kind != yaml.ScalarNode || n.Line == 0 || n.Line > len(f.lines) || !strings.Contains(f.lines[n.Line-1], "!") {
		return
	}
	source := []rune(f.lines[n.Line-1])
	if n.Column <= len(source) && source[n.Column-1] == '!' {
		f.tags[n] = strings.Fields(string(source[n.Column-1:]))[0]
	}
}

// literal returns text of several lines as a "|" block: its header, and its
// lines. There are none if n is something else, or needs quotes.
func literal(n *yaml.Node) (header string, lines []line) {
	text, endsLine := strings.CutSuffix(n.Value, "\n")
	unprintable := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
	if n.Style != yaml.LiteralStyle || text == "" || text != strings.TrimSpace(text) || strings.ContainsFunc(text, unprintable) {
		return "", nil
	}
	for row := range strings.SplitSeq(text, "\n") {
		lines = append(lines, lineOf(row, 0))
	}
	if endsLine {
		return "|", lines
	}
	return "|-", lines
}

func scalar(n *yaml.Node, inFlow bool) string {
	switch {
	case isEmpty(n) && inFlow:
		return "null"
	case isEmpty(n), n.Style&^yaml.TaggedStyle == 0 && isPlain(n.Value, inFlow):
		return n.Value
	case n.Style&yaml.DoubleQuotedStyle != 0, strings.ContainsFunc(n.Value, func(r rune) bool { return !unicode.IsPrint(r) }):
		return strconv.Quote(n.Value)
	}
	return "'" + strings.ReplaceAll(n.Value, "'", "''") + "'"
}

// isPlain reports whether text needs no quotes.
func isPlain(text string, inFlow bool) bool {
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		return true
	}
	if inFlow && strings.ContainsAny(text, ",?[]{}") {
		return false
	}
	n := ParseValue(text)
	return n != nil && n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == text
}

func anchorOf(n *yaml.Node) string {
	if n.Anchor == "" {
		return ""
	}
	return "&" + n.Anchor
}

func join(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + " " + b
}
