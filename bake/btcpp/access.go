package btcpp

import (
	"fmt"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

// The first translation records how each element uses its entries. The second
// tests those that [findUnwritten] has marked.

type accessKind int

const (
	// A script reads an entry, or mayRead it in a branch, and a built-in node counts by one. All throw if it is unwritten.
	reads accessKind = iota
	mayRead
	counts
	// A Switch or a BlackboardCheck compares it, and finds no match if it is unwritten.
	compares
	// Another built-in node peeks at it.
	peeks
	writes
	mayWrite
	// The palette says that a leaf inputs it, or outputs it by the time that it succeeds. Any other port binds it, and counts as a write.
	inputs
	outputs
	binds
)

type access struct {
	kind  accessKind
	attr  attribute
	entry *entry
	// other is what it is compared with.
	other *term
}

// slot is an entry of the tree that an element calls, or without one, of the tree itself.
type slot struct {
	call *element
	key  string
}

// use is an entry in one attribute.
type use struct {
	at  blob.Position
	key string
}

// ledger is what a tree does with its entries.
type ledger struct {
	elements int
	accesses map[*element][]access
	// passed holds the entry that a call passes, or nil for a constant.
	passed      map[slot]*entry
	startsUnset map[slot]bool
	tested      map[use]bool
}

func newLedger() ledger {
	return ledger{accesses: map[*element][]access{}, passed: map[slot]*entry{}, startsUnset: map[slot]bool{}, tested: map[use]bool{}}
}

func (a access) throws() bool { return a.kind == reads || a.kind == mayRead || a.kind == counts }

// mayMatchZero says whether a comparison could hold for a variable that is 0, false or empty.
func (a access) mayMatchZero() bool {
	switch {
	case a.kind != compares:
		return false
	case a.other.name != "":
		return true
	case a.entry.typ() == blob.TypeSymbol:
		return a.other.value.Text == ""
	}
	return isZero(a.other.value) // also a word, which may be an enum's name for 0
}

func (l *lowering) record(kind accessKind, a attribute, e *entry) *entry {
	if l.choices > 0 && kind == reads {
		kind = mayRead
	} else if l.choices > 0 && kind == writes {
		kind = mayWrite
	}
	if !l.settled {
		l.tree.accesses[l.element] = append(l.tree.accesses[l.element], access{kind: kind, attr: a, entry: e})
	}
	return e
}

// reading records the entries of a script's term, and puts their tests before the node that computes it.
func (l *lowering) reading(a attribute, t *term, n *bake.Node) *bake.Node {
	var nodes []*bake.Node
	seen := map[*entry]bool{}
	var visit func(t *term, kind accessKind)
	visit = func(t *term, kind accessKind) {
		if t.name != "" {
			if e := l.record(kind, a, l.lookup(t.name)); !seen[e] && kind == reads {
				seen[e], nodes = true, append(nodes, l.demand(a, e)...)
			}
		}
		for i, arg := range t.args {
			if t.op == "?" && i > 0 {
				kind = mayRead
			}
			visit(arg, kind)
		}
	}
	visit(t, reads)
	return all(append(nodes, n)...)
}

// demand returns a node that faults if an entry is unwritten, where that may be.
func (l *lowering) demand(a attribute, e *entry) []*bake.Node {
	if !l.tree.tested[use{a.pos, e.name}] {
		return nil
	}
	return []*bake.Node{parent("selector", check(hasValue(e)), foreign("Unwritten", authored.Always(failure)).With("entry", bake.Text(e.name)))}
}

// counting puts the tests of a built-in node's counts before it.
func (l *lowering) counting(e *element, n *bake.Node) *bake.Node {
	var nodes []*bake.Node
	for _, a := range l.tree.accesses[e] {
		if a.kind == counts {
			nodes = append(nodes, l.demand(a.attr, l.lookup(a.entry.name))...)
		}
	}
	return all(append(nodes, n)...)
}

// isWritten is the operation that tests an entry for a value.
const isWritten = "written"

func hasValue(e *entry) string {
	if e.typ() == blob.TypeSymbol {
		return bake.Var(e.name) + ` != ""`
	}
	return fmt.Sprint(bake.Var(e.name), " != ", noNumber)
}

// comparing records the two ports of a test, and makes it fail for an unwritten entry.
func (l *lowering) comparing(test *term, ports ...attribute) *term {
	sides := test.args
	for i, a := range ports {
		key, isKey := l.key(a)
		if !isKey {
			continue
		}
		e := l.lookup(key)
		if !l.settled {
			l.tree.accesses[l.element] = append(l.tree.accesses[l.element], access{kind: compares, attr: a, entry: e, other: sides[1-i]})
		} else if l.tree.tested[use{a.pos, e.name}] {
			test = operation("&&", operation(isWritten, &term{name: key}), test)
		}
	}
	return test
}
