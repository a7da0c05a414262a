package treetest

import (
	"slices"
	"strings"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/debug"
)

// keptFrames is the length of the recording that a failed test prints.
const keptFrames = 20

// Agent is an agent that a test watches. Its methods name a node by its label, or
// by the leaf that it calls. A name that none of the system's trees has ends the test.
type Agent struct {
	harness *Harness
	watch   *debug.Watch
	story   story
}

// Watch follows an agent from the next frame on.
func (h *Harness) Watch(e ecs.Entity) *Agent {
	h.t.Helper()
	watch, err := debug.NewWatch(h.system, adapter.Entity(e), keptFrames)
	if err != nil {
		h.t.Fatal(err)
	}
	a := &Agent{harness: h, watch: watch}
	a.story.resume(new(watch.Present()))
	probe, err := debug.Follow(h.system, adapter.Entity(e), func(f debug.Frame) {
		a.story.add(&f)
		h.coverage.add(&f)
		allTests.add(&f)
	})
	if err != nil {
		h.t.Fatal(err)
	}
	h.agents = append(h.agents, a)
	h.t.Cleanup(func() {
		probe.Stop()
		watch.Stop()
		if h.t.Failed() {
			h.t.Logf("the last frames of entity %d:\n%s", e.ID(), watch)
		}
	})
	return a
}

// Running reports whether a node of that name is running, also in a called tree.
func (a *Agent) Running(name string) bool {
	a.harness.t.Helper()
	a.harness.checkName(name)
	return slices.Contains(a.running(), name)
}

// ExpectRunning ends the test unless all these nodes are running.
func (a *Agent) ExpectRunning(names ...string) {
	a.harness.t.Helper()
	for _, name := range names {
		if !a.Running(name) {
			a.harness.t.Fatalf("%q is not running; running are %q", name, a.running())
		}
	}
}

func (a *Agent) running() (names []string) {
	present := a.watch.Present()
	for _, at := range present.Running {
		names = append(names, namesOf(present.TreeAt(at.Call), at.Node)...)
	}
	return names
}

// Expect ends the test unless these events have happened, in this order, since the
// last call of Expect. An event is a name and one of "started", "succeeded", "failed"
// and "halted", such as "Hunt halted". The named nodes must have had no further
// events; those of other nodes do not count.
func (a *Agent) Expect(events ...string) {
	t := a.harness.t
	t.Helper()
	named := map[string]bool{}
	for _, text := range events {
		space := strings.LastIndexByte(text, ' ')
		if space < 0 || !slices.Contains(verbs[:], text[space+1:]) {
			t.Fatalf("the event %q is not a name followed by one of %q", text, verbs)
		}
		a.harness.checkName(text[:space])
		named[text[:space]] = true
	}
	var happened []string
	for _, e := range a.story.events {
		if named[e.name] {
			happened = append(happened, e.name+" "+e.verb)
		}
	}
	a.story.events = nil
	if !slices.Equal(happened, events) {
		t.Fatalf("other events than expected:\n got %q\nwant %q", happened, events)
	}
}

// checkName keeps a misspelt name from passing for a node that does not run.
func (h *Harness) checkName(name string) {
	h.t.Helper()
	var known []string
	for _, added := range h.system.Trees() {
		tree := added.Baked()
		for node := range tree.Len() {
			known = append(known, namesOf(tree, node)...)
		}
	}
	if !slices.Contains(known, name) {
		h.t.Fatalf("no tree has a label or a leaf %q%s", name, suggest.Hint(name, known))
	}
}
