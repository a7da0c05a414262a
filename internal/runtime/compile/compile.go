// Package compile lays out the records of a tree that package resolve has bound, and
// lowers it to instructions. It works on plain data, and needs no game.
//
// Each instruction names those that follow it, so a composite that only routes
// leaves nothing behind. A node kind stands once, as a [rule] in the file of its
// family: its storage, its instructions, its reasons, and the traits by which
// halts and patches treat it. A rule speaks of one agent.
package compile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

type node = program.Node

// rule is all that the runtime knows of a node kind.
type rule struct {
	// prepare, if set, gives a node its storage and its traits. The order in which it
	// asks for storage is the order in saves, so it must not change.
	prepare func(*compiler, *node)
	lower   func(*lowering, *node, exits) address
	reasons []program.Reason
	join    program.Join
	// coexist says that a child can start while another runs, so that their storage must not overlap.
	coexist bool
	// resumes says that a resumable remembers how far the node had come.
	resumes bool
	// takesOver says that the node's actions halt the later children of a reactive selector first.
	takesOver bool
}

// rules is filled by the init function of each family, since their functions refer to it.
var rules = map[blob.Kind]rule{}

type compiler struct {
	*program.Program
	// own places the storage that the tree decides, and leaves what its leaves need.
	own, leaves layout
	keyed       map[string]*program.Cell
	resumables  map[string][]*node
	// followers are the nodes that use the lane of another.
	followers [][2]*node
	problems  []error
}

// Compile fills in the layout and the code of a program.
func Compile(p *program.Program) error {
	c := &compiler{Program: p, keyed: map[string]*program.Cell{}, resumables: map[string][]*node{}}
	for _, v := range p.Variables {
		if v.Shared == nil {
			c.scratch(v)
		}
	}
	p.Nodes[0].Shield = -1
	c.prepare(&p.Nodes[0], nil, nil)
	if len(c.problems) > 0 {
		return errors.Join(c.problems...)
	}
	c.finishRecord()
	for _, pair := range c.followers {
		pair[0].Lane = pair[1].Lane
	}
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.Resets != nil {
			n.Forgets = c.resumables[n.Name]
		}
	}
	p.Code = (&lowering{Program: p}).tree()
	return nil
}

// Marked returns a compiled program's code with a mark at each node's entry and exits, for observers.
func Marked(p *program.Program) *program.Code { return (&lowering{Program: p, marked: true}).tree() }

// prepare readies a subtree in the lane that starts at first, which is nil for the root's.
func (c *compiler) prepare(n, first *node, preempt *program.Preemption) {
	if first != nil && first != n {
		c.followers = append(c.followers, [2]*node{n, first})
	}
	rule := rules[n.Kind]
	n.Reasons, n.Join, n.Decorates, n.Reenters = rule.reasons, rule.join, len(n.Children) == 1, n.SameTick
	if rule.prepare != nil {
		rule.prepare(c, n)
	}
	if n.Computed != nil && (n.Join == program.JoinTiming || n.Join == program.JoinWithPermit) {
		n.Join = program.JoinNever
	}
	if displaces(n) || n.Duty == program.EndCall {
		n.Preempt = preempt
	}
	n.Rests = n.Rests || n.Stays
	own, leaves := c.own.fork(), c.leaves.fork()
	for i, child := range n.Children {
		if !rule.coexist {
			own.rewind()
			leaves.rewind()
		}
		inherit(child)
		c.prepare(child, laneOf(n, i, first), preemptionOf(n, child, preempt))
	}
	own.join()
	leaves.join()
	behind := false
	for _, child := range slices.Backward(n.Children) {
		child.RestsBehind, behind = behind, behind || child.Rests
		n.Shields = n.Shields || child.Shields
	}
	n.Rests, n.Stays = n.Rests || behind, n.Stays || n.Tally != 0 && behind
	c.addBookmark(n)
	if n.Kind == blob.KindGuard && n.Children[0].Rests {
		c.problems = append(c.problems, fmt.Errorf("%s: the guard's test holds an action, but may hold conditions only", program.Where(c.Tree, int(n.Index))))
	}
}

// inherit gives a node what follows from its ancestors, which are prepared.
func inherit(n *node) {
	parent := n.Parent
	n.Unwind, n.Resumer, n.Pin, n.Shield = parent.Unwind, parent.Resumer, parent.Pin, parent.Shield
	n.CleansUp = parent.CleansUp || parent.Duty == program.RunCleanUp && n == parent.Aside
	if parent.Duty != program.NoDuty {
		n.Unwind = parent
	}
	if parent.Pinned != nil {
		n.Pin = parent
	}
	if parent.Remembers {
		n.Resumer = parent
	}
	if parent.Kind == blob.KindUninterruptible {
		n.Shield = int32(parent.Index)
	}
}

// laneOf returns the first node of a child's lane, given that of n's own.
func laneOf(n *node, child int, own *node) *node {
	switch {
	case n.Lanes == nil, n.Aside != nil && n.Children[child] != n.Aside:
		return own
	case len(n.Lanes) == 1:
		return n.Lanes[0]
	}
	return n.Lanes[child]
}

// preemptionOf returns what the actions under a child pre-empt.
func preemptionOf(n, child *node, outer *program.Preemption) *program.Preemption {
	switch {
	case n.Kind == blob.KindReactiveSelector && rules[child.Kind].takesOver && child.End < n.End, n.Kind == blob.KindUtility:
		return &program.Preemption{Parent: n, Branch: child, Outer: outer}
	case n.Duty == program.RunCleanUp && child == n.Aside:
		return nil
	}
	return outer
}

// displaces reports whether n is an action whose start pre-empts other branches.
func displaces(n *node) bool {
	return n.Leaf != nil && n.Leaf.Acts && !n.Leaf.Parent && !n.Leaf.Passive
}

func failure() []value.Status { return []value.Status{value.Failure} }

// refusal is the reason for a node that has failed without ticking a child.
func refusal(format string, readings ...program.Reading) program.Reason {
	return program.Reason{For: failure(), Unticked: true, Format: format, Readings: readings}
}

// remark is a reason for any result.
func remark(format string, readings ...program.Reading) program.Reason {
	return program.Reason{Format: format, Readings: readings}
}

// whileRunning is a reason for Running.
func whileRunning(format string, readings ...program.Reading) program.Reason {
	return program.Reason{For: []value.Status{value.Running}, Format: format, Readings: readings}
}
