package btcpp

import (
	"math"
	"math/big"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// An entry that nothing has written has no value, while a variable always has
// one. Where that can show, the variable starts at a value that stands for
// none, and the uses that may meet it test for it. Where no value is to spare,
// or the bake can tell what will happen, there is a message. All other trees pay nothing.

// noNumber stands for none among numbers, as empty text does among texts.
const noNumber = math.MinInt32

// site is an access in its tree.
type site struct {
	tree *tree
	access
}

// cell is an entry while a tree runs, which calls may know under several keys.
type cell struct {
	index int
	// home is the outermost blackboard that has the entry.
	home  *board
	entry *entry
	// given says that a call or the game gives it a value at the start.
	given bool
	// written says that a node may write it, surely that one is known to, and created that a write may be its first.
	written, surely, created bool
	// early holds the accesses that may find it unwritten, and uses counts all.
	early []site
	uses  int
}

// survey is the walk through one tree that no other calls.
type survey struct {
	cells []*cell
	// steps is what is left of the work that a project may cause.
	steps *int
}

// maxSteps is enough for all the nodes that one bake may have.
const maxSteps = 1 << 22

func (s *survey) step(in cellSet) bool {
	*s.steps -= 1 + in.BitLen()>>12
	return *s.steps >= 0
}

// findUnwritten decides how each tree's entries start, and which uses test them.
func findUnwritten(ordered []*tree) {
	steps, sizes := maxSteps, map[*tree]int{}
	for _, t := range ordered {
		sizes[t] = t.elements - len(t.callees)
		for _, callee := range t.callees {
			sizes[t] = min(sizes[t]+sizes[callee], blob.MaxNodes+1)
		}
		if t.called || len(t.element.children) != 1 || sizes[t] > blob.MaxNodes { // which the baker refuses
			continue
		}
		s := &survey{steps: &steps}
		(&board{survey: s, tree: t, byKey: map[string]*cell{}}).node(t.element.children[0], new(big.Int))
		if steps < 0 {
			t.project.problems.Addf(bake.Warning, t.element.pos, "the trees are too large to tell where an entry is read before it is written; it then counts as 0")
			return
		}
		for _, c := range s.cells {
			c.settle()
		}
	}
}

func (b *board) cell(e *entry) *cell {
	if b.byKey[e.name] != nil {
		return b.byKey[e.name]
	}
	c := &cell{index: len(b.cells), home: b, entry: e}
	if b.caller == nil {
		port := b.tree.project.subtreePort(b.tree, e.name)
		c.given = port != nil && port.tag != "output_port"
	} else if outer, passed := b.caller.tree.passed[slot{b.call, e.name}]; outer != nil {
		b.byKey[e.name] = b.caller.cell(outer)
		return b.byKey[e.name]
	} else {
		c.given = passed
	}
	b.byKey[e.name], b.cells = c, append(b.cells, c)
	return c
}

func (c *cell) addTo(in cellSet) cellSet {
	if in.Bit(c.index) == 1 {
		return in
	}
	return new(big.Int).SetBit(in, c.index, 1)
}

// visit records an access, and returns what is written after it.
func (c *cell) visit(s site, in cellSet) cellSet {
	writing := s.kind == writes || s.kind == mayWrite || s.kind == outputs || s.kind == binds
	c.written, c.surely, c.uses = c.written || writing, c.surely || writing && s.kind != binds, c.uses+1
	if c.given || in.Bit(c.index) == 1 {
		return in
	}
	c.created, c.early = c.created || writing, append(c.early, s)
	if s.kind == writes || s.kind == binds || s.kind == reads || s.kind == counts { // C++ gets past a read only with a value
		return c.addTo(in)
	}
	return in
}

// hasSpareValue says whether the cell can start at a value that nothing else gives it, and that no leaf sees.
func (c *cell) hasSpareValue() bool {
	e := c.entry
	if slices.ContainsFunc(c.early, func(s site) bool { return s.kind == mayRead || s.kind == peeks }) {
		return false
	}
	if e.typ() == blob.TypeSymbol {
		return !e.root().texts[""] && !e.has(leafWrites|namesEnums)
	}
	return isNumber(e.typ()) && !e.has(bound)
}

// settle marks the cell and the sites that must test it, or else reports them.
func (c *cell) settle() {
	p := c.home.tree.project
	if p.isEnum(c.entry) || p.mayBeEnum(c.entry.name) { // which have their own notes
		return
	}
	marked := c.hasSpareValue() && slices.ContainsFunc(c.early, func(s site) bool { return s.throws() && c.created || s.mayMatchZero() })
	if marked && isNumber(c.entry.typ()) {
		c.home.owner().startsUnset[slot{c.home.call, c.entry.name}] = true
	}
	reported := false
	for _, s := range c.early {
		if marked && (s.throws() || s.mayMatchZero()) {
			s.tree.tested[use{s.attr.pos, s.entry.name}] = true
		}
		if !reported {
			reported = c.report(s, marked)
		}
	}
}

// owner returns the tree that gives the blackboard's own entries their first values.
func (b *board) owner() *tree {
	if b.caller == nil {
		return b.tree
	}
	return b.caller.tree
}

// report says whether it had something to say about an access that may come first.
func (c *cell) report(s site, marked bool) bool {
	key, zero := s.entry.name, spell(blob.Value{Type: s.entry.typ()})
	effect := "it counts as " + zero + ", where BehaviorTree.CPP would throw"
	switch {
	case s.throws() && marked && c.created, s.mayMatchZero() && marked:
		return false
	case s.throws() && marked:
		effect = "reading it is a fault"
	case s.mayMatchZero():
		effect = "it counts as " + zero + ", where in BehaviorTree.CPP it would match nothing"
	case s.kind == inputs && c.home.caller != nil && !c.written, s.kind == binds && c.home.caller != nil && c.uses == 1:
		effect = "a leaf that reads it gets 0 or empty text, where in BehaviorTree.CPP it would get no value"
	case !s.throws():
		return false
	}
	problems, root := &s.tree.project.problems, c.home.caller == nil
	switch {
	case !root && (!c.written || s.kind == binds):
		severity := bake.Warning
		if s.kind == binds { // it may be an output that nobody wants
			severity = bake.Note
		}
		c.home.owner().project.problems.Addf(severity, c.home.call.pos, "this call does not pass %.80q, and no other node writes it; at %s %s", c.entry.name, s.attr.pos, effect)
	case root && !c.surely:
		s.tree.project.noteOnce(s.attr.pos, "the tree does not write %.80q before this, so the game must set it; until then %s", c.entry.name, effect)
	default:
		verb, advice := "is", ""
		if c.created {
			verb = "may be"
		}
		if root {
			advice = "; if the game sets it, list it in the palette as an input_port of the SubTree " + spell(textValue(c.home.tree.name))
		}
		problems.Addf(bake.Warning, s.attr.pos, "%.80q %s read before the tree has written it; %s%s", key, verb, effect, advice)
	}
	return true
}
