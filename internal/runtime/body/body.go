// Package body runs state machines. A [Body] is an entity's place in one.
package body

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Body is the component that holds an entity's place in a state machine.
type Body struct {
	// owner is the entity that the rest belongs to, as in value.State.
	owner           value.Entity
	machine, system uint16
	// state is the innermost state's id.
	state uint16
	// firstEnded and ended are the first and the last state that ran out their
	// duration since a request.
	firstEnded, ended uint16
	// glimpses is what an agent that ticks rarely would otherwise miss.
	glimpses Glimpses
	// era is the registry's when the body started. After a reset of the world, its
	// owner's number belongs to another entity.
	era uint32
	// random is the stream of a body without a tree, or 0 before its first draw.
	random value.Stream
	// names and elapsed describe the active state at each depth.
	names   [blob.MaxStateDepth]value.Symbol
	elapsed [blob.MaxStateDepth]time.Duration
}

// Innermost returns the name of the innermost state and the time spent in it.
func (b *Body) Innermost() (value.Symbol, time.Duration) {
	depth := 0
	for depth+1 < len(b.names) && b.names[depth+1] != 0 {
		depth++
	}
	return b.names[depth], b.elapsed[depth]
}

// In reports whether a state is active, at any depth.
func (b *Body) In(state value.Symbol) bool { return state != 0 && slices.Contains(b.names[:], state) }

// Owner returns the entity that the body has started on, if any.
func (b *Body) Owner() value.Entity { return b.owner }

// Random returns where an entity without a tree keeps its random stream.
func (b *Body) Random() *value.Stream { return &b.random }

// Disown leaves nothing of the body but its machine.
func (b *Body) Disown() { *b = Body{machine: b.machine, system: b.system} }

// Renew lets a body go on in another era of the world.
func (b *Body) Renew(era uint32) { b.era = era }

// System returns the tag of the system that has the body's machine.
func (b *Body) System() uint16 { return b.system }

// Active returns the names of the active states, from the outermost.
func (b *Body) Active() (names []string) {
	for _, name := range b.names {
		if name != 0 {
			names = append(names, name.String())
		}
	}
	return names
}

// Actor is a body while its hooks may run.
type Actor struct {
	*Machine
	body  *Body
	agent vm.Agent
}

func (a Actor) current() *bodyState { return &a.states[a.body.state-1] }

func (a Actor) over(st *bodyState) bool {
	return st.Duration > 0 && a.body.elapsed[st.depth()] >= a.trim(st.Duration)
}

// start enters the initial state if the body is new.
func (a Actor) start() {
	if owner := a.agent.State().Owner; a.body.owner != owner || a.body.state == 0 {
		*a.body = a.NewBody()
		a.body.owner, a.body.era = owner, a.set.registry.Era
		a.transit(&a.states[a.baked.Initial()], 0)
	}
}

// kept returns how many of the active states stay when target is entered.
func (a Actor) kept(target *bodyState) int {
	depth := 0
	for a.body.state != 0 && depth < target.depth() && target.path[depth].contains(a.current()) {
		depth++
	}
	return depth
}

// transit leaves the active states that do not enclose target, and enters it.
func (a Actor) transit(target *bodyState, elapsed time.Duration) {
	kept := a.kept(target)
	a.leave(kept)
	for target.Initial != blob.None {
		target = &a.states[target.Initial]
	}
	for _, st := range target.path[kept:] {
		a.body.state, a.body.names[st.depth()], a.body.elapsed[st.depth()] = st.id, st.symbol, elapsed
		a.glimpse(&a.body.glimpses.Entered, st)
		a.set.Debt.add(st, 1)
		a.run(st, st.enter)
	}
}

func (a Actor) leave(kept int) {
	if a.body.state == 0 {
		return
	}
	for _, st := range slices.Backward(a.current().path[kept:]) {
		a.set.Debt.add(st, -1)
		a.run(st, st.exit)
		a.body.names[st.depth()], a.body.elapsed[st.depth()] = 0, 0
	}
}

// run calls a hook. Its panic must not leave the body between two states.
func (a Actor) run(st *bodyState, hook func(vm.Agent)) {
	if hook == nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			a.set.report(a.agent, a.where(st), cause)
		}
	}()
	hook(a.agent)
}

