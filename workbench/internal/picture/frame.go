package picture

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Frame is what an agent did in one frame, and where that left it.
type Frame struct {
	Number  uint64  `json:"number"`
	Seconds float64 `json:"seconds"`
	// Version is that of the agent's own tree.
	Version string `json:"version"`
	// Visits are in the order in which they happened.
	Visits []Visit `json:"visits"`
	Facts  []Fact  `json:"facts"`
	Calls  []Call  `json:"calls,omitempty"`
	Scores []Score `json:"scores,omitempty"`
	Faults []Fault `json:"faults,omitempty"`
	Body   *Body   `json:"body,omitempty"`
	// Changes came before the frame.
	Changes []Change `json:"changes,omitempty"`
}

// Visit is a node's result or its halt. Here and below, Call counts the frame's
// calls from 1, and is 0 for a node of the agent's own tree.
type Visit struct {
	Call   int    `json:"call,omitempty"`
	Node   int    `json:"node"`
	Status string `json:"status"`
	Reason string `json:"reason,omitempty"`
	// Idle says that the node ran on without being ticked.
	Idle bool `json:"idle,omitempty"`
}

// Call is a run node, and the version of the tree that it has called.
type Call struct {
	Call    int    `json:"call,omitempty"`
	Node    int    `json:"node"`
	Version string `json:"version"`
}

// Score is what a utility last made of one of its children.
type Score struct {
	Call  int    `json:"call,omitempty"`
	Node  int    `json:"node"`
	Score string `json:"score"`
}

// Fault is a failure of the game's code. Outside the tree, Node is -1.
type Fault struct {
	Call int    `json:"call,omitempty"`
	Node int    `json:"node"`
	Text string `json:"text"`
	// After is the number of the frame's visits that came before it.
	After int `json:"after"`
}

// Body lists the active states of a machine, from the outermost.
type Body struct {
	Version string   `json:"version"`
	States  []string `json:"states"`
}

// Fact is one line of an agent's state.
type Fact struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

var statusNames = [...]string{0: "halted", value.Success: "success", value.Failure: "failure", value.Running: "running"}

// Frame returns the picture of a frame, and adds its trees and its machine to the album.
func (a *Album) Frame(f debug.Frame, changes ...Change) Frame {
	shown := Frame{Number: f.Number, Seconds: f.Time.Seconds(), Version: a.Tree(f.Tree), Visits: []Visit{}, Facts: factsOf(f), Changes: changes}
	visited := map[debug.Place]bool{}
	for _, v := range f.Events() {
		visited[v.Place] = true
		if slices.ContainsFunc(f.Faults, func(fault debug.Fault) bool { return fault.Place == v.Place && fault.Text == v.Reason }) {
			v.Reason = "" // the fault says it
		}
		shown.Visits = append(shown.Visits, Visit{Call: v.Call, Node: v.Node, Status: statusNames[v.Result], Reason: v.Reason})
	}
	for _, at := range f.Running {
		if !visited[at] {
			shown.Visits = append(shown.Visits, Visit{Call: at.Call, Node: at.Node, Status: statusNames[value.Running], Idle: true})
		}
	}
	for _, c := range f.Calls {
		shown.Calls = append(shown.Calls, Call{Call: c.Call, Node: c.Node, Version: a.Tree(c.Tree)})
	}
	for _, s := range f.Scores {
		shown.Scores = append(shown.Scores, Score{Call: s.Call, Node: s.Node, Score: strconv.FormatFloat(s.Value, 'g', 4, 64)})
	}
	for _, fault := range f.Faults {
		shown.Faults = append(shown.Faults, Fault{Call: fault.Call, Node: fault.Node, Text: fault.Text, After: fault.After})
	}
	if f.Machine != nil {
		shown.Body = &Body{Version: a.Machine(f.Machine), States: append([]string{}, f.Body...)}
	}
	return shown
}

// Versions lists the trees and the machine that a frame refers to.
func (f *Frame) Versions() []string {
	versions := []string{f.Version}
	for _, c := range f.Calls {
		versions = append(versions, c.Version)
	}
	if f.Body != nil {
		versions = append(versions, f.Body.Version)
	}
	return versions
}

// IsStatus reports whether a visit can have that status.
func IsStatus(name string) bool { return slices.Contains(statusNames[:], name) }

func factsOf(f debug.Frame) []Fact {
	facts := []Fact{}
	add := func(group, name, value string) { facts = append(facts, Fact{Group: group, Name: name, Value: value}) }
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
		if v.Call == 0 {
			add("Variables", v.Name, v.Value)
		} else {
			add("Variables of "+f.TreeAt(v.Call).Name(), v.Name, v.Value)
		}
	}
	for _, timer := range f.Timers {
		add("Timers", debug.Caption(f.TreeAt(timer.Call), timer.Node), timer.Left.Round(time.Millisecond).String())
	}
	return facts
}
