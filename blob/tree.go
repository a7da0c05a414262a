package blob

import (
	"encoding/hex"
	"fmt"
	"slices"
)

// Hash identifies the behavior of a tree or a machine. It is a SHA-256.
type Hash [32]byte

// String returns the hash in hexadecimal.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Tree is a baked behavior tree. It cannot be changed, so any number of
// goroutines and worlds may share it.
type Tree struct {
	name    string
	body    *body
	sources []Source
	params  []Param
	calls   []Call
	// unlisted says that the tree comes from a file that lists no parameters.
	unlisted bool
}

// body is what trees with one hash share.
type body struct {
	nodes []Node
	data  []Data
	vars  []Variable
	hash  Hash
	// version is the lowest of the .btb format that holds it.
	version uint32
}

// TreeSpec is what [NewTree] makes a tree from.
type TreeSpec struct {
	Name string
	// Nodes are in depth-first pre-order.
	Nodes []NodeSpec
	// Variables are sorted by name.
	Variables []Variable
	// Params are sorted by name.
	Params []Param
	// Calls are in the order of their nodes. Without any, they follow from the nodes' sources.
	Calls []Call
}

// NodeSpec is one node of a [TreeSpec]. The links of a [Node] follow from the
// order and the child counts.
type NodeSpec struct {
	Type       Kind
	ChildCount int32
	Weight     float64
	// Data is nil for a kind without settings.
	Data   *Data
	Source Source
}

// NewTree verifies spec and returns a tree that keeps no reference to it. It is
// for tools: people write trees with package bake.
func NewTree(spec TreeSpec) (*Tree, error) {
	b, err := verifyTree(&spec)
	if err != nil {
		return nil, fmt.Errorf("tree %q: %w", spec.Name, err)
	}
	t := &Tree{name: spec.Name, sources: make([]Source, len(b.nodes)), params: slices.Clone(spec.Params)}
	ids := map[string]int32{}
	var key encoder
	for i, n := range spec.Nodes {
		t.sources[i] = n.Source
		if !n.Type.hasData() {
			continue
		}
		key.Writer = key.Writer[:0]
		key.data(n.settings())
		id, known := ids[string(key.Writer)]
		if !known {
			id = int32(len(b.data))
			ids[string(key.Writer)] = id
			b.data = append(b.data, n.settings().clone())
		}
		b.nodes[i].DataID = id
	}
	t.calls = numbered(slices.Clone(spec.Calls))
	if len(t.calls) == 0 {
		t.calls = callsIn(t.sources)
	}
	b.hash = hashOf(treeDomain, func(e *encoder) { e.body(b) })
	t.body = bodies.share(b.hash, b)
	return t, nil
}

var noData Data

func (n *NodeSpec) settings() *Data {
	if n.Data == nil {
		return &noData
	}
	return n.Data
}

// Name returns the tree's name, which is its identity.
func (t *Tree) Name() string { return t.name }

// ID returns the number that stands for the tree's name.
func (t *Tree) ID() ID { return idOf(t.name) }

// Hash returns the hash of the tree's behavior.
func (t *Tree) Hash() Hash { return t.body.hash }

// Len returns the number of nodes.
func (t *Tree) Len() int { return len(t.body.nodes) }

// Node returns the node at index i.
func (t *Tree) Node(i int) Node { return t.body.nodes[i] }

// Children returns the indexes of the children of the node at index i.
func (t *Tree) Children(i int) []int { return childrenOf(t.body.nodes, i) }

// Data returns a copy of the settings with the given ID; for None, the zero
// Data. Nodes with equal settings have the same ID.
func (t *Tree) Data(id int32) Data {
	if id == None {
		return Data{}
	}
	return t.body.data[id].clone()
}

// Variables returns a copy of the tree's variables, sorted by name.
func (t *Tree) Variables() []Variable { return slices.Clone(t.body.vars) }

// Source returns the debug data of the node at index i.
func (t *Tree) Source(i int) Source { return t.sources[i] }

func childrenOf(nodes []Node, i int) []int {
	children := make([]int, 0, nodes[i].ChildCount)
	for c := nodes[i].ChildStart; c != None; c = nodes[c].NextSibling {
		children = append(children, int(c))
	}
	return children
}
