package vm

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Clamps describes the ints that a leaf's parameters are too small for.
func (p *Params) Clamps(record unsafe.Pointer) (texts []string) {
	for _, in := range p.Inputs {
		v := in.Variable
		if v.Type != blob.TypeInt || len(in.Parts) != 1 || !in.Parts[0].isInteger() {
			continue
		}
		var field Storage
		part, given := Part{Kind: in.Parts[0].Kind}, v.word(record, 0)
		part.store(unsafe.Pointer(&field), given, v.Type)
		if held := part.load(unsafe.Pointer(&field)); held != given {
			texts = append(texts, fmt.Sprintf("%s is %d, clamped to %d for %s", v.spelling(), int64(given), int64(held), part.Kind))
		}
	}
	return texts
}

// noteClamps tells a trace of them, just before a leaf is called.
func (l *lowering) noteClamps(n *node, leaf *Leaf, next address) address {
	if !l.marked || !slices.ContainsFunc(leaf.Params.Inputs, func(in Input) bool { return in.Variable.Type == blob.TypeInt }) {
		return next
	}
	return l.do(n, func(b *Block, r Row) {
		if (Agent{Block: b}).Traced() {
			b.Trace.note(leaf.Params.Clamps(b.Record(r)))
		}
	}, next)
}

// note adds remarks to whatever reason the node that is being ticked will have.
func (t *Trace) note(remarks []string) {
	if at := t.innermost(); at >= 0 {
		for _, remark := range remarks {
			t.Visits[at].remarks += remark + "; "
		}
	}
}
