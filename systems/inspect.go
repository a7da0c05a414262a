package systems

import (
	"fmt"
	"strings"
	"time"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/debug"
)

// Inspection is what an agent is doing. It prints as a few lines.
type Inspection struct {
	Tree string
	// Rate is what [BehaviorTree.SetRate] has set, and TimeScale what [BehaviorTree.SetTimeScale] has.
	Rate            int
	TimeScale       float64
	Paused, Stopped bool
	// Paths has one for each branch that runs: the labels from the root down, through parallel
	// and run. It ends with the running node, by its kind and name if it has no label.
	Paths [][]string
	// Permits describes those that the agent holds.
	Permits []string
	Intents []WaitingIntent
}

// WaitingIntent is a run of an intent that waits for a report.
type WaitingIntent struct {
	Name string
	// Age is how long it has waited, in the agent's own time.
	Age time.Duration
	// Taken says that a system has had it from Take or Started.
	Taken bool
}

// Inspect describes an agent, between frames. It needs no [BehaviorTree.Watch], and changes nothing.
func (s *BehaviorTree) Inspect(e ecs.Entity) (Inspection, error) {
	in, err := debug.Inspect(s.system(), adapter.Entity(e))
	public := Inspection{
		Tree: in.Tree, Rate: in.Rate, TimeScale: in.TimeScale, Paused: in.Paused, Stopped: in.Stopped, Paths: in.Paths, Permits: in.Permits,
	}
	for _, run := range in.Intents {
		public.Intents = append(public.Intents, WaitingIntent(run))
	}
	return public, err
}

// String has a line for the tree, and one for each path, permit and intent.
func (in Inspection) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, rate %d, time scale %g", in.Tree, in.Rate, in.TimeScale)
	if in.Paused {
		text.WriteString(", paused")
	}
	if in.Stopped {
		text.WriteString(", stopped")
	}
	for _, path := range in.Paths {
		text.WriteString("\n  " + strings.Join(path, " > "))
	}
	for _, permit := range in.Permits {
		text.WriteString("\n  holds " + permit)
	}
	for _, run := range in.Intents {
		taken := "not taken"
		if run.Taken {
			taken = "taken"
		}
		fmt.Fprintf(&text, "\n  waits for %s: %v, %s", run.Name, run.Age.Round(time.Millisecond), taken)
	}
	return text.String()
}

// Stats counts what happened in the last frame, from the start of its Update on.
type Stats struct {
	// Ticked, Asleep and Paused count agents. One that is outside the [Filter] is paused.
	// None counts an agent that is stopped, or awake and left out by its rate.
	Ticked, Asleep, Paused int
	// Faults counts those that were reported, and Commands those that were applied.
	Faults, Commands int
	// Permits counts those that are held now, and Intents the runs that wait for a report now.
	Permits, Intents int
}

// Stats returns the counts of the last frame. It allocates nothing.
func (s *BehaviorTree) Stats() Stats { return Stats(s.system().Stats()) }
