package document

import (
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/yamledit"
)

// Read returns the documents of a file. It fails only if the text is not YAML mappings.
func Read(text string) ([]Document, error) {
	s, err := parse(text)
	if err != nil {
		return nil, err
	}
	docs := make([]Document, len(s.Roots))
	for i, root := range s.Roots {
		doc := Document{ID: s.id(root), Origin: s.origins[root], Fields: []Field{}}
		for key, value := range pairs(root) {
			if key.Value == rootKey && doc.Root == nil {
				doc.Root = s.node(value)
			} else {
				doc.Fields = append(doc.Fields, s.field(key, value, yamlQuotes))
			}
		}
		docs[i] = doc
	}
	return docs, nil
}

func (s *source) id(n *yaml.Node) string { return "o" + strconv.Itoa(s.origins[n]) }

func (s *source) field(key, value *yaml.Node, q quoting) Field {
	f := Field{Origin: s.origins[key], Key: key.Value}
	if value.Kind != yaml.MappingNode {
		f.Text = textOf(value, q)
		return f
	}
	f.Fields = []Field{}
	for k, v := range pairs(value) {
		f.Fields = append(f.Fields, s.field(k, v, q))
	}
	return f
}

// kindOf returns the first kind key of a mapping, or nil.
func kindOf(mapping *yaml.Node) (*kinds.Kind, *yaml.Node) {
	for key := range pairs(mapping) {
		if kind := kinds.Find(key.Value); kind != nil {
			return kind, key
		}
	}
	return nil, nil
}

func shapeOf(kind *kinds.Kind) kinds.Shape {
	if kind == nil {
		return kinds.Open
	}
	return kind.Shape
}

// node returns nil for an empty place.
func (s *source) node(y *yaml.Node) *Node {
	if isNull(y) {
		return nil
	}
	n := &Node{ID: s.id(y), Origin: s.origins[y], Fields: []Field{}, Children: []*Node{}}
	if y.Kind != yaml.MappingNode {
		n.Opaque = yamledit.Flow(y)
		return n
	}
	kind, kindKey := kindOf(y)
	if kind != nil {
		n.Kind = kind.Key
	}
	var aside *Node
	for key, value := range pairs(y) {
		role, name := roleOf(shapeOf(kind), key.Value, key == kindKey), key.Value
		if key == kindKey {
			name = kind.Key
		}
		switch {
		case role == holdsAside:
			aside = s.node(value)
		case role == holdsOne && len(n.Children) == 0:
			n.adopt(s.node(value))
		case role == holdsMany && len(n.Children) == 0 && (value.Kind == yaml.SequenceNode || isNull(value)):
			for _, item := range value.Content {
				n.adopt(s.node(item))
			}
		default:
			f := s.field(key, value, quotingOf(kind, name))
			f.Key = name
			n.Fields = append(n.Fields, f)
		}
	}
	if aside != nil {
		aside.Aside = true
		if !kind.DoFirst {
			n.Children = append([]*Node{aside}, n.Children...)
		} else {
			n.adopt(aside)
		}
	}
	return n
}

func (n *Node) adopt(child *Node) {
	if child != nil {
		n.Children = append(n.Children, child)
	}
}

// role says what one of a node's keys holds.
type role int

const (
	holdsValue role = iota
	holdsOne
	holdsMany
	holdsAside
)

func roleOf(shape kinds.Shape, key string, isKindKey bool) role {
	switch {
	case isKindKey && shape == kinds.List, key == childrenKey && shape == kinds.Open, key == casesKey && shape == kinds.Cases:
		return holdsMany
	case isKindKey && shape == kinds.Wrap, key == doKey && (shape == kinds.Do || shape == kinds.Pair || shape == kinds.Open):
		return holdsOne
	case isKindKey && shape == kinds.Pair:
		return holdsAside
	}
	return holdsValue
}
