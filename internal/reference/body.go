package reference

import (
	"errors"
	"slices"
	"time"

	"github.com/thicket/thicket/blob"
)

// Body is an entity's place in a state machine.
type Body struct {
	// Rated says that its agent skips frames, and so is shown what it has missed.
	Rated bool

	machine *blob.Machine
	// hook runs the game's hook of that name.
	hook func(name string)
	// active lists the active states from the outermost, and elapsed their times.
	active  []int32
	elapsed []time.Duration
	// ended lists the states whose time has run out since a request.
	ended []int32
	// entered lists the states that were entered since [Body.Seen].
	entered []int32
	// step is the system's in the last update.
	step time.Duration
}

// NewBody returns a body that enters its initial state when it is first used.
func NewBody(machine *blob.Machine, hook func(name string)) *Body {
	return &Body{machine: machine, hook: hook}
}

func (b *Body) state(i int32) blob.State { return b.machine.State(int(i)) }

func (b *Body) named(name string) int32 {
	for i := range int32(b.machine.Len()) {
		if b.state(i).Name == name {
			return i
		}
	}
	return blob.None
}

// around lists a state and those around it, from the outermost.
func (b *Body) around(state int32) []int32 {
	if state == blob.None {
		return nil
	}
	return append(b.around(b.state(state).Parent), state)
}

func (b *Body) call(hook string) {
	if hook != "" {
		b.hook(hook)
	}
}

func (b *Body) start() {
	if len(b.active) == 0 {
		b.enter(int32(b.machine.Initial()), 0)
	}
}

// staying returns how many active states lie around target, and so are not left for it.
func (b *Body) staying(target int32) (count int) {
	outer := b.around(b.state(target).Parent)
	for count < len(b.active) && slices.Contains(outer, b.active[count]) {
		count++
	}
	return count
}

func (b *Body) leave(staying int) {
	for depth := len(b.active) - 1; depth >= staying; depth-- {
		b.call(b.state(b.active[depth]).Exit)
		b.active, b.elapsed = b.active[:depth], b.elapsed[:depth]
	}
}

func (b *Body) enter(target int32, elapsed time.Duration) {
	staying := b.staying(target)
	b.leave(staying)
	for b.state(target).Initial != blob.None {
		target = b.state(target).Initial
	}
	for _, state := range b.around(target)[staying:] {
		b.active, b.elapsed = append(b.active, state), append(b.elapsed, elapsed)
		b.entered = append(b.entered, state)
		b.call(b.state(state).Enter)
	}
}

// over says whether a state is active and its duration has run out.
func (b *Body) over(state int32) bool {
	depth, duration := slices.Index(b.active, state), b.state(state).Duration
	return depth >= 0 && duration > 0 && b.elapsed[depth] >= shortened(duration, b.step)
}

// In reports whether a state is active.
func (b *Body) In(name string) bool {
	b.start()
	return slices.Contains(b.active, b.named(name))
}

// State returns the innermost active state, or "" before the body's first use.
func (b *Body) State() string {
	if len(b.active) == 0 {
		return ""
	}
	return b.state(b.active[len(b.active)-1]).Name
}

// Dismiss leaves all states.
func (b *Body) Dismiss() { b.leave(0) }

// Seen follows a frame in which it was the turn of the body's agent.
func (b *Body) Seen() { b.entered = b.entered[:0] }

// content says whether a request for target changes nothing.
func (b *Body) content(target int32) bool {
	return slices.Contains(b.active, target) && (b.state(target).Final || !b.over(target))
}

func (b *Body) accepts(target int32, force bool) bool {
	b.start()
	if b.content(target) {
		return true
	}
	way := b.around(target)
	fromAny := slices.ContainsFunc(way, func(s int32) bool { return b.state(s).FromAny })
	for depth := b.staying(target); depth < len(b.active); depth++ {
		left := b.state(b.active[depth])
		listed := b.active[depth] == target || slices.ContainsFunc(left.To, func(to int32) bool { return slices.Contains(way, to) })
		if left.Final || b.elapsed[depth] < shortened(left.Lock, b.step) && !force || left.Restricted && !listed && !fromAny {
			return false
		}
	}
	return true
}

// Request asks for a state of the machine, and reports whether the body agreed.
func (b *Body) Request(name string, force bool) bool {
	target := b.named(name)
	switch {
	case !b.accepts(target, force):
		return false
	case !b.content(target):
		b.ended = nil
		b.enter(target, 0)
	case b.endedLast(target):
		b.ended = nil
	}
	return true
}

func (b *Body) endedLast(state int32) bool {
	return len(b.ended) > 0 && b.ended[len(b.ended)-1] == state
}

// Update lets a step of the system pass. [Agent.UpdateBody] goes by an agent's own time.
func (b *Body) Update(dt time.Duration) { b.update(dt, dt) }

func (b *Body) update(dt, step time.Duration) {
	b.step = step
	b.start()
	for depth := range b.elapsed {
		b.elapsed[depth] += dt
	}
	if depth := slices.IndexFunc(b.active, func(s int32) bool { return b.over(s) && b.state(s).Next != blob.None }); depth >= 0 {
		state := b.state(b.active[depth])
		b.ended = append(b.ended, b.active[depth])
		b.enter(state.Next, min(b.elapsed[depth]-shortened(state.Duration, step), dt))
	}
	for _, state := range b.active {
		b.call(b.state(state).Update)
	}
}

func (p *Program) bindBody(*node) error {
	if p.host.Body == nil {
		return errors.New("the host has no bodies")
	}
	return nil
}

// body returns the agent's body and n's state, or counts a fault.
func (a *Agent) body(n *node) (*Body, int32) {
	if b := a.program.host.Body(a); b != nil && b.named(n.data.Name) != blob.None {
		b.start()
		return b, b.named(n.data.Name)
	}
	a.program.system.Faults++
	return nil, blob.None
}

func (a *Agent) inState(n *node) Status {
	b, state := a.body(n)
	return statusOf(b != nil && (b.In(n.data.Name) || b.Rated && slices.Contains(b.entered, state)))
}

func (a *Agent) requestState(n *node) Status {
	b, state := a.body(n)
	if b == nil || !b.accepts(state, n.data.Force) {
		return Failure
	}
	if a.haltDoomed(); b.accepts(state, n.data.Force) && !b.content(state) {
		b.Seen() // what the tree asks for overrules what it has missed
	}
	return statusOf(b.Request(n.data.Name, n.data.Force))
}

func (a *Agent) waitState(n *node) Status {
	b, state := a.body(n)
	switch {
	case b == nil:
		return Failure
	case b.over(state) || b.endedLast(state):
		return Success
	case slices.Contains(b.active, state):
		return Running
	case len(b.ended) == 0:
		return Failure
	}
	if b.Rated {
		return statusOf(slices.ContainsFunc(b.ended, func(ended int32) bool { return slices.Contains(b.around(ended), state) }))
	}
	// Otherwise a body remembers only the first and the last state that ended.
	first, last := b.around(b.ended[0]), b.around(b.ended[len(b.ended)-1])
	return statusOf(slices.Contains(first, state) || slices.Contains(last, state))
}
