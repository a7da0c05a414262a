package vm

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// permit is one that an agent has let go of.
type permit struct {
	semaphore *value.Semaphore
	key       uint64
}

// Acquire takes a permit for n, if one is free.
func (t Rules) Acquire(r Row, n *program.Node) bool {
	t.Release(r, n)
	return n.TakePermit(t.b.Record(r), func(key uint64) int64 {
		own, record := t.b.own(r)
		return own.OwnPermitsBeside(record, nil, n.Symbol, key)
	})
}

// OwnPermitsBeside counts those with the agent's scope in its record and all its calls, but for one of these, which may be nil.
func (t *Tree) OwnPermitsBeside(record, except unsafe.Pointer, name value.Symbol, key uint64) (held int64) {
	if record != except {
		held = t.OwnPermits(record, name, key)
	}
	t.EachCall(record, func(c Call) { held += c.OwnPermitsBeside(c.Record, except, name, key) })
	return held
}

// Claim takes a permit for the best element of n's list that has one left.
func (t Rules) Claim(r Row, n *program.Node) bool {
	t.Release(r, n)
	record := t.b.Record(r)
	picked := t.pickBest(r, n)
	if n.Bookmark != 0 {
		// The place below is that of the work on the old element.
		if !picked || !t.returnsTo(r, n, n.As.Load(record)) {
			t.Forget(r, n)
		}
		*value.Within[uint16](record, n.Bookmark) = 0
	}
	if !picked {
		return false
	}
	copy(n.Noted.Bytes(record), n.As.Bytes(record))
	n.Semaphore.Force(n.PermitKey(record))
	*n.Holds(record) = true
	return true
}

// returnsTo reports whether n is a claim that is resumed, and had that element.
func (t Rules) returnsTo(r Row, n *program.Node, element value.Value) bool {
	if n.Bookmark == 0 {
		return false
	}
	record := t.b.Record(r)
	return *value.Within[uint16](record, n.Bookmark) != 0 && element.Same(n.Noted.Load(record), n.Noted.Type)
}

// vacant reports whether a claim can have the element that its variable holds.
func (t Rules) vacant(r Row, n *program.Node, element value.Value) bool {
	if n.As.Type == blob.TypeEntity && !t.b.library.World.Alive(value.EntityOf(element.X)) {
		return false
	}
	limit, ok := t.formulas(n).max(t.b, r)
	return ok && n.Semaphore.OutFor(element.Key(n.As.Type)) < limit.Int()
}

// Release gives up n's permit. While blocks run side by side it is set aside
// for [Block.ReturnPermits]; nobody takes one before then.
func (t Rules) Release(r Row, n *program.Node) {
	b, record := t.b, t.b.Record(r)
	if held := n.Holds(record); *held && n.Semaphore != nil && !b.Exclusive {
		b.released, *held = append(b.released, permit{semaphore: n.Semaphore, key: n.PermitKey(record)}), false
	}
	n.ReturnPermit(record)
}

// ReturnPermits frees the permits that were given up while blocks ran side by side.
func (b *Block) ReturnPermits() {
	for _, p := range b.released {
		p.semaphore.Give(p.key)
	}
	b.released = b.released[:0]
}

// ExceedsPermits reports whether one that the first row holds is beyond its max, outside a tick.
func (b *Block) ExceedsPermits(t *Tree) (exceeds bool) {
	b.use(t)
	defer observer{b}.mute()()
	caller{b}.visit(0, func() {
		for _, n := range b.scope.tree.Permits {
			if record := b.Record(0); *n.Holds(record) && n.Semaphore != nil {
				exceeds = exceeds || n.Semaphore.OutFor(n.PermitKey(record)) > (Rules{b}).limit(n)
			}
		}
	})
	return exceeds
}

// limit returns the max of the permit that n holds for the first row, or 0 if that has no value.
func (t Rules) limit(n *program.Node) int64 {
	if n.Max == nil {
		return n.Semaphore.Max
	}
	if record := t.b.Record(0); n.Pinned != nil {
		defer n.Pinned.Load(record).Store(n.Pinned.Address(record), n.Pinned.Type)
		copy(n.Pinned.Bytes(record), n.Noted.Bytes(record))
	}
	limit, ok := t.formulas(n).max(t.b, 0)
	return limit.Int() * int64(value.One(ok))
}
