package debug

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Watch records the recent frames of one agent.
type Watch struct {
	system *sim.System
	probe  *sim.Probe
	keep   int
	frames []Frame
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

// NewWatch starts recording an agent, and keeps that many frames.
func NewWatch(s *sim.System, e engine.Entity, keep int) (*Watch, error) {
	w := &Watch{system: s, keep: max(keep, 1)}
	probe, err := s.Probe(e, w.record)
	if err != nil {
		return nil, err
	}
	w.probe = probe
	return w, nil
}

// Stop ends the recording.
func (w *Watch) Stop() { w.probe.Stop() }

// Since returns the frames whose number is above after, oldest first.
func (w *Watch) Since(after uint64) []Frame {
	recent := w.frames[max(len(w.frames)-w.keep, 0):]
	return slices.DeleteFunc(slices.Clone(recent), func(f Frame) bool { return f.Number <= after })
}

func (w *Watch) record(a *sim.View, trace *engine.Trace) {
	frame := Frame{Number: w.system.Frame(), Time: w.system.Now()}
	if a != nil {
		frame.describe(a)
	} else if n := len(w.frames); n > 0 && w.frames[n-1].Tree == nil {
		return
	}
	// A command may have given the agent another tree since its tick.
	if trace.Tree == frame.Tree {
		frame.Visits = trace.Visits
	}
	if len(w.frames) >= 2*w.keep {
		w.frames = slices.Delete(w.frames, 0, w.keep)
	}
	w.frames = append(w.frames, frame)
}

func (f *Frame) describe(a *sim.View) {
	record := a.Record
	f.Tree, f.Status, f.Permits = a.Tree, a.State.Status, a.Permits(record)
	f.Paused, f.Stopped = a.State.Flags&engine.Paused != 0, a.State.Flags&engine.Stopped != 0
	a.EachRunning(a.State, record, func(node int) { f.Running = append(f.Running, node) })
	for _, v := range a.Variables {
		f.Variables = append(f.Variables, Reading{Name: v.Name, Value: v.Format(record), Type: v.Type, Shared: v.Shared != nil})
	}
	for i, signal := range a.Signals {
		if a.Raised(record, i) {
			f.Signals = append(f.Signals, signal.String())
		}
	}
	a.EachIntent(func(name string, node int) { f.Intents = append(f.Intents, name+describeArgs(a, node)) })
	if b := a.Body(); b != nil {
		f.Body = b.Active()
	}
	f.Timers = a.Timers()
}

func describeArgs(a *sim.View, node int) string {
	var texts []string
	for _, arg := range a.Tree.Data(a.Tree.Node(node).DataID).Args {
		value := fmt.Sprint(bind.Loose(arg.Value))
		if arg.Value.Op == blob.OpVar {
			value = a.Variable(arg.Value.Name).Format(a.Record)
		}
		texts = append(texts, arg.Name+": "+value)
	}
	if texts == nil {
		return ""
	}
	return " {" + strings.Join(texts, ", ") + "}"
}
