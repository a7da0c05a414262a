package yamledit

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Print returns the text of a file with these documents. It reads the text
// back, and gives an error rather than text that means something else.
func (f *File) Print(roots []*yaml.Node) (string, error) {
	if slices.EqualFunc(roots, f.Roots, f.unchanged) {
		return f.text, nil
	}
	text := f.splice(roots)
	if !means(text, roots) {
		// A rare layout, such as "? key", loses its spacing but not its comments.
		var err error
		if text, err = f.encode(roots); err != nil {
			return "", err
		}
	}
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.bom {
		text = byteOrderMark + text
	}
	return text, nil
}

func means(text string, roots []*yaml.Node) bool {
	got, err := decode(readable(text))
	return err == nil && slices.EqualFunc(got, roots, Equal)
}

func (f *File) encode(roots []*yaml.Node) (string, error) {
	var out strings.Builder
	for i, root := range roots {
		if i > 0 {
			out.WriteString("---\n")
		}
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(f.step)
		if err := encoder.Encode(root); err != nil {
			return "", err
		}
		if err := encoder.Close(); err != nil {
			return "", err
		}
	}
	if _, err := decode(out.String()); err != nil {
		return "", fmt.Errorf("the edit cannot be written as YAML: %w", err)
	}
	return out.String(), nil
}

func (f *File) splice(roots []*yaml.Node) string {
	f.printed = map[*yaml.Node]bool{}
	Walk(func(n *yaml.Node) { f.printed[f.Origin(n)] = true }, roots...)
	lines := f.heading()
	for i, root := range roots {
		doc := f.document(root)
		first := slices.IndexFunc(doc, line.content)
		if i > 0 && (first < 0 || !isMarker(doc[first].text, "---")) {
			lines = append(lines, line{text: "---"})
		}
		lines = append(lines, doc...)
	}
	var out strings.Builder
	for _, l := range lines {
		out.WriteString(l.String() + "\n")
	}
	return out.String()
}

func (f *File) document(root *yaml.Node) []line {
	old := f.Origin(root)
	doc, known := f.documents[old]
	if known && f.unchanged(root, old) {
		return f.cut(doc.start, doc.end, 0)
	}
	lines := f.cut(doc.start, doc.bodyStart, 0)
	if known && !isBlock(old) {
		trail, others := f.comments(doc.bodyStart, doc.bodyEnd, old)
		if len(root.Content) > 0 && !f.needsBlock(root) {
			return slices.Concat(lines, others, []line{{text: f.inline(root, true) + trail}}, f.cut(doc.bodyEnd, doc.end, 0))
		}
		lines = append(appendComment(lines, trail), others...)
	}
	lines = append(lines, f.leftOver(root)...)
	if len(root.Content) == 0 {
		lines = append(lines, line{text: f.inline(root, true)})
	}
	lines = append(lines, f.block(root)...)
	return append(lines, f.cut(doc.bodyEnd, doc.end, 0)...)
}

func (f *File) block(n *yaml.Node) []line {
	var lines []line
	if n.Kind == yaml.MappingNode {
		for i := 0; i < len(n.Content); i += 2 {
			lines = appendEntry(lines, f.inherited(n.Content[i+1]), f.pair(n.Content[i], n.Content[i+1]))
		}
	} else {
		for i, gap := range f.gaps(n) {
			_, item := cutGap(f.item(n.Content[i]))
			lines = append(append(append(lines, gap...), f.inherited(n.Content[i])...), item...)
		}
	}
	return append(lines, f.feet[f.Origin(n)]...)
}

// appendEntry puts comments between an entry and the blank lines above it.
func appendEntry(lines, comments, entry []line) []line {
	gap, rest := cutGap(entry)
	return append(append(append(lines, gap...), comments...), rest...)
}

// verbatim returns an entry's own lines.
func (e *entry) verbatim() []line {
	first := line{text: e.file.lines[e.first][e.column:]}
	return slices.Concat(e.lead, []line{first}, e.file.cut(e.first+1, e.end, e.column))
}

func (f *File) pair(key, value *yaml.Node) []line {
	var was, moved entry
	if e := f.byKey[f.Origin(key)]; e != nil {
		if e.value == f.Origin(value) && Equal(key, e.key) && f.unchanged(value, e.value) {
			return e.verbatim()
		}
		was = *e
	}
	if e := f.byValue[f.Origin(value)]; e != nil {
		moved = *e
	}
	lines := slices.Clone(was.lead)
	if moved.key == nil {
		_, lead := cutGap(moved.lead)
		lines = append(lines, lead...)
	}
	trail := ""
	if was.value != nil && isBlock(was.value) {
		trail = was.trail
	}
	if moved.value != nil && (moved.key == nil || !isBlock(moved.value)) && moved.trail != "" {
		lines, trail = appendComment(lines, trail), moved.trail
	}
	lines = append(lines, moved.remarks...)

	head := f.inline(key, true) + ":"
	if header, body := literal(value); body != nil {
		lines = append(lines, line{text: join(join(head, anchorOf(value)), header) + trail})
		return appendIndented(lines, body, f.step)
	}
	if !f.needsBlock(value) {
		return append(lines, line{text: join(head, f.inline(value, false)) + trail})
	}
	indent := f.step
	if value.Kind == yaml.SequenceNode {
		indent = f.listStep
	}
	if was.value != nil && isBlock(was.value) && was.value.Kind == value.Kind {
		indent = was.valueIndent
	}
	lines = append(lines, line{text: join(head, anchorOf(value)) + trail})
	return appendIndented(lines, f.block(value), indent)
}

func (f *File) item(value *yaml.Node) []line {
	var lines []line
	trail, indent := "", 2
	if e := f.byValue[f.Origin(value)]; e != nil {
		if e.key == nil && f.unchanged(value, e.value) {
			return e.verbatim()
		}
		if e.key == nil {
			lines, indent = slices.Clone(e.lead), max(e.valueIndent, indent)
		}
		if e.key == nil || !isBlock(e.value) {
			trail = e.trail
		}
		lines = append(lines, e.remarks...)
	}
	if !f.needsBlock(value) {
		return append(lines, line{text: join("-", f.inline(value, false)) + trail})
	}
	body := f.block(value)
	if value.Anchor != "" {
		return appendIndented(append(lines, line{text: "- " + anchorOf(value) + trail}), body, indent)
	}
	first := slices.IndexFunc(body, line.content)
	lines = append(appendComment(lines, trail), body[:first]...)
	lines = append(lines, line{text: "-" + strings.Repeat(" ", indent-1) + body[first].text})
	return appendIndented(lines, body[first+1:], indent)
}

// needsBlock reports whether n takes a line for each entry. A flow collection
// stays one only while it is a single line with no block or comment inside.
func (f *File) needsBlock(n *yaml.Node) bool {
	old := f.Origin(n)
	wrapped := old.Line > 0 && slices.ContainsFunc(old.Content, func(c *yaml.Node) bool { return c.Line != old.Line })
	ownLine := func(inner *yaml.Node) bool { return f.needsBlock(inner) || f.hasComments(inner) }
	return len(n.Content) > 0 && (isBlock(n) || wrapped || slices.ContainsFunc(n.Content, ownLine))
}

func appendComment(lines []line, trail string) []line {
	if trail == "" {
		return lines
	}
	return append(lines, line{text: strings.TrimSpace(trail)})
}
