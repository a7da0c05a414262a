package document

import (
	"sort"

	"go.yaml.in/yaml/v4"
)

// Place is a part of the model. Node is empty for a document's own fields.
type Place struct {
	Document string `json:"document,omitempty"`
	Node     string `json:"node,omitempty"`
	// Field is one of the node's or the document's own keys.
	Field string `json:"field,omitempty"`
}

// mark says that the text from a position on belongs to a place.
type mark struct {
	line, column int
	place        Place
}

// PlaceOf returns the part of the model that was written at a position.
func (w *Written) PlaceOf(line, column int) Place {
	after := sort.Search(len(w.marks), func(i int) bool {
		m := w.marks[i]
		return m.line > line || m.line == line && column > 0 && m.column > column
	})
	if after == 0 {
		return Place{}
	}
	return w.marks[after-1].place
}

// mark walks a built node beside its twin that was read back from the text.
func (w *Written) mark(built, printed *yaml.Node, place Place, owners map[*yaml.Node]string) {
	if id, ok := owners[built]; ok {
		place.Node, place.Field = id, ""
	}
	w.marks = append(w.marks, mark{printed.Line, printed.Column, place})
	for i := range min(len(built.Content), len(printed.Content)) {
		inner := place
		if built.Kind == yaml.MappingNode && place.Field == "" {
			inner.Field = built.Content[i-i%2].Value
		}
		w.mark(built.Content[i], printed.Content[i], inner, owners)
	}
}
