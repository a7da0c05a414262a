package document

import (
	"slices"
	"sort"

	"go.yaml.in/yaml/v4"
)

// Place is a part of the model. Node is empty for a document's own fields.
type Place struct {
	Document string `json:"document,omitempty"`
	Node     string `json:"node,omitempty"`
	// Field is one of the node's or the document's own keys.
	Field string `json:"field,omitempty"`
	// State is the innermost state of a machine.
	State string `json:"state,omitempty"`
}

// Paths returns the way to each document and node by its ID: the index of the
// document, and for a node a 0 and then the index of each child on the way.
func Paths(docs []Document) map[string][]int {
	paths := map[string][]int{}
	var visit func(nodes []*Node, above []int)
	visit = func(nodes []*Node, above []int) {
		for i, n := range nodes {
			if n != nil {
				paths[n.ID] = append(slices.Clip(above), i)
				visit(n.Children, paths[n.ID])
			}
		}
	}
	for i, doc := range docs {
		paths[doc.ID] = []int{i}
		visit([]*Node{doc.Root}, paths[doc.ID])
	}
	return paths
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
func (w *Written) mark(built, printed *yaml.Node, place Place, owners map[*yaml.Node]string, holdsStates bool) {
	if id, ok := owners[built]; ok {
		place.Node, place.Field = id, ""
	}
	w.marks = append(w.marks, mark{printed.Line, printed.Column, place})
	for i := range min(len(built.Content), len(printed.Content)) {
		inner, key := place, ""
		if built.Kind == yaml.MappingNode {
			key = built.Content[i-i%2].Value
		}
		if holdsStates {
			inner.State = key
		} else if place.Field == "" {
			inner.Field = key
		}
		w.mark(built.Content[i], printed.Content[i], inner, owners, key == statesKey && inner.Field == statesKey && !holdsStates)
	}
}