// satisfied reports whether a request for target has nothing to do.
func (a Actor) satisfied(target *bodyState) bool {
	return target.contains(a.current()) && (target.Final || !a.over(target))
}

// refusal returns why the body will not enter target, or "".
func (a Actor) refusal(target *bodyState, force bool) string {
	if a.satisfied(target) {
		return ""
	}
	open := slices.ContainsFunc(target.path, func(st *bodyState) bool { return st.FromAny })
	for _, st := range a.current().path[a.kept(target):] {
		allowed := open || !st.Restricted || st == target ||
			slices.ContainsFunc(st.To, func(to int32) bool { return a.states[to].contains(target) })
		switch {
		case st.Final:
			return "the body is in a final state"
		case !force && a.body.elapsed[st.depth()] < a.trim(st.Lock):
			return "the body's state is still locked"
		case !allowed:
			return "the body's state has no transition to that one"
		}
	}
	return ""
}

// request enters target unless the machine refuses.
func (a Actor) request(target *bodyState, force bool) bool {
	if a.refusal(target, force) != "" {
		return false
	}
	satisfied := a.satisfied(target)
	// In a state that loops, a wait after the request is for the next end.
	if !satisfied || a.body.ended == target.id {
		a.body.firstEnded, a.body.ended, a.body.glimpses.Ended = 0, 0, StateSet{}
	}
	if !satisfied {
		if a.agent.Node() >= 0 {
			a.body.Seen() // what the tree asks for overrules what it has missed
		}
		a.transit(target, 0)
	}
	return true
}

// MaxElapsed is the longest step, and where the time in a state stops counting.
const MaxElapsed = time.Duration(math.MaxInt64 / 2)

func (b *Body) age(depths int, dt time.Duration) {
	for depth := range depths {
		b.elapsed[depth] = min(b.elapsed[depth]+dt, MaxElapsed)
	}
}

// Advance lets time pass, follows a state that has ended, and runs the update hooks.
func (a Actor) Advance(dt time.Duration) {
	a.start()
	path := a.current().path
	a.body.age(len(path), dt)
	for _, st := range path {
		if st.Next != blob.None && a.over(st) {
			a.body.firstEnded, a.body.ended = cmp.Or(a.body.firstEnded, st.id), st.id
			for _, holder := range st.path {
				a.glimpse(&a.body.glimpses.Ended, holder)
			}
			// The time beyond the end counts for the next state, so that loops keep pace.
			a.transit(&a.states[st.Next], min(a.body.elapsed[st.depth()]-a.trim(st.Duration), dt))
			break
		}
	}
	for _, st := range a.current().path {
		a.run(st, st.update)
	}
}

// awaited returns the result of waiting for the end of a state.
func (a Actor) awaited(st *bodyState) value.Status {
	active := st.contains(a.current())
	holds := func(id uint16) bool { return id != 0 && st.contains(&a.states[id-1]) }
	switch {
	case active && a.over(st), a.body.ended == st.id:
		return value.Success
	case active:
		return value.Running
	case holds(a.body.firstEnded), holds(a.body.ended), a.body.glimpses.Ended.has(st.id):
		return value.Success
	}
	return value.Failure
}

// Request asks for a state by its name, and reports whether the machine agreed.
func (a Actor) Request(state value.Symbol, force bool) (bool, error) {
	st := a.byName[state]
	if st == nil {
		return false, fmt.Errorf("thicket: machine %q has no state %q", a.baked.Name(), state)
	}
	a.start()
	return a.request(st, force), nil
}

// Dismiss leaves all states, and the body without a machine.
func (a Actor) Dismiss() {
	commands := &a.agent.Block.Commands
	commands.Parting = true
	a.leave(0)
	commands.Parting = false
	*a.body = Body{}
}

// Idles lets time pass for a body if no hook can run in this frame.
func (m *Machine) Idles(body *Body, dt time.Duration, shortfall value.Shortfall) bool {
	if body.state == 0 {
		return false
	}
	path := m.states[body.state-1].path
	for depth, st := range path {
		if st.update != nil || st.Next >= 0 && body.elapsed[depth]+dt >= time.Duration(shortfall.Trim(int64(st.Duration))) {
			return false
		}
	}
	body.age(len(path), dt)
	return true
}

func (a Actor) trim(d time.Duration) time.Duration {
	return time.Duration(a.agent.Block.Shortfall.Trim(int64(d)))
}
