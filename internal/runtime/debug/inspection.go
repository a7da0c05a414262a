package debug

import (
	"slices"
	"time"

	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Inspection is what an agent is doing, between frames.
type Inspection struct {
	Tree            string
	Rate            int
	TimeScale       float64
	Paused, Stopped bool
	// Paths has one for each node that runs of its own accord: the labels above it, and then its caption.
	Paths   [][]string
	Permits []string
	Intents []IntentRun
}

// IntentRun is a run of an intent that waits for a report.
type IntentRun struct {
	Name  string
	Age   time.Duration
	Taken bool
}

// Inspect describes one of the system's agents.
func Inspect(s *sim.System, e value.Entity) (Inspection, error) {
	a, err := s.View(e)
	if err != nil {
		return Inspection{}, err
	}
	in := Inspection{
		Tree: a.Name(), Rate: max(int(a.State.Period), 1), TimeScale: s.Library.TimeScale(a.Own.Attached()),
		Paused: a.State.Flags&value.Paused != 0, Stopped: a.State.Flags&value.Stopped != 0,
	}
	in.follow(a, nil)
	intent.Each(a.Tree, a.Record, func(run intent.Run) {
		in.Intents = append(in.Intents, IntentRun{Name: run.Leaf.Node().Name, Age: run.Age(s.Clock.Now), Taken: run.Taken()})
	})
	return in, nil
}

// follow adds what the agent has in one tree. above holds the labels in its callers.
func (in *Inspection) follow(a sim.View, above []string) {
	in.Permits = append(in.Permits, a.DescribePermits(a.Record)...)
	tree, previous := a.Program.Tree, -1
	a.EachRunning(a.State.Node, a.Record, func(node int) {
		// An ancestor comes right after its last descendant.
		n, deeper := &a.Nodes[node], previous
		if previous = node; deeper >= 0 && n.Contains(uint16(deeper)) {
			return
		}
		var labels []string
		for up := n; up != nil; up = up.Parent {
			if label := tree.Source(int(up.Index)).Label; label != "" {
				labels = append(labels, label)
			}
		}
		slices.Reverse(labels)
		path := slices.Concat(above, labels)
		if call, calling := a.CallAt(n, a.Record); calling {
			in.follow(a.Called(call), append(path, "run "+call.Program.Tree.Name()))
		} else if tree.Source(node).Label == "" {
			in.Paths = append(in.Paths, append(path, NodeTitle(tree, node)))
		} else {
			in.Paths = append(in.Paths, path)
		}
	})
}
