package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

type address = program.Address

// code is a program's instructions as the interpreter runs them.
type code struct {
	instructions []instruction
	// of has, for each of the program's addresses, where that lies here.
	of []address
	// nested is that of the program, with its addresses.
	nested map[uint16]address
}

// instruction is one step of a tick. Two of them fill a cache line.
type instruction struct {
	// operand is what the opcode says. One untyped field keeps the size down.
	operand unsafe.Pointer
	// yes, no and other are where an agent goes next.
	yes, no, other address
	span           kernel.Span
	node           uint16
	opcode         opcode
}

type opcode uint8

// A test that says no also halts what runs in its span.
const (
	opExit opcode = iota
	// opTest calls a condition, whose operand is a *LeafCall.
	opTest
	opTestBatch
	// opAct calls an action or a custom parent. Running leads to other.
	opAct
	opActBatch
	// opCheck is a test by an evaluator. Without a value it leads to other.
	opCheck
	// opCompare is opCheck for a *rangeTest.
	opCompare
	// opHas tests whether the agent has the component of a *value.Member.
	opHas
	// opVariable is a *variableTest.
	opVariable
	// opDue tests whether the time at the offset in other has come.
	opDue
	// opDecide is a test by a decision.
	opDecide
	// opLane loads the cursor of the lane in other.
	opLane
	// opBranch asks whether the cursor lies in span.
	opBranch
	// opDo applies an effect, and opDoIf does so if the cursor lies in span.
	opDo
	opDoIf
	opHalt
	opWake
	opSuspend
	// opMark has the Status in other.
	opMark
	opCall

	// opBound is added to the call of a leaf whose parameters follow variables.
	opBound opcode = 32
)

func (op opcode) acts() bool  { return op&^opBound == opAct || op&^opBound == opActBatch }
func (op opcode) batch() bool { return op&^opBound == opTestBatch || op&^opBound == opActBatch }
func (op opcode) tests() bool { return op&^opBound >= opTest && op&^opBound <= opDecide && !op.acts() }

// decision chooses between the two ways on. It must not move the row's cursor.
type decision func(*Block, Row) bool

// effect changes an agent, and returns its row with the cursor as it is then.
type effect func(*Block, Row) Row

// pack and unpack convert between a function and an operand.
func pack[F any](fn F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&fn)) }

func unpack[F any](operand unsafe.Pointer) F { return *(*F)(unsafe.Pointer(&operand)) }

// successors returns the fields in which an instruction names others.
func (in *instruction) successors() []*address {
	switch op := in.opcode; {
	case op.acts(), op == opCheck, op == opCompare, op == opCall:
		return []*address{&in.yes, &in.no, &in.other}
	case op.tests(), op == opBranch:
		return []*address{&in.yes, &in.no}
	}
	return []*address{&in.yes}
}

func (c *code) addressOf(in *instruction) address {
	return address((uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(&c.instructions[0]))) / unsafe.Sizeof(*in))
}

func spanOf(s program.Span) kernel.Span { return kernel.NewSpan(s.From, s.To) }
