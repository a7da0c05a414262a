package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Brain is the component that shows an agent's intents. They are stored in the
// agent's record; this is an index to them.
type Brain struct {
	owner vm.Entity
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
	// onEnd, if set, is the end hook that gets the ticket.
	onEnd func(a vm.Agent, ticket uint64, why vm.Outcome)
}

type intentNode struct {
	*Intent
	node int
	leaf *vm.Leaf
}

// intentRun is an intent node's memory. It holds a number of 48 bits, which tells
// the node's latest run from the others.
type intentRun struct {
	low, _ uint32
	// rest has the status in its low byte, takenBit, the number's high bits in the
	// next 16, and in its high half the shift of shiftTickets.
	rest uint64
}

const takenBit = 1 << 8

func (run *intentRun) number() uint64 { return uint64(uint16(run.rest>>16))<<32 | uint64(run.low) }

func (run *intentRun) status() vm.Status { return vm.Status(run.rest) }

func (run *intentRun) setStatus(status vm.Status) { run.rest = run.rest&^0xFF | uint64(status) }

// start numbers a run by its frame, which holds across reloads and other trees.
// An imported agent's numbers may be ahead of the frame, and then count on.
func (run *intentRun) start(frame uint64) {
	number := max(frame, run.number()+1)
	*run = intentRun{low: uint32(number), rest: uint64(uint16(number>>32))<<16 | uint64(vm.Running)}
}

// waiting is a run of an intent that waits for a report.
type waiting struct {
	intentNode
	record unsafe.Pointer
	// path tells the calls of an agent apart, and is 0 in its own tree.
	path uint16
}

func (w waiting) ticket() uint64 {
	run := w.run(w.record)
	return (uint64(w.path)^run.rest>>48)<<48 ^ run.number()<<16 ^ uint64(uint16(w.node)^uint16(run.rest>>32))
}

func pathInto(path uint16, f vm.Frame) uint16 { return path*251 + uint16(f.Node) + 1 }

// shiftTickets comes before and after a migration. A ticket holds the path and the
// node of its run, and the run's shift cancels the change in them.
func (v *version) shiftTickets(record unsafe.Pointer, path uint16) {
	for _, n := range v.intents {
		if run := n.run(record); run.status() != 0 {
			run.rest ^= uint64(path)<<48 | uint64(n.node)<<32
		}
	}
	v.EachFrame(record, func(f vm.Frame) { versionOf(f.Program).shiftTickets(f.Record, pathInto(path, f)) })
}

// findIntent returns the first waiting run that matches, in a record or in its calls.
func (v *version) findIntent(record unsafe.Pointer, path uint16, match func(waiting) bool) (found waiting, ok bool) {
	for _, n := range v.intents {
		if w := (waiting{intentNode: n, record: record, path: path}); n.run(record).pending() && match(w) {
			return w, true
		}
	}
	v.EachFrame(record, func(f vm.Frame) {
		if !ok {
			found, ok = versionOf(f.Program).findIntent(f.Record, pathInto(path, f), match)
		}
	})
	return found, ok
}

func (v *version) hasIntents() bool { return len(v.intents) > 0 || v.Calls() }

var intentShape = vm.Shape{Size: 16, Align: 8, Fields: []vm.Field{{Size: 4}, {Offset: 8, Size: 8}}}

func (n intentNode) run(record unsafe.Pointer) *intentRun {
	return (*intentRun)(unsafe.Add(record, n.leaf.MemoryOffset))
}

func (run *intentRun) pending() bool { return run.status() == vm.Running }

// NewIntent registers an intent. The leaf holds its parameters and end hook.
func (r *Registry) NewIntent(name string, leaf *bind.Leaf) *Intent {
	in := &Intent{registry: r, name: name, bit: 1 << (len(r.intents) % 64)}
	r.intents[name] = in
	end := leaf.Code.End
	leaf.Role = bind.IntentRole
	leaf.Code.Act, leaf.Code.Quiet = in.act, true
	leaf.Code.Memory, leaf.Code.KeepMemory = intentShape, true
	leaf.Code.End = func(a vm.Agent, why vm.Outcome) {
		var ticket uint64
		if in.onEnd != nil {
			ticket = endingTicket(a)
		}
		(*intentRun)(a.Memory()).setStatus(0)
		if brain := in.brain(a); brain != nil {
			own, record := a.Own()
			*brain = versionOf(own).intentIndex(a.State().Owner, record)
		}
		if end != nil {
			end(a, why)
		}
		if in.onEnd != nil {
			in.onEnd(a, ticket, why)
		}
	}
	r.Leaves.Register(name, leaf)
	return in
}

