package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/value"
)

// keptFrames is the length of the recording that a failed test prints.
const keptFrames = 20

// Agent is an agent that is watched.
type Agent struct {
	harness *Harness
	watch   *debug.Watch
	story   story
	stop    func()
}

// Watch follows an agent from the next frame on, until [Agent.Stop].
func (h *Harness) Watch(e value.Entity) (*Agent, error) {
	watch, err := debug.NewWatch(h.system, e, keptFrames)
	if err != nil {
		return nil, err
	}
	a := &Agent{harness: h, watch: watch}
	a.story.resume(new(watch.Present()))
	probe, err := debug.Follow(h.system, e, func(f debug.Frame) {
		a.story.add(&f)
		h.coverage.add(&f)
		allTests.add(&f)
	})
	if err != nil {
		return nil, err
	}
	a.stop, h.agents = probe.Stop, append(h.agents, a)
	return a, nil
}

// Stop ends the watch, and returns its last frames as text.
func (a *Agent) Stop() string {
	a.stop()
	a.watch.Stop()
	return a.watch.String()
}

// Running reports whether a node of that name is running.
func (a *Agent) Running(name string) (bool, error) {
	return slices.Contains(a.running(), name), a.harness.checkName(name)
}

// ExpectRunning gives an error unless all these nodes are running.
func (a *Agent) ExpectRunning(names []string) error {
	for _, name := range names {
		if running, err := a.Running(name); err != nil {
			return err
		} else if !running {
			return fmt.Errorf("%q is not running; running are %q", name, a.running())
		}
	}
	return nil
}

func (a *Agent) running() (names []string) {
	present := a.watch.Present()
	for _, at := range present.Running {
		names = append(names, namesOf(present.TreeAt(at.Call), at.Node)...)
	}
	return names
}

// Expect gives an error unless the named nodes have had just these events since the last call.
func (a *Agent) Expect(events []string) error {
	named := map[string]bool{}
	for _, text := range events {
		space := strings.LastIndexByte(text, ' ')
		if space < 0 || !slices.Contains(verbs[:], text[space+1:]) {
			return fmt.Errorf("the event %q is not a name followed by one of %q", text, verbs)
		}
		if err := a.harness.checkName(text[:space]); err != nil {
			return err
		}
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
		return fmt.Errorf("other events than expected:\n got %q\nwant %q", happened, events)
	}
	return nil
}
