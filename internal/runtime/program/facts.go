package program

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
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

// MemoryField is one number in a leaf's memory. The elements of an array share a name.
type MemoryField struct {
	Name  string
	Class value.Class
}

// Notable reports whether there is anything to say of the node.
func (f NodeFacts) Notable() bool { return len(f.Types) > 0 || f.LeafOptions != 0 }

// Agree reports whether an agent that was saved with some facts fits the others.
func (f *Facts) Agree(other *Facts) bool {
	if !slices.Equal(f.Variables, other.Variables) || f.Timed != other.Timed || len(f.Nodes) != len(other.Nodes) {
		return false
	}
	for i, a := range f.Nodes {
		if b := other.Nodes[i]; !slices.Equal(a.Types, b.Types) || a.LeafOptions != b.LeafOptions || !SameMemory(a.Memory, b.Memory) {
			return false
		}
	}
	return true
}

// SameMemory lets a field have a new name, but not one that another field had.
func SameMemory(was, is []MemoryField) bool {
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

// Has reports whether the set has any of some options.
func (o LeafOptions) Has(options LeafOptions) bool { return o&options != 0 }

// Facts returns what the game has decided about the program.
func (p *Program) Facts() *Facts {
	facts := &Facts{Timed: p.Timed, Nodes: map[int]NodeFacts{}}
	for _, v := range p.Variables {
		facts.Variables = append(facts.Variables, v.Type)
	}
	for i := range p.Nodes {
		if f := p.Nodes[i].facts(); f.Notable() {
			facts.Nodes[i] = f
		}
	}
	return facts
}

func (n *Node) facts() (f NodeFacts) {
	switch {
	case n.Noted != nil:
		f.Types = []blob.Type{n.Noted.Type}
	case n.Leaf != nil && n.Leaf.Acts:
		f = n.Leaf.Facts()
		for _, bound := range n.Computed {
			f.Types = append(f.Types, bound.To.Type)
		}
	}
	return f
}

// Facts returns the leaf's part of its node's.
func (l *Leaf) Facts() (f NodeFacts) {
	if !l.Acts {
		return f
	}
	option := func(o LeafOptions, set bool) LeafOptions { return o * LeafOptions(value.One(set)) }
	f.LeafOptions = LeafActs | option(LeafTimed, l.Timed) | option(LeafKeepsMemory, l.KeepMemory) | option(LeafConcurrent, l.Concurrent)
	for i, field := range l.Memory.Fields {
		f.Memory = append(f.Memory, MemoryField{Class: field.Class})
		if i < len(l.MemoryNames) {
			f.Memory[i].Name = l.MemoryNames[i]
		}
	}
	return f
}
