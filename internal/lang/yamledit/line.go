package yamledit

import "strings"

// line is a line of output. Its indent is relative to the entry that holds it,
// so that the entry can move to another depth.
type line struct {
	indent int
	text   string
}

func lineOf(source string, column int) line {
	text := strings.TrimLeft(source, " ")
	if strings.TrimSpace(text) == "" {
		return line{text: source}
	}
	return line{len(source) - len(text) - column, text}
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

func (l line) comment() bool { return strings.HasPrefix(strings.TrimLeft(l.text, " \t"), "#") }

func (l line) content() bool { return !l.blank() && !l.comment() }

func (l line) String() string {
	if l.blank() {
		return l.text
	}
	return strings.Repeat(" ", max(l.indent, 0)) + l.text
}

// cut returns source lines, indented relative to column.
func (f *File) cut(first, end, column int) []line {
	var lines []line
	for row := first; row < end; row++ {
		lines = append(lines, lineOf(f.lines[row], column))
	}
	return lines
}

func appendIndented(to, lines []line, by int) []line {
	for _, l := range lines {
		to = append(to, line{l.indent + by, l.text})
	}
	return to
}
