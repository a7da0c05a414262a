package reference

import (
	"math"

	"github.com/thicket/thicket/blob"
)

// repeatBudget is how many same-tick repeats an agent has in one tick.
const repeatBudget = 1000

// Slot names one agent of a [Program].
type Slot int32

// Agent is a view of one agent's state. A program has only one, which
// [Program.Agent] and [Program.Tick] move from slot to slot.
type Agent struct {
	*header
	program *Program
	now     int64
	// marks holds 0 for a node that is not running. For a parent that runs one
	// child at a time, it holds that child's position plus one.
	marks []uint16
	cells []int64

	leaf    *node
	repeats int
	// doomed are the running nodes that the next start of an action halts.
	doomed []*node
	// cleaning is how many of doomed are out of a clean-up's reach.
	cleaning int
	// vanished says that an expression has read an entity that is not there.
	vanished bool
}

// header is the state that an agent has whatever its tree.
type header struct {
	Entity Entity
	Random Stream
}

// Spawn adds an agent that has not started.
func (p *Program) Spawn(e Entity) Slot {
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
	*a.header = header{e, newStream(p.system.seed, e)}
	copy(a.cells, p.initial)
	return slot
}

// Release halts an agent and frees its slot.
func (p *Program) Release(slot Slot) {
	p.Agent(slot).Halt()
	p.free = append(p.free, slot)
}

// Forget frees an agent's permits and slot, but halts nothing.
func (p *Program) Forget(slot Slot) {
	a := p.Agent(slot)
	for i := range p.nodes {
		if n := &p.nodes[i]; n.kind == blob.KindSemaphore && a.running(n) {
			a.returnPermit(n)
		}
	}
	clear(a.marks)
	p.free = append(p.free, slot)
}

// Take moves an agent from another program to this one. It is halted, and keeps
// its random stream, its variables by name and type, its signals, and its
// cooldowns and limits by key.
func (p *Program) Take(from *Program, slot Slot) Slot {
	from.Release(slot)
	old := from.Agent(slot)
	slot = p.Spawn(old.Entity)
	a := p.Agent(slot)
	a.Random = old.Random
	for name, v := range p.variables {
		if was := from.variables[name]; was != nil && was.Type == v.Type && was.shared == nil && v.shared == nil {
			v.Set(a, was.Get(old))
		}
	}
	for key, cell := range p.keyed {
		if was, known := from.keyed[key]; known && key.name != "" {
			a.cells[cell] = old.cells[was]
		}
	}
	return slot
}

// Agent returns the view of an agent, which is good until the program's next call.
func (p *Program) Agent(slot Slot) *Agent {
	a, i, marks, cells := &p.view, int(slot), len(p.nodes), len(p.initial)
	a.header, a.now, a.repeats = &p.headers[i], p.system.now, repeatBudget
	a.marks, a.cells = p.marks[i*marks:][:marks], p.cells[i*cells:][:cells]
	return a
}

// Tick ticks an agent's tree once.
func (p *Program) Tick(slot Slot) Status { return p.Agent(slot).tick(&p.nodes[0]) }

// BytesPerAgent returns the size of one agent's state.
func (p *Program) BytesPerAgent() int {
	const headerSize = 16
	return headerSize + 2*len(p.nodes) + 8*len(p.initial)
}

// Halt halts whatever the agent is running.
func (a *Agent) Halt() { a.halt(&a.program.nodes[0]) }

// Raise gives the agent a signal.
func (a *Agent) Raise(signal string) {
	if cell, tested := a.program.keyed[key{signalKey, signal}]; tested {
		a.cells[cell] = 1
	}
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

// never is the time of what has not happened yet.
const never = math.MinInt64

// after returns t+d. A negative duration counts as 0.
func after(t, d int64) int64 {
	if d = max(d, 0); t > math.MaxInt64-d {
		return math.MaxInt64
	}
	return t + d
}
