// Package harness is the part of package treetest that needs no ECS. Its errors
// are the messages of failed tests.
package harness

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Harness scripts and watches one system.
type Harness struct {
	system   *sim.System
	scripts  map[scriptKey]*script
	agents   []*Agent
	coverage coverage
}

// New returns a harness with no scripts, which watches nobody.
func New(system *sim.System) *Harness {
	return &Harness{system: system, scripts: map[scriptKey]*script{}}
}

// Tick has the game run one frame.
func (h *Harness) Tick(frame func() error) error {
	for _, a := range h.agents {
		// A reload or a rollback may have moved the agent since its last frame.
		a.story.resume(new(a.watch.Present()))
	}
	if err := frame(); err != nil {
		return fmt.Errorf("frame %d: %w", h.system.Frame(), err)
	}
	return nil
}

// checkName keeps a misspelt name from passing for a node that does not run.
func (h *Harness) checkName(name string) error {
	var known []string
	for _, added := range h.system.Trees() {
		tree := added.Baked()
		for node := range tree.Len() {
			known = append(known, namesOf(tree, node)...)
		}
	}
	if !slices.Contains(known, name) {
		return fmt.Errorf("no tree has a label or a leaf %q%s", name, suggest.Hint(name, known))
	}
	return nil
}
