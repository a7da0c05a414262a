// Package treetest tests a game's trees on the real system, with the game's own
// world and leaves. A test can put a script in the place of a leaf, advance time,
// and say what an agent should be running and what should have started and ended.
// If the test fails, it prints what each watched agent did in its last frames.
package treetest

import (
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/script/harness"
	"github.com/thicket/thicket/systems"
)

// Harness runs one system for one test.
type Harness struct {
	// Step is the length of a frame. It starts at 100 ms.
	Step time.Duration
	// Frame runs one frame. It starts as the system's Update; a test that needs the
	// game's other systems sets it to the game's own frame.
	Frame func(dt time.Duration) error

	t     testing.TB
	inner *harness.Harness
}

// New returns a harness for a system, which may have trees and agents already.
func New(t testing.TB, ai *systems.BehaviorTree) *Harness {
	return &Harness{Step: 100 * time.Millisecond, Frame: ai.Update, t: t, inner: harness.New(face.Behind(ai))}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Tick runs one frame. An error, such as a leaf's fault, ends the test.
func (h *Harness) Tick() {
	h.t.Helper()
	must(h.t, h.inner.Tick(func() error { return h.Frame(h.Step) }))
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

// Action puts a script in the place of an action or an intent, and of its end hook.
// Each agent gets the next result at each call, and the last one from then on.
//
// The first script for a leaf restarts the agents whose trees call it. A later one
// only replaces the results. For a leaf that the game has not registered, give the
// script before the tree is added.
func (h *Harness) Action(name string, results ...bt.Status) {
	h.t.Helper()
	var statuses []value.Status
	for _, result := range results {
		statuses = append(statuses, value.Status(result))
	}
	must(h.t, h.inner.Script(name, bind.Action, statuses))
}

// Condition is [Harness.Action] for a condition.
func (h *Harness) Condition(name string, results ...bool) {
	h.t.Helper()
	statuses := slices.Repeat([]value.Status{value.Failure}, len(results))
	for i, passes := range results {
		if passes {
			statuses[i] = value.Success
		}
	}
	must(h.t, h.inner.Script(name, bind.Condition, statuses))
}

// Unreached lists the branches that no watched agent has entered, in the trees that
// those agents have run or called. A line has the position and the title of a
// branch's first node.
func (h *Harness) Unreached() []string { return h.inner.Unreached() }

// Unreached is [Harness.Unreached] for all tests of the process so far. Call it in TestMain.
func Unreached() []string { return harness.Unreached() }

// Agent is an agent that a test watches. Its methods name a node by its label, or
// by the leaf that it calls. A name that none of the system's trees has ends the test.
type Agent struct {
	t     testing.TB
	inner *harness.Agent
	_     [0]func() // keeps == out of the API
}

// Watch follows an agent from the next frame on.
func (h *Harness) Watch(e ecs.Entity) *Agent {
	h.t.Helper()
	watched, err := h.inner.Watch(adapter.Entity(e))
	must(h.t, err)
	h.t.Cleanup(func() {
		if frames := watched.Stop(); h.t.Failed() {
			h.t.Logf("the last frames of entity %d:\n%s", e.ID(), frames)
		}
	})
	return &Agent{t: h.t, inner: watched}
}

// Running reports whether a node of that name is running, also in a called tree.
func (a *Agent) Running(name string) bool {
	a.t.Helper()
	running, err := a.inner.Running(name)
	must(a.t, err)
	return running
}

// ExpectRunning ends the test unless all these nodes are running.
func (a *Agent) ExpectRunning(names ...string) {
	a.t.Helper()
	must(a.t, a.inner.ExpectRunning(names))
}

// Expect ends the test unless these events have happened, in this order, since the
// last call of Expect. An event is a name and one of "started", "succeeded", "failed"
// and "halted", such as "Hunt halted". The named nodes must have had no further
// events; those of other nodes do not count.
func (a *Agent) Expect(events ...string) {
	a.t.Helper()
	must(a.t, a.inner.Expect(events))
}
