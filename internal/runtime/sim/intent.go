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

// waiting is a run of an intent that waits for a report.
type waiting struct {
	intentNode
	record unsafe.Pointer
	// path tells the calls of an agent apart, and is 0 in its own tree.
	path uint16
}

func (w waiting) ticket() uint64 {
	return uint64(w.path)<<48 | uint64(w.run(w.record).number)<<16 | uint64(w.node)
}

// findIntent returns the first waiting run that matches, in a record or in its calls.
func (v *version) findIntent(record unsafe.Pointer, path uint16, match func(waiting) bool) (found waiting, ok bool) {
	for _, n := range v.intents {
		if w := (waiting{intentNode: n, record: record, path: path}); n.run(record).pending() && match(w) {
			return w, true
		}
	}
	v.EachFrame(record, func(f engine.Frame) {
		if !ok {
			found, ok = versionOf(f.Program).findIntent(f.Record, path*251+uint16(f.Node)+1, match)
		}
	})
	return found, ok
}

func (v *version) hasIntents() bool { return len(v.intents) > 0 || v.Calls() }

var intentShape = engine.Shape{Size: 8, Align: 4, Fields: []engine.Field{{Size: 4}, {Offset: 4, Size: 4}}}

func (n intentNode) run(record unsafe.Pointer) *intentRun {
	return (*intentRun)(unsafe.Add(record, n.leaf.MemoryOffset))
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
			own, record := a.Own()
			*brain = versionOf(own).intentIndex(a.State().Owner, record)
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

func (v *version) intentIndex(owner engine.Entity, record unsafe.Pointer) Brain {
	brain := Brain{owner: owner}
	v.findIntent(record, 0, func(w waiting) bool {
		brain.shown |= w.bit
		return false
	})
	return brain
}

// showIntents brings the agent's Brain, if it has one, up to date.
func (a agent) showIntents() {
	if brain := (*Brain)(a.system.registry.Columns.Brain.Of(a.state.Owner)); brain != nil {
		*brain = a.intentIndex(a.state.Owner, a.record())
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
		if w, ok := a.findIntent(a.record(), 0, func(w waiting) bool { return w.Intent == in }); ok {
			return Pending{Entity: brain.owner, Run: w.ticket(), Params: &w.leaf.Params, Record: w.record}, true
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
	w, ok := a.findIntent(a.record(), 0, func(w waiting) bool { return w.Intent == in && w.ticket() == id })
	if ok {
		w.run(w.record).status = uint32(result)
		a.showIntents()
		a.wake()
	}
	return ok
}