// SetOnEnd sets the end hook that gets the ticket.
func (in *Intent) SetOnEnd(hook func(a vm.Agent, ticket uint64, why vm.Outcome)) {
	in.registry.MustBeIdle()
	in.onEnd = hook
}

// endingTicket returns the ticket of the run whose end hook is being called.
func endingTicket(a vm.Agent) uint64 {
	run := (*intentRun)(a.Memory())
	run.setStatus(vm.Running) // so that it is found even after its report
	own, record := a.Own()
	w, _ := versionOf(own).findIntent(record, 0, func(w waiting) bool { return w.run(w.record) == run })
	return w.ticket()
}

func (in *Intent) brain(a vm.Agent) *Brain { return (*Brain)(in.registry.Columns.Brain.Row(a)) }

func (in *Intent) act(a vm.Agent) vm.Status {
	brain, run := in.brain(a), (*intentRun)(a.Memory())
	if a.Starting() {
		run.start(workerOf(a.Block).system.clock.frame + 1)
	}
	if brain == nil {
		panic(in.registry.Columns.Brain.Missing)
	}
	if run.pending() {
		brain.owner, brain.shown = a.State().Owner, brain.shown|in.bit
		a.Explain("waiting for a report")
	}
	return run.status()
}

func (v *version) intentIndex(owner vm.Entity, record unsafe.Pointer) Brain {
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

// offerIntents lets the systems of another world take the agent's waiting runs.
func (a agent) offerIntents() {
	a.findIntent(a.record(), 0, func(w waiting) bool {
		w.run(w.record).rest &^= takenBit
		return false
	})
}

// checkBrains looks for the Brains in a page that the game has removed or replaced.
// The tick of an agent that sleeps would not find out.
func (s *System) checkBrains(t *world.Table, pg *page) {
	states, entities := statesOf(t)[pg.first:][:pg.rows], t.Entities[pg.first:][:pg.rows]
	brains := world.Column[Brain](t, bind.BrainColumn)
	if brains == nil {
		for i := range states {
			if state := &states[i]; state.Flags&vm.Asleep != 0 && state.System == s.tag {
				s.wakeIfWaiting(state, entities[i])
			}
		}
		return
	}
	brains = brains[pg.first:][:len(entities)]
	for i, e := range entities {
		if brains[i].owner != e && s.has(&states[i]) {
			brains[i] = Brain{}
			if a, adopted := s.registry.peekAt(&states[i], e); adopted {
				brains[i] = a.intentIndex(e, a.record())
			}
		}
	}
}

// mendBrains does that for the whole world, which then shows what it would after going back to this moment.
func (s *System) mendBrains() {
	if !s.showsIntents {
		return
	}
	tables := s.openAgents()
	defer s.agents.Close()
	for i := range tables {
		s.checkBrains(&tables[i], &page{rows: int32(len(tables[i].Entities))})
	}
}

func (s *System) wakeIfWaiting(state *vm.State, e vm.Entity) {
	v := s.versionAt(state.Tree)
	if v == nil || !v.hasIntents() || state.Owner != e || !v.Pool.Owns(state) {
		return
	}
	if a := (agent{version: v, system: s, state: state}); v.intentIndex(e, a.record()).shown != 0 {
		a.wake()
	}
}

// Pending is a run of an intent that waits for a report.
type Pending struct {
	Entity vm.Entity
	Run    uint64
	Params *vm.Params
	Record unsafe.Pointer
}

// In returns the intent's first run that waits in a brain. With take, it returns
// each run only once.
func (in *Intent) In(brain *Brain, take bool) (Pending, bool) {
	if brain.shown&in.bit == 0 {
		return Pending{}, false
	}
	if in.registry.Busy {
		panic(vm.Misuse("intents are read by systems, not by leaves"))
	}
	if a, adopted := in.registry.peek(brain.owner); adopted {
		wanted := func(w waiting) bool { return w.Intent == in && (!take || w.run(w.record).rest&takenBit == 0) }
		if w, ok := a.findIntent(a.record(), 0, wanted); ok {
			if take {
				w.run(w.record).rest |= takenBit
			}
			return Pending{Entity: brain.owner, Run: w.ticket(), Params: &w.leaf.Params, Record: w.record}, true
		}
	}
	return Pending{}, false
}

// Report ends a run, and says whether it was still waiting for that.
func (in *Intent) Report(e vm.Entity, id uint64, result vm.Status) bool {
	if in.registry.Busy {
		panic(vm.Misuse("intents are reported by systems, not by leaves"))
	}
	a, adopted := in.registry.peek(e)
	if !adopted {
		return false
	}
	w, ok := a.findIntent(a.record(), 0, func(w waiting) bool { return w.Intent == in && w.ticket() == id })
	if ok {
		w.run(w.record).setStatus(result)
		a.showIntents()
		a.wake()
	}
	return ok
}
