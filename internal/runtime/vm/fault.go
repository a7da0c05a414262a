package vm

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Fault is a failure of the game's code in one place.
type Fault struct {
	Place
	// Entity is the one with the lowest ID that was affected, and Count says how many times it happened.
	Entity value.Entity
	Count  int
	Cause  error
	// Stack is that of the panic, if there was one.
	Stack []byte

	// unsettled counts the panics of an action whose missing status is yet to be met.
	unsettled int
}

// Place is a node, or else has a name.
type Place struct {
	Tree *Tree
	Node int
	Name string
}

// MaxStacks bounds the work for a frame in which everything goes wrong.
const MaxStacks = 16

// FaultLog holds a fault for each place.
type FaultLog struct {
	All     []*Fault
	byPlace map[Place]*Fault
	// muted is set while a debugger reads, since that must not be a fault of the game.
	muted bool
}

// Note counts a fault. Its Cause is nil if e is now the entity that it names. That
// is the lowest, so a report does not show in which order agents were ticked.
func (log *FaultLog) Note(place Place, e value.Entity, count int) *Fault {
	f := log.byPlace[place]
	if f == nil {
		if log.byPlace == nil {
			log.byPlace = map[Place]*Fault{}
		}
		f = &Fault{Place: place, Entity: e}
		log.byPlace[place], log.All = f, append(log.All, f)
	} else if e.ID != 0 && e.ID < f.Entity.ID {
		f.Entity, f.Cause = e, nil
	}
	f.Count += count
	return f
}

// Reset forgets the faults.
func (log *FaultLog) Reset() { log.All, log.byPlace = nil, nil }

// Panicked notes a panic, and must be called while its stack is still there.
func (log *FaultLog) Panicked(place Place, e value.Entity, cause any, count int, world World) *Fault {
	outOfLocks := world.Recovered(cause)
	f := log.Note(place, e, count)
	if f.Cause == nil {
		if f.Cause = value.PanicError(cause); outOfLocks {
			f.Cause = errOutOfLocks
		}
		if f.Stack == nil && len(log.All) <= MaxStacks {
			f.Stack = debug.Stack()
		}
	}
	return f
}

var errOutOfLocks = errors.New("the world has no lock left for a query, since too many were left open")

// fault notes one in n. The cause is asked for only if somebody will read it.
func (b *Block) fault(n *program.Node, r Row, cause func() error) {
	if b.Faults.muted {
		return
	}
	if f := b.Faults.Note(Place{Tree: b.scope.tree, Node: int(n.Index)}, b.State(r).Owner, 1); f.Cause == nil {
		f.Cause, f.Stack = cause(), nil
	}
	if b.Trace != nil {
		observer{b}.faulted(n, cause())
	}
}

// panicked notes a panic in n that has hit some agents. acts says that they will be settled without a status.
func (b *Block) panicked(n *program.Node, r Row, cause any, agents int, acts bool) {
	b.KeepAwake(r)
	f := b.Faults.Panicked(Place{Tree: b.scope.tree, Node: int(n.Index)}, b.State(r).Owner, cause, agents, b.library.World)
	f.unsettled += agents * value.One(acts)
	if b.Trace != nil {
		b.Trace.explain(n.Index, value.PanicError(cause).Error())
		observer{b}.faulted(n, value.PanicError(cause))
	}
}

// badResult reports an invalid status, unless a panic in n is the known cause.
func (b *Block) badResult(n *program.Node, r Row, result value.Status) {
	if f := b.Faults.byPlace[Place{Tree: b.scope.tree, Node: int(n.Index)}]; f != nil && f.unsettled > 0 {
		f.unsettled--
		return
	}
	b.fault(n, r, func() error { return noStatus(result) })
}

func noStatus(result value.Status) error {
	return fmt.Errorf("the leaf gave %d, which is no status", result)
}

// lacks reports that an agent does not have the component that a node reads.
func (b *Block) lacks(n *program.Node, r Row, m *value.Member) {
	b.fault(n, r, func() error { return m.Missing })
}
