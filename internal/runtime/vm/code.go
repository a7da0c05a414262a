package vm

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// code is a lowered tree. Jumps lead forward, except those of loops.
type code struct {
	instructions []instruction
	// start is where a tick begins, and entry where the root does.
	start, entry address
	// sleeps says that some tick can let an agent fall asleep.
	sleeps bool
	// exclusive says that no tick or halt can run beside that of another agent.
	exclusive bool
	// nested holds the entry of each subtree that is ticked from Go code: the
	// children of a custom parent, and clean-ups.
	nested map[*node]address
}

// address is the position of an instruction, or one of the three exits.
type address uint32

// The exits lie below all instructions.
const (
	exitRunning address = iota
	exitSuccess
	exitFailure
	firstInstruction
)

// instruction is one step of a tick. Two of them fill a cache line.
type instruction struct {
	// operand is what the opcode says. One untyped field keeps the size down.
	operand unsafe.Pointer
	// yes, no and other are where an agent goes next.
	yes, no, other address
	span           kernel.Span
	// node is the index of the node that the instruction belongs to.
	node   uint16
	opcode opcode
	// column is that of an opCompare, here so that its pages need not wait for the operand.
	column uint8
}

type opcode uint8

const (
	// opExit is what lies at the three exits.
	opExit opcode = iota
	// opTest calls a condition, whose operand is a *Call. An agent that fails has
	// what runs in span halted.
	opTest
	opTestBatch
	// opAct calls an action or a custom parent. Running leads to other.
	opAct
	opActBatch
	// opCompare is opTest for a *rangeTest. A missing component leads to other.
	opCompare
	// opHas is opTest for whether the agent has the component of a *Member.
	opHas
	// opVariable is opTest for a *variableTest.
	opVariable
	// opDue asks whether the time at the offset in other has come.
	opDue
	// opLane loads the cursor of the lane in other.
	opLane
	// opBranch asks whether the cursor lies in span.
	opBranch
	// opDecide asks a decision.
	opDecide
	// opDo applies an effect, and opDoIf does so if the cursor lies in span.
	opDo
	opDoIf
	// opHalt halts what runs in span.
	opHalt
	// opKeepAwake stops the agent from falling asleep after this tick.
	opKeepAwake
	// opSuspend waits for Block.Resume, unless the block is Exclusive.
	opSuspend
	// opMark tells observers that a node gives the Status in other; 0 is its entry.
	opMark
	// opCall ticks the tree that a run node has called. Running leads to other.
	opCall
	// opPreempt halts what the run nodes above take over from, if the cursor lies in span.
	opPreempt
	// opJump is gone from finished code.
	opJump

	// opBound is added to the call of a leaf whose parameters follow variables.
	opBound opcode = 32
)

func (op opcode) acts() bool  { return op&^opBound == opAct || op&^opBound == opActBatch }
func (op opcode) batch() bool { return op&^opBound == opTestBatch || op&^opBound == opActBatch }

var opcodeNames = [...]string{
	opTest: "test", opTestBatch: "test batch", opAct: "act", opActBatch: "act batch", opCompare: "compare",
	opHas: "has", opVariable: "variable", opDue: "due", opLane: "lane",
	opBranch: "branch", opDecide: "decide", opDo: "do", opDoIf: "do if", opHalt: "halt",
	opKeepAwake: "keep awake", opSuspend: "suspend", opMark: "mark", opCall: "call", opPreempt: "pre-empt", opJump: "jump",
}

// decision chooses between the two ways on. It must not move the row's cursor.
type decision func(*Block, Row) bool

// effect changes an agent, and returns its row with the cursor as it is then.
type effect func(*Block, Row) Row

// pack and unpack convert between a function and an operand.
func pack[F any](fn F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&fn)) }

func unpack[F any](operand unsafe.Pointer) F { return *(*F)(unsafe.Pointer(&operand)) }

// successors returns the fields in which an instruction names others.
func (in *instruction) successors() []*address {
	switch in.opcode &^ opBound {
	case opAct, opActBatch, opCompare, opCall:
		return []*address{&in.yes, &in.no, &in.other}
	case opTest, opTestBatch, opHas, opVariable, opDue, opBranch, opDecide:
		return []*address{&in.yes, &in.no}
	}
	return []*address{&in.yes}
}

func (a address) String() string {
	if a < firstInstruction {
		return [...]string{exitRunning: "running", exitSuccess: "success", exitFailure: "failure"}[a]
	}
	return fmt.Sprint(uint32(a))
}

// Dump lists the program's instructions, one on a line.
func (p *Program) Dump() string {
	var out strings.Builder
	fmt.Fprintf(&out, "start at %v\n", p.plain.start)
	for at := firstInstruction; int(at) < len(p.plain.instructions); at++ {
		in := &p.plain.instructions[at]
		fmt.Fprintf(&out, "%v: %v %d: %s", at, p.nodes[in.node].kind, in.node, opcodeNames[in.opcode&^opBound])
		if !in.span.Empty() {
			fmt.Fprintf(&out, " %v", in.span)
		}
		out.WriteString(" ->")
		for _, next := range in.successors() {
			fmt.Fprintf(&out, " %v", *next)
		}
		out.WriteByte('\n')
	}
	return out.String()
}
