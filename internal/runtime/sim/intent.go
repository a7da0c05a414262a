package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Brain is the component that shows an agent's intents. They are stored in the
// agent's record; this is an index to them.
type Brain struct {
	owner engine.Entity
	// shown has the bit of each intent that waits for a report. Beyond 64 intents
	// the bits are shared.
	shown uint64
}

// Idle reports whether no intent waits for a report.
func (b *Brain) Idle() bool { return b.shown == 0 }

// Intent is an action that the game's own systems carry out.
type Intent struct {
	registry *Registry
	name     string
	bit      uint64
}

type intentNode struct {
	*Intent
	node int
	leaf *engine.Leaf
}

// intentRun is an intent node's memory.
type intentRun struct {
	// number tells the node's latest run from the others.
	number uint32
	status uint32
}

// start numbers a run by its frame, which holds across reloads and other trees.
// An imported agent's numbers may be ahead of the frame, and then count on.
func (run *intentRun) start(frame uint32) {
	if int32(frame-run.number) <= 0 {
		frame = run.number + 1
	}
	*run = intentRun{frame, uint32(engine.Running)}
}

func (n intentNode) ticket(run *intentRun) uint64 { return uint64(run.number)<<16 | uint64(n.node) }

var intentShape = engine.Shape{Size: 8, Align: 4, Fields: []engine.Field{{Size: 4}, {Offset: 4, Size: 4}}}

func (n intentNode) run(a agent) *intentRun {
	return (*intentRun)(unsafe.Add(a.record(), n.leaf.MemoryOffset))
}

func (run *intentRun) pending() bool { return run.status == uint32(engine.Running) }

// NewIntent registers an intent. The leaf holds its parameters and end hook.
func (r *Registry) NewIntent(name string, leaf *bind.Leaf) *Intent {
	in := &Intent{registry: r, name: name, bit: 1 << (len(r.intents) % 64)}
	r.intents[name] = in
	end := leaf.Code.End
	leaf.Role = bind.IntentRole
	leaf.Code.Act, leaf.Code.Quiet = in.act, true
	leaf.Code.Memory, leaf.Code.KeepMemory = intentShape, true
	leaf.Code.End = func(a engine.Agent, why engine.Outcome) {
		(*intentRun)(a.Memory()).status = 0
		if brain := in.brain(a); brain != nil {
			s := workerOf(a.Block).system
			*brain = agent{version: s.versions[a.State().Tree], system: s, state: a.State()}.intentIndex()
		}
		if end != nil {
			end(a, why)
		}
	}
	r.Leaves.Register(name, leaf)
	return in
}

func (in *Intent) brain(a engine.Agent) *Brain { return (*Brain)(in.registry.Columns.Brain.Row(a)) }

func (in *Intent) act(a engine.Agent) engine.Status {
	brain, run := in.brain(a), (*intentRun)(a.Memory())
	if brain == nil {
		panic(in.registry.Columns.Brain.Missing)
	}
	if a.Starting() {
		run.start(uint32(workerOf(a.Block).system.clock.frame + 1))
	}
	if run.pending() {
		brain.owner, brain.shown = a.State().Owner, brain.shown|in.bit
		a.Explain("waiting for a report")
	}
	return engine.Status(run.status)
}

func (a agent) intentIndex() Brain {
	brain := Brain{owner: a.state.Owner}
	for _, n := range a.intents {
		if n.run(a).pending() {
			brain.shown |= n.bit
		}
	}
	return brain
}

// showIntents brings the agent's Brain, if it has one, up to date.
func (a agent) showIntents() {
	if brain := (*Brain)(a.system.registry.Columns.Brain.Of(a.state.Owner)); brain != nil {
		*brain = a.intentIndex()
	}
}

// Pending is a run of an intent that waits for a report.
type Pending struct {
	Entity engine.Entity
	Run    uint64
	Params *engine.Params
	Record unsafe.Pointer
}

// In returns the intent's first run that waits in a brain.
func (in *Intent) In(brain *Brain) (Pending, bool) {
	if brain.shown&in.bit == 0 {
		return Pending{}, false
	}
	if in.registry.Busy {
		panic(engine.Misuse("intents are read by systems, not by leaves"))
	}
	if a, adopted := in.registry.peek(brain.owner); adopted {
		for _, n := range a.intents {
			if run := n.run(a); n.Intent == in && run.pending() {
				return Pending{Entity: brain.owner, Run: n.ticket(run), Params: &n.leaf.Params, Record: a.record()}, true
			}
		}
	}
	return Pending{}, false
}

// Report ends a run, and says whether it was still waiting for that.
func (in *Intent) Report(e engine.Entity, id uint64, result engine.Status) bool {
	if in.registry.Busy {
		panic(engine.Misuse("intents are reported by systems, not by leaves"))
	}
	a, adopted := in.registry.peek(e)
	if !adopted {
		return false
	}
	for _, n := range a.intents {
		if run := n.run(a); n.Intent == in && run.pending() && id == n.ticket(run) {
			run.status = uint32(result)
			a.showIntents()
			a.wake()
			return true
		}
	}
	return false
}
