package vm

import (
	"slices"

	"github.com/thicket/thicket/blob"
)

// Facts is what the game, and not the tree, decides about an agent's storage. With
// its tree, it is all that it takes to read a saved agent.
type Facts struct {
	// Variables has the type of each of the tree's.
	Variables []blob.Type
	// Timed says that some leaf asks for the time since the last tick.
	Timed bool
	// Nodes has an element for each node that is [NodeFacts.Notable], by its index.
	Nodes map[int]NodeFacts
}

// NodeFacts is one node's part of [Facts].
type NodeFacts struct {
	// Types are those of the expressions whose values last while the node runs.
	Types []blob.Type
	LeafOptions
	Memory []MemoryField
}

// LeafOptions is a set of what an action or a parent is registered with.
type LeafOptions uint8

// The options. Saves store their numbers.
const (
	LeafActs LeafOptions = 1 << iota
	LeafTimed
	LeafKeepsMemory
	LeafConcurrent
	AllLeafOptions = LeafConcurrent<<1 - 1
)

func (o LeafOptions) has(option LeafOptions) bool { return o&option != 0 }

// MemoryField is one number in a leaf's memory. The elements of an array share a name.
type MemoryField struct {
	Name  string
	Class Class
}

// Notable reports whether there is anything to say of the node.
func (f NodeFacts) Notable() bool { return len(f.Types) > 0 || f.LeafOptions != 0 }

// Facts returns what the game has decided about the program.
func (p *Program) Facts() *Facts {
	facts := &Facts{Timed: p.asksTime, Nodes: map[int]NodeFacts{}}
	for _, v := range p.Variables {
		facts.Variables = append(facts.Variables, v.Type)
	}
	for i := range p.nodes {
		if f := p.nodes[i].facts(); f.Notable() {
			facts.Nodes[i] = f
		}
	}
	return facts
}

func (n *node) facts() (f NodeFacts) {
	switch {
	case n.kind == blob.KindRestartOn:
		f.Types = []blob.Type{n.test.typ}
	case n.per != nil:
		f.Types = []blob.Type{n.per.Type}
	case n.leaf != nil && n.leaf.acts():
		f = n.leaf.facts()
		for _, hidden := range n.hidden {
			f.Types = append(f.Types, hidden.variable.Type)
		}
	}
	return f
}

func (leaf *Leaf) facts() (f NodeFacts) {
	if !leaf.acts() && leaf.Parent == nil {
		return f
	}
	f.LeafOptions = LeafActs | LeafTimed*LeafOptions(one(leaf.Timed)) | LeafKeepsMemory*LeafOptions(one(leaf.KeepMemory)) |
		LeafConcurrent*LeafOptions(one(leaf.Concurrent))
	for i, field := range leaf.Memory.Fields {
		f.Memory = append(f.Memory, MemoryField{Class: field.Class})
		if i < len(leaf.MemoryNames) {
			f.Memory[i].Name = leaf.MemoryNames[i]
		}
	}
	return f
}

// Agree reports whether an agent that was saved with some facts fits the others.
func (f *Facts) Agree(other *Facts) bool {
	if !slices.Equal(f.Variables, other.Variables) || f.Timed != other.Timed || len(f.Nodes) != len(other.Nodes) {
		return false
	}
	for i, a := range f.Nodes {
		if b := other.Nodes[i]; !slices.Equal(a.Types, b.Types) || a.LeafOptions != b.LeafOptions || !sameMemory(a.Memory, b.Memory) {
			return false
		}
	}
	return true
}

// sameMemory lets a field have a new name, but not one that another field had.
func sameMemory(was, is []MemoryField) bool {
	if slices.Equal(was, is) {
		return true
	}
	places := map[string]int{}
	for _, f := range was {
		places[f.Name] |= 1
	}
	for _, f := range is {
		places[f.Name] |= 2
	}
	return slices.EqualFunc(was, is, func(a, b MemoryField) bool {
		return a.Class == b.Class && (a.Name == b.Name || places[a.Name] == 1 && places[b.Name] == 2)
	})
}

// Portable returns the tree as a .btb file without positions, which would tie a
// save to the paths and the layout of the game's files.
func (p *Program) Portable() ([]byte, error) {
	t := p.Tree
	if p.portableOf == t {
		return p.portable, nil
	}
	spec := blob.TreeSpec{Name: t.Name(), Variables: t.Variables(), Calls: t.Calls()}
	for i := range t.Len() {
		n := t.Node(i)
		bare := blob.NodeSpec{Type: n.Type, ChildCount: n.ChildCount, Weight: n.Weight, Source: t.Source(i)}
		bare.Source.Position = blob.Position{}
		if n.DataID != blob.None {
			bare.Data = new(t.Data(n.DataID))
		}
		spec.Nodes = append(spec.Nodes, bare)
	}
	bare, err := blob.NewTree(spec)
	if err != nil {
		return nil, err
	}
	store, err := blob.NewStore([]*blob.Tree{bare}, nil)
	if err != nil {
		return nil, err
	}
	p.portable, p.portableOf = store.Encode(), t
	return p.portable, nil
}
