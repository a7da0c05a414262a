package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// SharedWrites is where a block's writes to shared variables go.
type SharedWrites struct {
	// AtOnce says that they take effect at once, since agents take turns.
	AtOnce bool
	// Watching has [Block.Run] stop after the agent that changes a variable. It is then cleared.
	Watching bool
	// Pending holds the others by their variable's Index, until the frame ends.
	Pending []Write
	// Changes is that of the game's shared variables.
	Changes *uint64

	values []value.Storage
}

// Write is a pending write. Of those in a frame, the last one by the entity with the
// highest ID takes effect.
type Write struct {
	Value value.Storage
	// By is the writer's ID, or 0 if there was no write.
	By uint32
}

// Set changes a variable of the current tree.
func (b *Block) Set(v *value.Variable, r Row, to value.Storage) {
	if v.Shared != nil {
		b.SetShared(v.Shared, r, to)
		return
	}
	if v.Watched {
		b.KeepAwake(r)
		b.Disturbed = true
	}
	to.Load(v.Type).Store(unsafe.Add(b.Record(r), v.Offset), v.Type)
}

// SetShared is [Block.Set] for a shared variable.
func (b *Block) SetShared(shared *value.Shared, r Row, to value.Storage) {
	writes := &b.Writes
	switch {
	case shared.Index == value.Constant:
		panic(value.Misuse("the leaf sets a parameter that the tree gives as a constant"))
	case shared.Index == value.Unbound:
		return
	case shared.Changes != writes.Changes:
		panic(value.Misuse("the shared variable belongs to other Leaves"))
	}
	b.KeepAwake(r)
	if id := b.State(r).Owner.ID; !writes.AtOnce && id >= writes.Pending[shared.Index].By {
		writes.Pending[shared.Index] = Write{Value: to, By: id}
	} else if writes.AtOnce && shared.Set(to) && writes.Watching {
		writes.Watching = false
		b.walks.interrupt()
	}
}

// SetShared carries out a set that assigns a shared variable, and reports whether it could.
//
// Where writes are pending, one that accumulates has waited for its turn. It reads
// the pending values and replaces them, so no update is lost.
func (t Rules) SetShared(r Row, n *program.Node) bool {
	b, f := t.b, t.formulas(n)
	writes, inTurn, ok := &b.Writes, f.accumulates && !b.Writes.AtOnce, true
	if inTurn {
		writes.exchange(f.assignments)
	}
	writes.values = writes.values[:0]
	for i := 0; ok && i < len(f.assignments); i++ {
		var v value.Value
		v, ok = f.assignments[i].from(b, r)
		writes.values = append(writes.values, v.Storage(f.assignments[i].to.Type))
	}
	if inTurn {
		writes.exchange(f.assignments)
	}
	for i := 0; ok && i < len(f.assignments); i++ {
		if v := f.assignments[i].to; inTurn && v.Shared != nil && v.Shared.Index >= 0 {
			pending := &writes.Pending[v.Shared.Index]
			*pending = Write{Value: writes.values[i], By: max(b.State(r).Owner.ID, pending.By)}
		} else {
			b.Set(v, r, writes.values[i])
		}
	}
	return ok
}

// exchange swaps the values of the variables that are assigned with their pending ones.
func (w *SharedWrites) exchange(all []assignment) {
	for _, a := range all {
		if shared := a.to.Shared; shared != nil && shared.Index >= 0 && w.Pending[shared.Index].By != 0 {
			shared.Value, w.Pending[shared.Index].Value = w.Pending[shared.Index].Value, shared.Value
		}
	}
}
