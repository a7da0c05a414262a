package debug

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Frame is what an agent did in one frame and where that left it. It is never
// changed, so it may be handed to other goroutines.
type Frame struct {
	// Number counts from 1.
	Number uint64
	Time   time.Duration
	// Tree is the agent's own. It is nil if the agent went without a tick.
	Tree  *blob.Tree
	Calls []Call
	// Visits are in the order in which they began, and empty if nothing happened.
	Visits []Visit
	Scores []Score
	Faults []Fault
	// Halted names the leaves of a former tree that a reload or a new tree halted before the frame.
	Halted []string

	// Gone says that the frame left no agent, so the rest is empty.
	Gone            bool
	Running         []Place
	Status          value.Status
	Paused, Stopped bool
	Variables       []Reading
	Signals         []string
	Timers          []Timer
	Permits         []string
	Intents         []string
	// Body lists the active states of Machine, from the outermost.
	Machine *blob.Machine
	Body    []string
}

// Place is a node. Call counts a frame's calls from 1, and is 0 for the agent's own tree.
type Place struct{ Call, Node int }

// Call is a run node, with the tree that it has called.
type Call struct {
	Place
	Tree *blob.Tree
}

// Visit is one tick or halt of a node.
type Visit struct {
	Place
	// Result is 0 for a halt.
	Result value.Status
	Reason string
	// Under is the index of the innermost visit that was going on, or -1: a tick's
	// parent, or what caused a halt.
	Under int
}

// Score is what a utility made of the child at Place.
type Score struct {
	Place
	Value float64
}

// Fault is a failure of the game's code. Outside the tree, Node is -1.
type Fault struct {
	Place
	Text string
	// After is the number of visits that had begun.
	After int
}

// Timer is time that a node has left.
type Timer struct {
	Place
	Left time.Duration
}

// Reading is a variable's value.
type Reading struct {
	Name, Value string
	Type        blob.Type
	Shared      bool
	// Call is that of the tree that has the variable.
	Call int
}

// TreeAt returns the tree of a [Place.Call].
func (f *Frame) TreeAt(call int) *blob.Tree {
	if call == 0 {
		return f.Tree
	}
	return f.Calls[call-1].Tree
}

// frameOf describes the frame that has just ended. The agent is nil if it is gone.
func frameOf(s *sim.System, a *sim.View, trace *vm.Trace) Frame {
	f := Frame{Number: s.Frame(), Time: s.Now(), Tree: trace.Tree, Gone: a == nil}
	if a != nil && !trace.Ticked && trace.Tree != a.Program.Tree {
		f.Tree, trace = a.Program.Tree, trace.WithoutNodes()
	}
	f.retrace(trace)
	// The agent may be in calls that were not ticked, and the trace is not ours to add them to.
	calls := vm.Trace{Calls: slices.Clone(trace.Calls)}
	if a != nil {
		f.describe(a, &calls)
	}
	for _, c := range calls.Calls {
		f.Calls = append(f.Calls, Call{Place: Place{Call: c.Call, Node: c.Node}, Tree: c.Tree})
	}
	return f
}

func (f *Frame) retrace(trace *vm.Trace) {
	f.Visits = make([]Visit, len(trace.Visits))
	for i, v := range trace.Visits {
		f.Visits[i] = Visit{Place: Place{Call: v.Call, Node: v.Node}, Result: v.Result, Reason: v.Reason, Under: v.Under}
	}
	for _, left := range trace.Left {
		if left.Tree.Node(left.Node).ChildCount == 0 {
			f.Halted = append(f.Halted, Caption(left.Tree, left.Node))
		}
	}
	for _, score := range trace.Scores {
		f.Scores = append(f.Scores, Score{Place: Place{Call: trace.Visits[score.Under].Call, Node: score.Node}, Value: score.Value})
	}
	for _, fault := range trace.Faults {
		f.Faults = append(f.Faults, Fault{Place: Place{Call: fault.Call, Node: fault.Node}, Text: fault.Text, After: fault.After})
	}
}

func (f *Frame) describe(a *sim.View, calls *vm.Trace) {
	f.Status = a.State.Status
	f.Paused, f.Stopped = a.State.Flags&value.Paused != 0, a.State.Flags&value.Stopped != 0
	a.Own.System.Library.Attachments.Each(a.Own.Attached(), func(held *value.Attachment) {
		if name := value.Symbol(held.Key).String(); held.Kind == value.Signal && held.Type == blob.TypeAuto {
			f.Signals = append(f.Signals, name)
		} else if held.Kind == value.Signal {
			f.Signals = append(f.Signals, name+" = "+held.Value.Load(held.Type).Format(held.Type, nil))
		}
	})
	slices.Sort(f.Signals)
	if b, machine := a.Body(); b != nil {
		f.Machine, f.Body = machine, b.Active()
	}
	f.describeCall(a, 0, calls)
}

// describeCall adds what the agent has in one tree, and in those that this one has called.
func (f *Frame) describeCall(a *sim.View, call int, calls *vm.Trace) {
	f.Permits = append(f.Permits, a.DescribePermits(a.Record)...)
	for _, v := range a.Variables {
		f.Variables = append(f.Variables, Reading{Name: v.Name, Value: v.Format(a.Record), Type: v.Type, Shared: v.Shared != nil, Call: call})
	}
	intent.Each(a.Tree, a.Record, func(run intent.Run) {
		if run.Record == a.Record {
			f.Intents = append(f.Intents, run.Leaf.Node().Name+describeArgs(a, run.Leaf))
		}
	})
	// A command may have given the agent another tree since its tick.
	if call == 0 && a.Program.Tree != f.Tree {
		return
	}
	a.EachRunning(a.State.Node, a.Record, func(node int) { f.Running = append(f.Running, Place{Call: call, Node: node}) })
	for _, timer := range a.Timers() {
		f.Timers = append(f.Timers, Timer{Place: Place{Call: call, Node: timer.Node}, Left: timer.Left})
	}
	a.EachCall(a.Record, func(frame vm.Call) {
		f.describeCall(new(a.Called(frame)), calls.NumberOf(vm.TracedCall{Call: call, Node: frame.Node, Tree: frame.Program.Tree}), calls)
	})
}

func describeArgs(a *sim.View, leaf *vm.Leaf) string {
	var texts []string
	tree, n := a.Program.Tree, leaf.Node()
	for _, arg := range tree.Data(tree.Node(int(n.Index)).DataID).Args {
		text := fmt.Sprint(params.Plain(arg.Value))
		if arg.Value.Op == blob.OpVar {
			text = a.Variable(arg.Value.Name).Format(a.Record)
		}
		texts = append(texts, arg.Name+": "+text)
	}
	for _, bound := range n.Computed {
		texts = append(texts, bound.To.Name+": "+bound.To.Format(a.Record))
	}
	if texts = append(texts, leaf.Params.Clamps(a.Record)...); texts == nil {
		return ""
	}
	return " {" + strings.Join(texts, ", ") + "}"
}
