package vm

import (
	"sync"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Tree is a program that is linked to one system's leaves, with its agents' records.
type Tree struct {
	// own is how the agents whose tree it is run it, and called how its callers do.
	own    scope
	Pool   value.Pool
	called scope
	*program.Program
	// Former holds the records that agents have left here for another tree.
	Former value.Pool
	// CallRecords is nil while no tree of the library has a run node.
	CallRecords *CallPool
	// ID is never given to another tree of the library.
	ID uint32

	// Handles finds a variable by the number of the host's handle; an element is
	// nil where the tree has no such variable.
	Handles []*value.Variable
	// Profile has an element for each node while the tree is profiled.
	Profile []NodeProfile
	// Code holds the game's, in the order of Program.Leaves.
	Code []*Leaf
	// Intents are those of Code that a game's system carries out.
	Intents []*Leaf

	// outline is the nodes, or those of another tree with the same generated code, which are more
	// likely to be in the cache. It serves whatever needs neither a constant nor the game.
	outline []program.Node
	// shortcuts and formulas have an element for each node.
	shortcuts []shortcut
	formulas  []*formulas
	observers [2]func() *scope
	traps     []*Trap
	params    []param
	library   *Library
	// native is the tree's generated code, or nil, and constants what that knows of the tree.
	native    *Native
	constants unsafe.Pointer
}

// scope is a tree as some rows run it.
type scope struct {
	// What begins a tick comes first, so that it shares a cache line.
	first *instruction
	start address
	// index is the State.Tree of the agents whose own scope it is.
	index uint16
	// sleeps says that the agent may have begun its tick asleep.
	sleeps bool
	// mirrors says that the records' headers repeat the cursor.
	mirrors bool

	// native, if set, is the generated code that does what the instructions say.
	native    *native
	constants unsafe.Pointer
	records   *value.Records
	tree      *Tree
	code      *code
	// batches says that the tree has a batch leaf, and testsBatches a batch condition.
	batches, testsBatches bool
}

// noTree is that of a hook whose entity has none.
var noTree = func() *Tree {
	t := &Tree{Program: &program.Program{}, Pool: value.NewPool(make([]uint64, value.HeaderSize/8), true)}
	t.own = scope{tree: t, records: &t.Pool.Records}
	return t
}()

// Link readies a compiled program for a library, which it leaves alone. The leaves are
// in the order of the program's. marked gives the code for observers, when one needs it.
func Link(p *program.Program, leaves []*Leaf, marked func(*program.Program) *program.Code, packages []*Package, lib *Library) *Tree {
	t := &Tree{Program: p, Pool: value.NewPool(p.Pattern, p.Optional), Former: value.NewPool(p.Pattern, false), Code: leaves, library: lib}
	t.shortcuts, t.formulas = make([]shortcut, len(p.Nodes)), make([]*formulas, len(p.Nodes))
	for i := range p.Nodes {
		n := &p.Nodes[i]
		for _, facts := range [...]*program.Leaf{n.Leaf, n.Scorer} {
			if facts != nil {
				leaves[facts.Number].link(n, facts)
			}
		}
		t.formulas[i] = t.formulasOf(n)
	}
	packCalls(leaves, lib.Workers)
	for _, leaf := range leaves {
		if leaf.Intent != 0 {
			t.Intents = append(t.Intents, leaf)
		}
	}
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.Leaf != nil {
			t.shortcuts[i] = shortcutTo(n, t.Leaf(n))
		} else {
			t.shortcuts[i] = shortcutTo(n, nil)
		}
	}
	t.outline = p.Nodes
	t.adopt(packages)
	t.own = t.link(p.Code, false)
	marks := sync.OnceValue(func() *program.Code { return marked(p) })
	for i, called := range [...]bool{false, true} {
		t.observers[i] = sync.OnceValue(func() *scope { return new(t.link(marks(), called)) })
	}
	return t
}

// Leaf returns the code of a node that has some.
func (t *Tree) Leaf(n *program.Node) *Leaf { return t.Code[n.Leaf.Number] }

// Sleeps reports whether agents of the tree can fall asleep.
func (t *Tree) Sleeps() bool { return t.Program.Code.Sleeps }

// shortcut stands for a childless node in the root's lane whose halt concerns no ancestor. In
// most frames some agents change from one action to another. With many trees, the
// nodes of those two are seldom in the cache, so this case keeps what it needs in a small table.
type shortcut struct {
	// call is nil for any other node.
	call *LeafCall
	end  func(Agent, value.Outcome)
}

// shortcutTo returns the shortcut to a node, or the zero one.
func shortcutTo(n *program.Node, leaf *Leaf) shortcut {
	switch {
	case n.Children != nil || n.Lane != 0 || n.Unwind != nil || n.Resumer != nil || n.Pin != nil:
	case leaf == nil && n.Duty == program.NoDuty:
		return shortcut{call: &noCall}
	case leaf != nil && (leaf.End == nil || leaf.Params.Inputs == nil):
		return shortcut{call: leaf.calls[0], end: leaf.End}
	}
	return shortcut{}
}

// observed returns the scope whose code has marks.
func (t *Tree) observed(called bool) *scope { return t.observers[value.One(called)]() }
