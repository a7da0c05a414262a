package vm

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// Package is the generated code of one Go package.
type Package struct {
	// ByDigest finds the code for a program.
	ByDigest map[string]*Native
}

// Native is the instructions of some programs as Go. Those differ only in their constants.
type Native struct {
	// Own ticks the agents whose tree it is, and Called, which may be nil, those that call it.
	Own, Called TickFunction
	// Bind returns a pointer to what the code needs to know of one tree.
	Bind func(*Binding) any
	// ByHand lists the leaves that the code leaves the runtime to call. It calls all others itself.
	ByHand []int

	own, called native
	// nodes are those of the first tree that it was used for.
	nodes []program.Node
}

// TickFunction takes the row of a pass from an address, or with 0 from the start, to an
// exit. It goes on with the following rows while they need no care and have the same code.
type TickFunction = func(*Pass, program.Address) program.Address

// native is a Native in one of its two roles.
type native struct {
	tick TickFunction
	// ways has an element for each address. All the trees share it, so it stays in the cache.
	ways []way
}

// way says where an instruction leads for each result, and for none.
type way struct {
	to [value.Running + 1]address
	// span is empty unless the instruction is a halt.
	span kernel.Span
	node uint16
}

func (n *Native) prepare(c *program.Code) {
	ways := make([]way, len(c.Instructions))
	for at, in := range c.Instructions {
		ways[at] = way{node: in.Node, to: [...]address{value.Success: in.Yes, value.Failure: in.No, value.Running: in.Other}}
		if in.Op == program.OpHalt {
			ways[at].span = spanOf(in.Span)
		}
	}
	n.own, n.called = native{tick: n.Own, ways: ways}, native{tick: n.Called, ways: ways}
}

// adopt looks for generated code that was made for the tree and its leaves.
func (t *Tree) adopt(packages []*Package) {
	if len(packages) == 0 {
		return
	}
	digest := t.Digest()
	for _, p := range packages {
		n := p.ByDigest[digest]
		if n == nil || slices.ContainsFunc(t.Leaves, func(leaf *program.Leaf) bool {
			return t.Code[leaf.Number].Origin != p && !slices.Contains(n.ByHand, leaf.Number)
		}) {
			continue
		}
		b := &Binding{tree: t, terms: t.Terms()}
		if constants := n.Bind(b); !b.misfit {
			if t.native, t.constants = n, reflect.ValueOf(constants).UnsafePointer(); n.own.ways == nil {
				n.prepare(t.Program.Code)
				n.nodes = t.Nodes
			}
			// A permit belongs to one system, and the lanes of a custom parent move with its memory.
			if t.Permits == nil && !slices.ContainsFunc(t.Leaves, func(leaf *program.Leaf) bool { return leaf.Parent }) {
				t.outline = n.nodes
			}
			return
		}
	}
}

// nativeIn returns the tree's generated code for a role, or nil.
func (t *Tree) nativeIn(called bool) *native {
	switch n := t.native; {
	case n == nil, called && n.Called == nil:
		return nil
	case called:
		return &n.called
	}
	return &t.native.own
}

// Compiled reports whether the tree has generated code.
func (t *Tree) Compiled() bool { return t.native != nil }

// Binding shows a tree to [Native.Bind]. Terms count as in [program.Program.Terms].
type Binding struct {
	tree   *Tree
	terms  []*eval.Expr
	misfit bool
}

// Constant returns the value of a term.
func (b *Binding) Constant(term int) value.Value { return b.terms[term].Constant }

// Shared returns the storage of the shared variable at a position in the tree.
func (b *Binding) Shared(variable int) Record { return Record{b.tree.Variables[variable].Address(nil)} }

// Member returns what a term reads. The code fits only if that lies in a value of the given type.
func (b *Binding) Member(term int, whole reflect.Type) *value.Member {
	m := b.terms[term].Member
	b.misfit = b.misfit || m.Whole != whole
	return m
}

// Params returns a leaf's parameter struct, with its constants.
func (b *Binding) Params(leaf int) unsafe.Pointer { return b.tree.Code[leaf].Params.Constants }

// Site is what generated code needs to call a leaf that takes its agent or its memory.
type Site struct {
	call *LeafCall
	// Memory and Ticks are offsets in the record, which differ between platforms.
	Memory, Ticks uint32
}

// Site returns that of a leaf.
func (b *Binding) Site(leaf int) Site {
	code := b.tree.Code[leaf]
	return Site{call: code.calls[0], Memory: code.MemoryOffset, Ticks: code.facts.Ticks}
}

// Record is storage as generated code reaches it.
type Record struct{ start unsafe.Pointer }

// At returns the address of an offset.
func (r Record) At(offset uint32) unsafe.Pointer { return unsafe.Add(r.start, offset) }

// Int64 returns the int, duration or time at an offset.
func (r Record) Int64(offset uint32) *int64 { return (*int64)(r.At(offset)) }

// Uint16 returns the cursor, position or tally at an offset.
func (r Record) Uint16(offset uint32) *uint16 { return (*uint16)(r.At(offset)) }

// Uint32 returns the symbol or list at an offset.
func (r Record) Uint32(offset uint32) *uint32 { return (*uint32)(r.At(offset)) }

// Bool returns the bool at an offset.
func (r Record) Bool(offset uint32) *bool { return (*bool)(r.At(offset)) }

// Float64 returns the float at an offset.
func (r Record) Float64(offset uint32) *float64 { return (*float64)(r.At(offset)) }

// Entity returns the entity at an offset.
func (r Record) Entity(offset uint32) *value.Entity { return (*value.Entity)(r.At(offset)) }
