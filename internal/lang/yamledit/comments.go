package yamledit

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// Bequeath puts the comments of old, a node that is gone, above heir.
func (f *File) Bequeath(old, heir *yaml.Node) { f.bequests[heir] = append(f.bequests[heir], old) }

// Separate says that old is a thing of its own, whose comments are deleted with it.
func (f *File) Separate(old *yaml.Node) { f.separate[old] = true }

// heading returns the comments at the top of the file, unless its first document prints them.
func (f *File) heading() []line {
	if len(f.Roots) == 0 {
		return f.cut(0, len(f.lines), 0)
	}
	if f.printed[f.Roots[0]] {
		return nil
	}
	return commentsIn(f.cut(0, f.documents[f.Roots[0]].bodyStart, 0))
}

// inherited returns the comments that go above n because their own place is gone.
func (f *File) inherited(n *yaml.Node) []line {
	var lines []line
	for _, old := range f.bequests[n] {
		lines = append(lines, f.abandoned(old, nil)...)
	}
	if e := f.byValue[f.Origin(n)]; e != nil && e.key != nil && !f.printed[e.key] {
		lines = append(lines, e.outerComments()...)
	}
	return append(lines, f.leftOver(n)...)
}

// leftOver returns the comments of the parts that n has lost.
func (f *File) leftOver(n *yaml.Node) (lines []line) {
	old := f.Origin(n)
	if old == n {
		return nil
	}
	for _, part := range old.Content {
		lines = append(lines, f.abandoned(part, f.separate)...)
	}
	if len(n.Content) == 0 {
		lines = append(lines, commentsIn(f.feet[old])...)
	}
	return lines
}

// abandoned returns the comments on old and in it that are not printed anywhere.
func (f *File) abandoned(old *yaml.Node, except map[*yaml.Node]bool) []line {
	if f.printed[old] || except[old] {
		return nil
	}
	var lines []line
	if e := f.byValue[old]; e != nil {
		if !f.printed[e.key] {
			lines = e.outerComments()
		}
		if !isBlock(old) {
			lines = append(appendComment(lines, e.trail), e.remarks...)
		}
	}
	for _, inner := range old.Content {
		lines = append(lines, f.abandoned(inner, except)...)
	}
	return append(lines, commentsIn(f.feet[old])...)
}

// outerComments returns those that belong to the key or the dash, not to the value.
func (e *entry) outerComments() []line {
	if isBlock(e.value) {
		return appendComment(commentsIn(e.lead), e.trail)
	}
	return commentsIn(e.lead)
}

func (f *File) hasComments(n *yaml.Node) bool {
	e := f.byValue[f.Origin(n)]
	return len(f.inherited(n)) > 0 || e != nil && (e.trail != "" || len(e.remarks) > 0 || slices.ContainsFunc(e.lead, line.comment))
}

func commentsIn(lines []line) []line {
	var comments []line
	for _, l := range lines {
		if l.comment() {
			comments = append(comments, line{text: l.text})
		}
	}
	return comments
}
