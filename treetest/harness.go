// Package treetest tests a game's trees on the real system, with the game's own
// world and leaves. A test can put a script in the place of a leaf, advance time,
// and say what an agent should be running and what should have started and ended.
// If the test fails, it prints what each watched agent did in its last frames.
package treetest

import (
	"testing"
	"time"

	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/systems"
)

// Harness runs one system for one test.
type Harness struct {
	// Step is the length of a frame. It starts at 100 ms.
	Step time.Duration
	// Frame runs one frame. It starts as the system's Update; a test that needs the
	// game's other systems sets it to the game's own frame.
	Frame func(dt time.Duration) error

	t        testing.TB
	system   *sim.System
	scripts  map[scriptKey]*script
	agents   []*Agent
	coverage coverage
}

// New returns a harness for a system, which may have trees and agents already.
func New(t testing.TB, ai *systems.BehaviorTree) *Harness {
	return &Harness{
		Step: 100 * time.Millisecond, Frame: ai.Update,
		t: t, system: face.Behind(ai), scripts: map[scriptKey]*script{},
	}
}

// Tick runs one frame. An error, such as a leaf's fault, ends the test.
func (h *Harness) Tick() {
	h.t.Helper()
	for _, a := range h.agents {
		// A reload or a rollback may have moved the agent since its last frame.
		a.story.resume(new(a.watch.Present()))
	}
	if err := h.Frame(h.Step); err != nil {
		h.t.Fatalf("frame %d: %v", h.system.Frame(), err)
	}
}

// Advance runs frames until at least that much time has passed.
func (h *Harness) Advance(d time.Duration) {
	h.t.Helper()
	if h.Step <= 0 {
		h.t.Fatalf("time cannot advance in steps of %v", h.Step)
	}
	for ; d > 0; d -= h.Step {
		h.Tick()
	}
}
