package picture

import (
	"slices"
	"strings"
	"time"

	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Frame is what an agent did in one frame, and where that left it.
type Frame struct {
	Number  uint64  `json:"number"`
	Seconds float64 `json:"seconds"`
	// Version is that of the tree to which the visits refer.
	Version string  `json:"version"`
	Visits  []Visit `json:"visits"`
	Facts   []Fact  `json:"facts"`
}

// Visit is a node's result or its halt.
type Visit struct {
	Node   int    `json:"node"`
	Status string `json:"status"`
	Reason string `json:"reason,omitempty"`
}

// Fact is one line of an agent's state.
type Fact struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

var statusNames = map[engine.Status]string{0: "halted", engine.Success: "success", engine.Failure: "failure", engine.Running: "running"}

// OfFrame returns the picture of a frame whose tree has the given version.
func OfFrame(f debug.Frame, version string) Frame {
	shown := Frame{Number: f.Number, Seconds: f.Time.Seconds(), Version: version, Visits: []Visit{}, Facts: factsOf(f)}
	for _, v := range f.Visits {
		shown.Visits = append(shown.Visits, Visit{v.Node, statusNames[v.Result], v.Reason})
	}
	// A node runs on even in a frame that does not tick it.
	for _, node := range slices.Backward(f.Running) {
		if !slices.ContainsFunc(f.Visits, func(v engine.Visit) bool { return v.Node == node }) {
			shown.Visits = append(shown.Visits, Visit{Node: node, Status: statusNames[engine.Running]})
		}
	}
	return shown
}

func factsOf(f debug.Frame) []Fact {
	facts := []Fact{}
	add := func(group, name, value string) { facts = append(facts, Fact{group, name, value}) }
	switch {
	case f.Stopped:
		add("Agent", "Status", "stopped")
	case f.Paused:
		add("Agent", "Status", "paused")
	case f.Status != 0:
		add("Agent", "Status", statusNames[f.Status])
	}
	if f.Body != nil {
		add("Agent", "Body", strings.Join(f.Body, " › "))
	}
	for _, list := range []struct {
		name   string
		values []string
	}{{"Intent", f.Intents}, {"Permit", f.Permits}, {"Signal", f.Signals}} {
		for _, value := range list.values {
			add("Agent", list.name, value)
		}
	}
	for _, v := range f.Variables {
		if v.Shared {
			v.Name += " (shared)"
		}
		add("Variables", v.Name, v.Value)
	}
	for _, timer := range f.Timers {
		add("Timers", debug.NodeTitle(f.Tree, timer.Node), timer.Left.Round(time.Millisecond).String())
	}
	return facts
}
