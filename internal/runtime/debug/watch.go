package host

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Watch records the recent frames of one agent.
type Watch struct {
	system *System
	entity ecs.Entity
	keep   int
	frames []Frame
	// state is where the agent lies during this frame's tick, or nil.
	state *engine.State
	trace engine.Trace
}

// Frame is what an agent did in one frame and where that left it. It is never
// changed, so it may be handed to other goroutines.
type Frame struct {
	// Number counts from 1.
	Number uint64
	Time   time.Duration
	// Tree is what the node indexes refer to. It is nil once the agent is gone.
	Tree *blob.Tree
	// Visits is empty if the agent was not ticked.
	Visits          []engine.Visit
	Running         []int
	Status          engine.Status
	Paused, Stopped bool
	Variables       []Reading
	Signals         []string
	Timers          []engine.Timer
	Permits         []string
	Intents         []string
	// Body lists the active states, from the outermost.
	Body []string
}

// Reading is a variable's value.
type Reading struct {
	Name, Value string
	Type        blob.Type
	Shared      bool
}

// watches is nil while nobody watches.
type watches []*Watch

// Watch starts recording an agent, and keeps that many frames.
func (s *System) Watch(e ecs.Entity, keep int) (*Watch, error) {
	if _, err := s.agent(e); err != nil {
		return nil, err
	}
	w := &Watch{system: s, entity: e, keep: max(keep, 1)}
	s.debug.watch = append(s.debug.watch, w)
	return w, nil
}

// Stop ends the recording.
func (w *Watch) Stop() {
	debug := &w.system.debug
	if debug.watch = slices.DeleteFunc(debug.watch, func(other *Watch) bool { return other == w }); len(debug.watch) == 0 {
		debug.watch = nil
	}
}

// Since returns the frames whose number is above after, oldest first.
func (w *Watch) Since(after uint64) []Frame {
	recent := w.frames[max(len(w.frames)-w.keep, 0):]
	return slices.DeleteFunc(slices.Clone(recent), func(f Frame) bool { return f.Number <= after })
}

// aim finds the watched agents before a tick. They stay awake, so that each
// frame shows their reasons.
func (all watches) aim() {
	for _, w := range all {
		w.state, w.trace = nil, engine.Trace{}
		if a, ok := w.system.registry.find(w.entity); ok {
			a.wake()
			w.state = a.state
		}
	}
}

// traceIn returns the traces of the watched agents among states, as a chain.
func (all watches) traceIn(states []engine.State) (chain *engine.Trace) {
	for _, w := range all {
		offset := uintptr(unsafe.Pointer(w.state)) - uintptr(unsafe.Pointer(&states[0]))
		if index := offset / unsafe.Sizeof(states[0]); index < uintptr(len(states)) {
			w.trace.Index, w.trace.Next, chain = int(index), chain, &w.trace
		}
	}
	return chain
}

func (all watches) record() {
	for _, w := range all {
		clock := &w.system.clock
		frame := Frame{Number: clock.frame, Time: time.Duration(clock.now)}
		if a, adopted := w.system.registry.peek(w.entity); adopted {
			frame.describe(a)
		} else if n := len(w.frames); n > 0 && w.frames[n-1].Tree == nil {
			continue
		}
		// A command may have given the agent another tree since its tick.
		if w.trace.Tree == frame.Tree {
			frame.Visits = w.trace.Visits
		}
		if len(w.frames) >= 2*w.keep {
			w.frames = slices.Delete(w.frames, 0, w.keep)
		}
		w.frames = append(w.frames, frame)
	}
}

func (f *Frame) describe(a agent) {
	s, record := a.system, a.record()
	f.Tree, f.Status, f.Permits = a.Tree, a.state.Status, a.Permits(record)
	f.Paused, f.Stopped = a.state.Flags&engine.Paused != 0, a.state.Flags&engine.Stopped != 0
	a.EachRunning(a.state, record, func(node int) { f.Running = append(f.Running, node) })
	for _, v := range a.Variables {
		f.Variables = append(f.Variables, Reading{v.Name, v.Format(record), v.Type, v.Shared != nil})
	}
	for i, signal := range a.Signals {
		if a.Raised(record, i) {
			f.Signals = append(f.Signals, signal.String())
		}
	}
	for _, n := range a.intents {
		if n.run(a).pending() {
			f.Intents = append(f.Intents, n.name+describeArgs(a, n.node))
		}
	}
	if body := (*Body)(s.registry.component(Entity(a.state.Owner), s.registry.body)); body != nil {
		for _, name := range body.names {
			if name != 0 {
				f.Body = append(f.Body, name.String())
			}
		}
	}
	w := s.workers[0]
	w.States = unsafe.Slice(a.state, 1)
	w.Detach(a.Program)
	f.Timers = w.Timers(0)
}

func describeArgs(a agent, node int) string {
	var texts []string
	for _, arg := range a.Tree.Data(a.Tree.Node(node).DataID).Args {
		value := fmt.Sprint(loose(arg.Value))
		if arg.Value.Op == blob.OpVar {
			value = a.Variable(arg.Value.Name).Format(a.record())
		}
		texts = append(texts, arg.Name+": "+value)
	}
	if texts == nil {
		return ""
	}
	return " {" + strings.Join(texts, ", ") + "}"
}
