package debug

import (
	"slices"

	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Follow hands over each of an agent's frames until the probe is stopped. While
// the agent is gone, there is only the frame in which it went.
func Follow(s *sim.System, e value.Entity, take func(Frame)) (*sim.Probe, error) {
	return s.Probe(e, observer(s, take))
}

func observer(s *sim.System, take func(Frame)) sim.Observer {
	gone := false
	return func(a *sim.View, trace *vm.Trace) {
		if a != nil || !gone {
			take(frameOf(s, a, trace))
		}
		gone = a == nil
	}
}

// Watch keeps the recent frames of one agent.
type Watch struct {
	system *sim.System
	entity value.Entity
	// probe is nil if the agent was gone when the watch began.
	probe  *sim.Probe
	keep   int
	frames []Frame
	// serial counts the frames that there have been.
	serial uint64
}

// NewWatch starts recording an agent, and keeps that many frames.
func NewWatch(s *sim.System, e value.Entity, keep int) (*Watch, error) {
	w := &Watch{system: s, entity: e, keep: max(keep, 1)}
	var err error
	if w.probe, err = Follow(s, e, w.add); err != nil {
		return nil, err
	}
	return w, nil
}

// Stop ends the recording.
func (w *Watch) Stop() {
	if w.probe != nil {
		w.probe.Stop()
	}
}

func (w *Watch) add(f Frame) {
	if len(w.frames) >= 2*w.keep {
		w.frames = slices.Delete(w.frames, 0, w.keep)
	}
	w.frames = append(w.frames, f)
	w.serial++
}

// Serial returns the number of frames so far, which a rollback does not turn back.
func (w *Watch) Serial() uint64 { return w.serial }

// Since returns the frames that have come since Serial gave that number, oldest first.
func (w *Watch) Since(serial uint64) []Frame {
	count := min(w.serial-min(serial, w.serial), uint64(w.keep))
	return slices.Clone(w.frames[len(w.frames)-int(count):])
}

// Present returns the agent as it stands between frames, without visits.
func (w *Watch) Present() Frame { return frameOf(w.system, w.agent(), &vm.Trace{}) }

// Gone reports whether the entity is dead, or no agent any more.
func (w *Watch) Gone() bool { return w.agent() == nil }

// Runs reports whether the agent's tree has that name.
func (w *Watch) Runs(tree string) bool { return w.agent() != nil && w.agent().Name() == tree }

func (w *Watch) agent() *sim.View {
	if w.probe == nil {
		return nil
	}
	return w.probe.Agent(w.system)
}
