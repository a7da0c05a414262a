package program

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
)

// Listing shows all that the tree does, with an instruction on each line.
func (p *Program) Listing() string {
	return p.list(func(x *eval.Expr) string { return x.Constant.Format(x.Type, nil) })
}

// Shape is the Listing without the values of constants. Trees of one shape can share generated code.
func (p *Program) Shape() string { return p.list(func(x *eval.Expr) string { return x.Type.String() }) }

// Digest identifies the instructions, with the exact values of their constants.
func (p *Program) Digest() string {
	exact := p.list(func(x *eval.Expr) string {
		if x.Type == blob.TypeSymbol {
			return x.Constant.Format(x.Type, nil)
		}
		return fmt.Sprint(x.Type, x.Constant)
	})
	for _, v := range p.Variables {
		exact += eval.SpellVariable(v) // a leaf's parameter may be all that reads it
	}
	hash := p.Tree.Hash()
	sum := sha256.Sum256(append(hash[:], exact...))
	return fmt.Sprintf("%x", sum[:12])
}

func (p *Program) list(constant func(*eval.Expr) string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "start at %v\n", p.Code.Start)
	for _, node := range slices.Sorted(maps.Keys(p.Code.Nested)) {
		fmt.Fprintf(&out, "node %d at %v\n", node, p.Code.Nested[node])
	}
	for at := FirstInstruction; int(at) < len(p.Code.Instructions); at++ {
		in := &p.Code.Instructions[at]
		n := &p.Nodes[in.Node]
		words := append([]string{cmp.Or(string(in.Step), opNames[in.Op])}, in.places(n)...)
		for _, x := range in.Expressions(n) {
			words = append(words, x.Spell(constant))
		}
		words = append(words, "->")
		for _, next := range in.Successors() {
			words = append(words, next.String())
		}
		fmt.Fprintf(&out, "%v: %v %d: %s\n", at, n.Kind, in.Node, strings.Join(words, " "))
	}
	return out.String()
}

// places lists the cursors, the storage and the leaf that an instruction of the node n names.
func (in *Instruction) places(n *Node) (words []string) {
	switch {
	case in.Op == OpTest, in.Op == OpAct:
		words = n.Leaf.spell()
	case in.Op == OpScore && n.Scorer != nil:
		words = n.Scorer.spell()
	case in.Op == OpBest:
		words = []string{eval.SpellVariable(n.As)}
	case in.Op == OpBranch, in.Op == OpHalt:
		words = []string{fmt.Sprintf("%d..%d", in.Span.From, in.Span.To-1)}
	}
	if in.Cell != 0 {
		words = append(words, fmt.Sprintf("@%d", in.Cell))
	}
	if in.Keyed {
		words = append(words, "keyed")
	}
	for _, a := range in.Assignments {
		words = append(words, eval.SpellVariable(a.To))
	}
	return words
}

func (l *Leaf) spell() []string { return []string{strconv.Quote(l.Name)} }

// Terms returns all parts of the expressions that the instructions evaluate, in the order of the Listing.
func (p *Program) Terms() (all []*eval.Expr) {
	for at := range p.Code.Instructions {
		in := &p.Code.Instructions[at]
		for _, x := range in.Expressions(&p.Nodes[in.Node]) {
			x.Any(func(part *eval.Expr) bool { all = append(all, part); return false })
		}
	}
	return all
}
