package debug

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Events returns the visits in the order in which they took effect, and gives each
// halt its reason. A leaf gives its result after the halts that made way for it.
func (f *Frame) Events() []Visit {
	events := make([]Visit, 0, len(f.Visits))
	var leaf *Visit
	for i, v := range f.Visits {
		if leaf != nil && (v.Result != 0 || v.Under < 0 || &f.Visits[v.Under] != leaf) {
			events, leaf = append(events, *leaf), nil
		}
		switch {
		case v.Result == 0:
			v.Reason = f.whyHalted(i)
			events = append(events, v)
		case f.nodeAt(v.Place).ChildCount == 0:
			leaf = &f.Visits[i]
		default:
			events = append(events, v)
		}
	}
	if leaf != nil {
		events = append(events, *leaf)
	}
	return events
}

func (f *Frame) nodeAt(at Place) blob.Node { return f.TreeAt(at.Call).Node(at.Node) }

func (f *Frame) caption(at Place) string { return Caption(f.TreeAt(at.Call), at.Node) }

// holds reports whether a node lies under another, perhaps in a tree that is called from there.
func (f *Frame) holds(outer, inner Place) bool {
	for inner.Call != outer.Call && inner.Call != 0 {
		inner = f.Calls[inner.Call-1].Place
	}
	tree, last := f.TreeAt(outer.Call), outer.Node
	for children := tree.Children(last); len(children) > 0; children = tree.Children(last) {
		last = children[len(children)-1]
	}
	return inner.Call == outer.Call && outer.Node <= inner.Node && inner.Node <= last
}

var pastResults = [...]string{value.Success: "succeeded", value.Failure: "failed"}

func (f *Frame) whyHalted(halt int) string {
	under := f.Visits[halt].Under
	if under < 0 {
		return "halted by the game"
	}
	cause := f.Visits[under].Place
	switch node := f.nodeAt(cause); {
	case !f.holds(cause, f.Visits[halt].Place):
		return "gave way to " + f.caption(cause)
	case node.Type == blob.KindTimeout:
		return "timed out"
	case node.Type == blob.KindTimer:
		return "its timer ran out"
	case node.Type == blob.KindRestartOn:
		return "the value of " + f.caption(cause) + " changed"
	case node.Type == blob.KindSwitch:
		return f.caption(cause) + " left its case"
	case node.Type == blob.KindOnSignal:
		return "the signal came again"
	case node.Type == blob.KindService:
		return "a service gets one tick"
	}
	// The parent acts on what its latest child to finish gave.
	for _, child := range slices.Backward(f.Visits[under:halt]) {
		if child.Under == under && child.Result != 0 && child.Result != value.Running {
			return f.caption(child.Place) + " " + pastResults[child.Result]
		}
	}
	return "halted by " + f.caption(cause)
}
