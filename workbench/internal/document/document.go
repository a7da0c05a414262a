// Package document turns a native tree file into the model that the editor
// shows, and an edited model back into text.
//
// The model holds whatever the file holds, mistakes included, and leaves the
// judging to the baker. Each part remembers its origin in the file, which is
// how it keeps its comments.
package document

import (
	"fmt"
	"iter"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/internal/lang/yamledit"
)

// Document is one tree or one state machine.
type Document struct {
	ID string `json:"id"`
	// Origin is 0 for anything that the file did not hold.
	Origin int `json:"origin,omitempty"`
	// Fields are all the keys but "root".
	Fields []Field `json:"fields"`
	Root   *Node   `json:"root,omitempty"`
}

// Node is one node of a tree.
type Node struct {
	ID     string `json:"id"`
	Origin int    `json:"origin,omitempty"`
	// Kind is empty if the node has no kind key.
	Kind string `json:"kind"`
	// Fields are all the keys that hold no children.
	Fields   []Field `json:"fields"`
	Children []*Node `json:"children"`
	// Aside marks the test of a guard, the task of a service and the clean-up of a finally.
	Aside bool `json:"aside,omitempty"`
	// Opaque is the text of what stands for a node but is no mapping, such as an alias.
	Opaque string `json:"opaque,omitempty"`
	// Absorbed are the origins of nodes that this one replaced, and whose comments it keeps.
	Absorbed []int `json:"absorbed,omitempty"`
}

// Field is a key and its value: a mapping if Fields is not nil, else Text as a
// form shows it.
type Field struct {
	Origin int     `json:"origin,omitempty"`
	Key    string  `json:"key"`
	Text   string  `json:"text"`
	Fields []Field `json:"fields,omitzero"`
}

const (
	rootKey     = "root"
	labelKey    = "name"
	doKey       = "do"
	childrenKey = "children"
	casesKey    = "cases"
	statesKey   = "states"
)

// OriginsPerText exceeds the nodes of any file. The origins of the first
// borrowed text count from it, those of the second from its double, and so on.
const OriginsPerText = 1 << 24

// source numbers the YAML nodes of a file, from 1. Those numbers are the origins.
type source struct {
	*yamledit.File
	nodes   map[int]*yaml.Node
	origins map[*yaml.Node]int
	values  map[*yaml.Node]*yaml.Node
}

func parse(text string, borrowed ...string) (*source, error) {
	file, err := yamledit.Parse(text)
	if err != nil {
		return nil, err
	}
	for _, root := range file.Roots {
		if root.Kind != yaml.MappingNode && !isNull(root) {
			return nil, fmt.Errorf("line %d: a document must be a mapping", root.Line)
		}
	}
	s := &source{File: file, nodes: map[int]*yaml.Node{}, origins: map[*yaml.Node]int{}, values: map[*yaml.Node]*yaml.Node{}}
	s.number(file, 0)
	for i, text := range borrowed {
		other, err := yamledit.Parse(text)
		if err != nil {
			return nil, err
		}
		file.Borrow(other)
		s.number(other, (i+1)*OriginsPerText)
	}
	return s, nil
}

func (s *source) number(file *yamledit.File, origin int) {
	yamledit.Walk(func(n *yaml.Node) {
		origin++
		s.origins[n], s.nodes[origin] = origin, n
		for key, value := range pairs(n) {
			s.values[key] = value
		}
	}, file.Roots...)
	for _, root := range file.Roots {
		s.separateNode(s.values[keyNamed(root, rootKey)])
		s.separateDeclarations(root)
	}
}

// separateNode lets each node of a tree take its comments along when it is deleted.
// Those of a mere setting stay with its node.
func (s *source) separateNode(y *yaml.Node) {
	if y == nil {
		return
	}
	s.Separate(y)
	kind, kindKey := kindOf(y)
	for key, value := range pairs(y) {
		switch roleOf(shapeOf(kind), key.Value, key == kindKey) {
		case holdsOne, holdsAside:
			s.separateNode(value)
		case holdsMany:
			for _, item := range value.Content {
				s.separateNode(item)
			}
		}
	}
}

// separateDeclarations does the same for variables, parameters and states.
func (s *source) separateDeclarations(owner *yaml.Node) {
	for _, list := range []string{"vars", "params", statesKey} {
		for _, declared := range pairs(s.values[keyNamed(owner, list)]) {
			s.Separate(declared)
			s.separateDeclarations(declared)
		}
	}
}

// pairs yields the keys and values of n, if it is a mapping.
func pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if n == nil || n.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }
