package yamledit

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// entry is the place in the source of one pair of a block mapping, or of one
// item of a block list, whose key is nil. Lines and columns count from 0.
type entry struct {
	file       *File
	key, value *yaml.Node
	// column is that of the key or the dash.
	column     int
	first, end int
	// lead holds the comments and blank lines above.
	lead []line
	// valueIndent is how far right of column a block value begins.
	valueIndent int
	// trail is the comment that ends the first line, with the space before it.
	trail string
	// remarks are the other comments in and under a value that is no block.
	remarks []line
}

func (f *File) measureDocuments() {
	start := 0
	for i, root := range f.Roots {
		// An empty document's root has the position of whatever follows it.
		at := min(max(root.Line-1, start), len(f.lines))
		if isEmpty(root) {
			at = f.nextMarker(start)
		}
		end := len(f.lines)
		if i+1 < len(f.Roots) {
			end = f.nextMarker(at + 1)
		}
		doc := document{start: start, end: end, bodyStart: min(at, end), bodyEnd: end}
		for j := doc.bodyStart; j < end; j++ {
			if isMarker(f.lines[j], "...") {
				doc.bodyEnd = j
				break
			}
		}
		doc.bodyEnd = f.skipBack(doc.bodyStart, doc.bodyEnd, 0)
		if isBlock(root) {
			doc.bodyStart, _ = f.startOf(root, 0)
			f.measure(root, doc.bodyStart, doc.bodyEnd)
		}
		f.documents[root] = doc
		start = end
	}
}

func (f *File) nextMarker(from int) int {
	for ; from < len(f.lines); from++ {
		if isMarker(f.lines[from], "---") {
			return from
		}
	}
	return len(f.lines)
}

// measure shares out the lines from start to end among a block's entries.
func (f *File) measure(block *yaml.Node, start, end int) {
	stride := strideOf(block)
	column := 0
	for i := 0; i < len(block.Content); i += stride {
		e := &entry{file: f, value: block.Content[i+stride-1]}
		e.first, e.column = f.startOf(block, i)
		column = e.column
		next := end
		if i+stride < len(block.Content) {
			next, _ = f.startOf(block, i+stride)
		}
		e.end = f.skipBack(e.first, next, e.column)
		e.lead = f.cut(start, e.first, e.column)
		if block.Kind == yaml.MappingNode {
			e.key = block.Content[i]
			f.byKey[e.key] = e
		}
		f.byValue[e.value] = e
		f.measureValue(e)
		start = e.end
	}
	f.feet[block] = f.cut(start, end, column)
}

func (f *File) measureValue(e *entry) {
	if !isBlock(e.value) {
		e.trail, e.remarks = f.comments(e.first, e.end, e.value)
		return
	}
	first, column := f.startOf(e.value, 0)
	e.valueIndent = column - e.column
	if first == e.first {
		f.measure(e.value, first, e.end)
		return
	}
	e.trail, _ = f.comments(e.first, e.first+1, e.value)
	f.measure(e.value, e.first+1, e.end)
	step := &f.step
	if e.value.Kind == yaml.SequenceNode {
		step = &f.listStep
	}
	if e.key != nil && *step < 0 {
		*step = e.valueIndent
	}
}

// startOf finds the key or the dash that goes with block.Content[i].
func (f *File) startOf(block *yaml.Node, i int) (row, column int) {
	n := block.Content[i]
	row = min(n.Line, len(f.lines)) - 1
	if block.Kind == yaml.MappingNode {
		return row, min(n.Column-1, len(f.lines[row]))
	}
	text := f.lines[row][:min(n.Column-1, len(f.lines[row]))]
	for {
		text, _, _ = strings.Cut(text, "#")
		if dash := strings.LastIndexByte(text, '-'); dash >= 0 || row == 0 {
			return row, max(dash, 0)
		}
		row--
		text = f.lines[row]
	}
}

// skipBack moves end up past blank lines and past comments that begin at or
// left of column, since those belong to what follows.
func (f *File) skipBack(first, end, column int) int {
	for ; end > first+1; end-- {
		l := lineOf(f.lines[end-1], 0)
		if !l.blank() && (!l.comment() || l.indent > column) {
			break
		}
	}
	return end
}

// comments finds the comments on some lines that hold a scalar or flow value.
func (f *File) comments(first, end int, value *yaml.Node) (trail string, others []line) {
	if value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		end = min(end, value.Line)
	}
	var quote byte
	for row := first; row < end; row++ {
		text := f.lines[row]
		switch at := commentStart(text, &quote, value.Kind != yaml.ScalarNode); {
		case at < 0:
		case row == first:
			trail = text[len(strings.TrimRight(text[:at], " \t")):]
		default:
			others = append(others, line{text: text[at:]})
		}
	}
	return trail, others
}

// commentStart returns the index of the "#" that begins a comment, or -1.
// quote carries an open quotation from one line to the next.
func commentStart(text string, quote *byte, flow bool) int {
	openers := " :-"
	if flow {
		openers += "[{,"
	}
	previous := byte(' ')
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case *quote == '"' && c == '\\', *quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case *quote != 0:
			if c == *quote {
				*quote = 0
			}
		case c == '#' && (i == 0 || text[i-1] == ' ' || text[i-1] == '\t'):
			return i
		case (c == '"' || c == '\'') && strings.IndexByte(openers, previous) >= 0:
			*quote = c
		}
		if c != ' ' && c != '\t' {
			previous = c
		}
	}
	return -1
}

func isMarker(text, marker string) bool {
	rest, ok := strings.CutPrefix(text, marker)
	return ok && (rest == "" || rest[0] == ' ' || rest[0] == '\t')
}

func isBlock(n *yaml.Node) bool { return len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0 }

func isEmpty(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }

func strideOf(n *yaml.Node) int {
	if n.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}
