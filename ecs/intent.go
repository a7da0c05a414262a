package ecs

import (
	"fmt"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Brain is the component that shows an agent's running intents to the game's
// systems. Add its zero value to each agent whose tree has intents.
type Brain intent.Brain

// Idle reports whether no intent waits for a report.
func (b *Brain) Idle() bool { return (*intent.Brain)(b).Idle() }

// Intent is an action without a callback. It runs until one of the game's
// systems reports its result. Use its methods between frames, from one goroutine.
type Intent[T any] struct{ inner *intent.Intent }

// NewIntent registers an intent under a name that trees use as an action. Its
// parameters are the struct T, as for [With]; through a field of type [Var] the
// game's system can store a result, for as long as that run waits.
// The only option that it takes is [OnEnd];
// see also [Intent.OnEnd].
func NewIntent[T any](leaves *Leaves, name string, defaults T, options ...Option) Intent[T] {
	leaf := configure(&bind.Leaf{}, options)
	if leaf.Params != nil || leaf.Memory != nil || leaf.Code.Timed {
		leaves.registry().Leaves.Complain(fmt.Errorf("intent %q: the only option that it takes is OnEnd", name))
	}
	With(defaults).apply(leaf)
	return Intent[T]{leaves.registry().Intents.New(name, leaf)}
}

// Ticket names one run of an intent. A game may keep it for frames, and save it.
type Ticket struct {
	Entity ecs.Entity
	// Run tells this run from the agent's others; it has no further meaning.
	Run uint64
}

// Of returns the intent's parameters, with the current values of variables, if
// it waits for a report in that brain. Of two runs in parallel it returns the
// first, until that is reported.
func (in Intent[T]) Of(brain *Brain) (params T, ticket Ticket, ok bool) {
	return in.read(brain, false)
}

// Take is [Intent.Of] for a system that starts work on each new request: it returns
// a run only once. The run goes on waiting for its report. After a Restore or an
// Import it can be taken again, with the same ticket.
func (in Intent[T]) Take(brain *Brain) (params T, ticket Ticket, ok bool) {
	return in.read(brain, true)
}

func (in Intent[T]) read(brain *Brain, take bool) (params T, ticket Ticket, ok bool) {
	e, run, ok := in.inner.In((*intent.Brain)(brain), take)
	if ok {
		ticket, params = describe[T](e, run)
	}
	return params, ticket, ok
}

// OnEnd sets an end hook that also gets the run's parameters and ticket, so that
// it can cancel the work. It runs like that of the option [OnEnd], and after it.
func (in Intent[T]) OnEnd(hook func(a Agent, params T, ticket Ticket, why Outcome)) {
	in.inner.SetOnEnd(func(a vm.Agent, run uint64, why value.Outcome) {
		agent := Agent{a}
		hook(agent, (*vm.LeafCallWith[T])(unsafe.Pointer(a.Call)).Params, Ticket{Entity: agent.Entity(), Run: run}, Outcome(why))
	})
}

// Report gives a run its result, which the tree sees in its next tick. It
// returns false and does nothing if the run has been halted, restarted or
// reported, or if the result is neither Success nor Failure.
func (in Intent[T]) Report(ticket Ticket, result Status) bool {
	return (result == Success || result == Failure) && in.inner.Report(adapter.Entity(ticket.Entity), ticket.Run, value.Status(result))
}

func describe[T any](e value.Entity, run intent.Run) (Ticket, T) {
	params := *(*T)(run.Leaf.Params.Constants)
	run.Fill(unsafe.Pointer(&params))
	return Ticket{Entity: adapter.Native(e), Run: run.Ticket()}, params
}

// Started is [Intent.Take] for all agents: it gives each run once.
//
//	for ticket, params := range findPath.Started {
//
// It costs by the runs that it gives, and allocates nothing. They come in the order of
// their entities' IDs. The loop's body may call [Intent.Report] and remove entities.
// A loop that ends early leaves the other runs for the next.
func (in Intent[T]) Started(yield func(Ticket, T) bool) {
	in.inner.Started(func(e value.Entity, run intent.Run) bool { return yield(describe[T](e, run)) })
}

// Waiting is [Intent.Started] for every run that waits for a report, taken or not. It takes none.
func (in Intent[T]) Waiting(yield func(Ticket, T) bool) {
	in.inner.Waiting(func(e value.Entity, run intent.Run) bool { return yield(describe[T](e, run)) })
}
