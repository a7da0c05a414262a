package harness

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/value"
)

// verbs has the word for each result of a visit. Running counts only at a start.
var verbs = [...]string{0: "halted", value.Success: "succeeded", value.Failure: "failed", value.Running: "started"}

type event struct{ name, verb string }

// story turns an agent's frames into starts and ends.
type story struct {
	events []event
	// running holds the paths of the nodes that have started and not ended.
	running map[string]bool
}

// resume goes on from where a frame has left the agent.
func (s *story) resume(f *debug.Frame) {
	s.running = map[string]bool{}
	for _, at := range f.Running {
		s.running[pathOf(f, at)] = true
	}
}

func (s *story) add(f *debug.Frame) {
	var open []int
	closeUpTo := func(under int) {
		for len(open) > 0 && open[len(open)-1] != under {
			v := f.Visits[open[len(open)-1]]
			open = open[:len(open)-1]
			s.start(f, v.Place)
			if v.Result != value.Running {
				s.end(f, v)
			}
		}
	}
	for i, v := range f.Visits {
		closeUpTo(v.Under)
		if v.Result == 0 {
			s.end(f, v)
			continue
		}
		// A leaf starts only after the halts that make way for it.
		if node := f.TreeAt(v.Call).Node(v.Node); node.ChildCount > 0 || node.Type == blob.KindRun {
			s.start(f, v.Place)
		}
		open = append(open, i)
	}
	closeUpTo(-1)
	s.resume(f)
}

func (s *story) start(f *debug.Frame, at debug.Place) {
	if path := pathOf(f, at); !s.running[path] {
		s.running[path] = true
		s.tell(f, at, verbs[value.Running])
	}
}

func (s *story) end(f *debug.Frame, v debug.Visit) {
	delete(s.running, pathOf(f, v.Place))
	s.tell(f, v.Place, verbs[v.Result])
}

func (s *story) tell(f *debug.Frame, at debug.Place, verb string) {
	for _, name := range namesOf(f.TreeAt(at.Call), at.Node) {
		s.events = append(s.events, event{name: name, verb: verb})
	}
}

// pathOf names a node in a way that holds from frame to frame, as the numbers of calls do not.
func pathOf(f *debug.Frame, at debug.Place) string {
	if at.Call == 0 {
		return fmt.Sprint(at.Node)
	}
	return fmt.Sprint(pathOf(f, f.Calls[at.Call-1].Place), "/", at.Node)
}

// namesOf returns the names by which a test can speak of a node: its label, those of
// the subtree calls whose root it is, and its leaf.
func namesOf(tree *blob.Tree, node int) (names []string) {
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, call := range tree.Calls() {
		if int(call.Node) == node {
			add(call.Label)
		}
	}
	add(tree.Source(node).Label)
	switch n := tree.Node(node); n.Type {
	case blob.KindAction, blob.KindCondition, blob.KindLeaf, blob.KindCustom:
		add(tree.Data(n.DataID).Name)
	}
	return names
}
