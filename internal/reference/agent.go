package reference

import "github.com/thicket/thicket/blob"

// repeatBudget is how many same-tick repeats an agent has in one tick.
const repeatBudget = 1000

// Slot names one agent of a [Program].
type Slot int32

// Agent is a view of one agent's state. A program has only one, which
// [Program.Agent] and [Program.Tick] move from slot to slot.
type Agent struct {
	*header
	// frame is that of the tree being ticked, and root is the agent's own tree.
	frame
	root *Program
	// now is the agent's own time.
	now int64
	// suspend, if set, holds the tick until the serial phase.
	suspend func()

	leaf    *node
	repeats int
	doomed  []doomed
	// cleaning is how many of doomed are out of a clean-up's reach.
	cleaning int
	// vanished says that an expression has read something that is not there.
	vanished bool
	// index is that of the element that a node with a list reads.
	index int64
}

// header is the state that an agent has whatever its tree.
type header struct {
	Entity Entity
	Random Stream

	// lastTick is in the agent's own time. tempo is nil while that has always been the system's.
	lastTick int64
	tempo    *tempo

	shared map[key]*shared
	// permits are those of scope agent, in any of its trees.
	permits semaphores
	// rootCallees are the callees of the agent's own frame.
	rootCallees map[*node]*frame
	// former is what it has left in other trees, oldest first.
	former []former
}

// Spawn adds an agent that has not started.
func (p *Program) Spawn(e Entity) Slot {
	if p.system.suspended > 0 {
		panic("reference: Spawn would move the state of a suspended tick")
	}
	var slot Slot
	if last := len(p.free) - 1; last >= 0 {
		slot, p.free = p.free[last], p.free[:last]
	} else {
		slot = Slot(len(p.headers))
		p.headers = append(p.headers, header{})
		p.marks = append(p.marks, make([]uint16, len(p.nodes))...)
		p.cells = append(p.cells, p.initial...)
	}
	a := p.Agent(slot)
	*a.header = header{Entity: e, Random: NewStream(p.system.seed, e), lastTick: p.system.now, rootCallees: p.newCallees()}
	copy(a.cells, p.initial)
	return slot
}

// Release halts an agent and frees its slot.
func (p *Program) Release(slot Slot) {
	p.Agent(slot).Halt()
	p.vacate(slot)
}

func (p *Program) vacate(slot Slot) {
	delete(p.system.tempos, p.headers[slot].tempo)
	p.free = append(p.free, slot)
}

// Forget frees an agent's permits and slot, but halts nothing.
func (p *Program) Forget(slot Slot) {
	a := p.Agent(slot)
	a.returnPermits(&p.nodes[0])
	clear(a.marks)
	p.vacate(slot)
}

func (a *Agent) returnPermits(n *node) {
	switch {
	case !a.running(n):
		return
	case n.kind == blob.KindSemaphore, n.kind == blob.KindClaim:
		a.returnPermit(n)
	case n.kind == blob.KindRun:
		a.inside(a.callees[n], a.returnPermits)
	}
	for _, child := range n.children {
		a.returnPermits(child)
	}
}

// Agent returns the view of an agent, which is good until the program's next call.
func (p *Program) Agent(slot Slot) *Agent {
	a, i, marks, cells := &p.view, int(slot), len(p.nodes), len(p.initial)
	a.header, a.now, a.repeats = &p.headers[i], p.system.now, repeatBudget
	a.marks, a.cells = p.marks[i*marks:][:marks], p.cells[i*cells:][:cells]
	a.callees = a.rootCallees
	if a.tempo != nil {
		a.now -= a.tempo.lag
	}
	return a
}

// Tick ticks an agent's tree once, to the end.
func (p *Program) Tick(slot Slot) Status { return p.Agent(slot).tickRoot() }

func (a *Agent) tickRoot() Status {
	status := a.tick(&a.root.nodes[0])
	a.lastTick = a.now
	return status
}

// BytesPerAgent returns the size of one agent's state, without its signals, keys and called trees.
func (p *Program) BytesPerAgent() int {
	const headerSize = 16
	return headerSize + 2*len(p.nodes) + 8*len(p.initial)
}

// Halt halts whatever the agent is running.
func (a *Agent) Halt() { a.halt(&a.program.nodes[0]) }

// Bound returns the present value of a parameter under the current leaf's "bind", if it is one.
func (a *Agent) Bound(name string) (Value, bool) {
	for i, arg := range a.leaf.data.Bind {
		if arg.Name == name {
			return a.load(a.leaf.bindings[i].cell), true
		}
	}
	return Value{}, false
}

// Passed returns the value that a variable under the current leaf's "with" had at
// the leaf's last call, if the parameter is one. An end hook sees that value.
func (a *Agent) Passed(name string) (Value, bool) {
	for _, arg := range a.leaf.passed {
		if arg.name == name {
			return a.load(arg.cell), true
		}
	}
	return Value{}, false
}

// Starting reports whether this is the first tick of the current action or parent.
func (a *Agent) Starting() bool { return !a.running(a.leaf) }

// Memory returns the memory of the current action or parent, which is zeroed at each start.
func (a *Agent) Memory() []int64 { return a.cells[a.leaf.cell:][:a.leaf.code.Memory] }

func (a *Agent) running(n *node) bool { return a.marks[n.index] != 0 }

// spendRepeat reports whether the agent may repeat something in this tick.
func (a *Agent) spendRepeat() bool {
	if a.repeats == 0 {
		return false
	}
	a.repeats--
	return true
}
