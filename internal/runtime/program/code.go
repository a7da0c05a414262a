package program

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Code is the instructions of a tree. Jumps lead forward, except those of loops.
type Code struct {
	Instructions []Instruction
	Start        Address
	// Nested holds the entry of each subtree that is ticked from Go code, by its root: the
	// children of a custom parent, and clean-ups.
	Nested map[uint16]Address
	// Sleeps says that some tick can let an agent fall asleep.
	Sleeps bool
	// Exclusive says that no tick or halt can run beside that of another agent.
	Exclusive bool
}

// Address is the position of an instruction, or one of the three exits.
type Address uint32

// The exits lie below all instructions. Only a nested subtree takes the last two.
const (
	ExitRunning Address = iota
	ExitSuccess
	ExitFailure
	FirstInstruction
)

func (a Address) String() string {
	if a < FirstInstruction {
		return [...]string{ExitRunning: "running", ExitSuccess: "success", ExitFailure: "failure"}[a]
	}
	return fmt.Sprint(uint32(a))
}

// Span is the cursors from From up to, but without, To.
type Span struct{ From, To uint16 }

// Instruction is one step of a tick.
type Instruction struct {
	Op Op
	// Node is the index of the node that it belongs to.
	Node uint16
	// Yes, No and Other are where an agent goes next.
	Yes, No, Other Address

	Span Span
	Step Step
	// Cell is an offset in the record. With Keyed it is the node's Counter, which in a call is the caller's.
	Cell        uint32
	Keyed       bool
	X           *eval.Expr
	Assignments []Assignment
	Result      value.Status
	Reason      *Reason
}

// Op says what an instruction does, and which of its fields count.
type Op uint8

// The operations.
const (
	// OpExit is what lies at the three exits.
	OpExit Op = iota
	// OpTest calls the node's condition.
	OpTest
	// OpAct calls the node's action or custom parent, and moves the cursor by its result. Running leads to Other.
	OpAct
	// OpCall ticks the tree that the node has called. Running leads to Other.
	OpCall
	// OpCheck asks whether X is true. Without a value it leads to Other.
	OpCheck
	// OpAssign evaluates all Assignments and then stores them. If one has no value, it stores none.
	OpAssign
	// OpBest puts the best element of the node's list in its variable, and asks whether there is one.
	OpBest
	// OpScore stores the node's score in Cell.
	OpScore
	// OpStep applies a Step to the node, or to Cell and X.
	OpStep
	// OpBranch asks whether the cursor lies in Span.
	OpBranch
	// OpHalt halts what runs in Span, below the node.
	OpHalt
	// OpLane loads the cursor of the node's lane.
	OpLane
	// OpCalled asks whether a run node has called the tree.
	OpCalled
	// OpWake stops the agent from falling asleep after this tick.
	OpWake
	// OpSuspend waits until no other agent is in the middle of a tick.
	OpSuspend
	// OpMark tells observers that the node gives Result; 0 is its entry.
	OpMark
	// OpExplain gives observers a Reason for the node's result.
	OpExplain
	// OpJump is gone from finished code.
	OpJump
)

var opNames = [...]string{
	OpTest: "test", OpAct: "act", OpCall: "call", OpCheck: "check", OpAssign: "assign", OpBest: "best", OpScore: "score",
	OpBranch: "in", OpHalt: "halt", OpLane: "lane", OpCalled: "called", OpWake: "wake", OpSuspend: "suspend",
	OpMark: "mark", OpExplain: "explain", OpJump: "jump",
}

// Successors returns the fields in which an instruction names others.
func (in *Instruction) Successors() []*Address {
	switch {
	case in.Op == OpAct, in.Op == OpCall, in.Op == OpCheck:
		return []*Address{&in.Yes, &in.No, &in.Other}
	case in.Op == OpTest, in.Op == OpAssign, in.Op == OpBest, in.Op == OpBranch, in.Op == OpCalled, in.Op == OpStep && in.Step.Asks():
		return []*Address{&in.Yes, &in.No}
	}
	return []*Address{&in.Yes}
}

// Effect returns what an instruction of the node n means for the agent's sleep.
func (in *Instruction) Effect(n *Node) Effect {
	worldly := false
	switch in.Op {
	case OpStep:
		return steps[in.Step].effect
	case OpTest, OpAct:
		worldly = !n.Leaf.Quiet
	case OpCheck:
		worldly = in.X.Worldly
	case OpBest:
		worldly = true
	case OpScore:
		worldly = n.Scorer != nil || n.Score.Worldly
	case OpAssign:
		for _, a := range in.Assignments {
			if a.To.Source == "" {
				return Changes
			}
			worldly = worldly || a.From.Worldly
		}
	}
	if worldly {
		return Looks
	}
	return Calm
}

// Expressions returns those that an instruction of the node n evaluates itself.
func (in *Instruction) Expressions(n *Node) []*eval.Expr {
	all := []*eval.Expr{in.X}
	for _, a := range in.Assignments {
		all = append(all, a.From)
	}
	switch in.Op {
	case OpBest:
		all = append(all, n.Value, n.Where, n.By)
	case OpScore:
		all = append(all, n.Score)
	}
	return slices.DeleteFunc(all, func(x *eval.Expr) bool { return x == nil })
}

// Skip returns the first instruction from at on that has something to do, in a tree that is
// called or not. idle tells the steps that have not.
func (c *Code) Skip(at Address, called bool, idle func(*Instruction) bool) Address {
	for {
		switch in := &c.Instructions[at]; {
		case in.Op == OpCalled && !called:
			at = in.No
		case in.Op == OpCalled, in.Op == OpStep && idle(in):
			at = in.Yes
		default:
			return at
		}
	}
}
