package vm

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Leaf is the host's code for one node. Which function is set says what it is.
type Leaf struct {
	// MemoryKey and ParamsKey identify the host's typed handles, so that one
	// cannot be used in a leaf that has another type there.
	MemoryKey unsafe.Pointer
	// MemoryOffset is where Memory lies in the record, once the leaf is linked.
	MemoryOffset uint32
	// index is that of node, or Nowhere outside a tree.
	index uint16
	// These mean what they do in [program.Leaf].
	Timed, Passive, Concurrent, KeepMemory bool
	// Intent counts the game's intents from 1, or is 0. An agent can sleep in one.
	Intent int
	// End, if set, follows each start of an action or parent exactly once.
	End func(Agent, value.Outcome)
	// calls holds one call, or with inputs one for each worker.
	calls []*LeafCall

	// Test with Act is an action that starts only where Test passes.
	Test func(Agent) bool
	Act  func(Agent) value.Status
	// TestBatch and ActBatch fill in a result for each agent. A fault fails them all.
	TestBatch func(Batch, []bool)
	ActBatch  func(Batch, []value.Status)
	Score     func(Agent) float64
	Parent    func(Children) value.Status

	Memory value.Shape
	// MemoryNames, if set, has the name of each of its fields.
	MemoryNames []string
	Params      Params
	ParamsKey   unsafe.Pointer
	// Origin is set if the leaf is a function that this generated code may call directly.
	Origin *Package

	node  *program.Node
	facts *program.Leaf
	// lastParams is Params for the end hook: it follows the copies that the last call has left.
	lastParams Params
	audit      *audit
}

// noKey stands for the parameters or memory that a leaf lacks. It is not nil,
// which is the key of a handle that was never made.
var noKey = unsafe.Pointer(new(byte))

// function returns what the leaf's calls hold.
func (leaf *Leaf) function() unsafe.Pointer {
	switch {
	case leaf.Test != nil:
		return pack(leaf.Test)
	case leaf.TestBatch != nil:
		return pack(leaf.TestBatch)
	case leaf.ActBatch != nil:
		return pack(leaf.ActBatch)
	}
	return pack(leaf.Act)
}

// LeafCall is what a call of a leaf reads. The parameters lie right behind it, as in
// a [LeafCallWith].
type LeafCall struct {
	// function is an eachFunction or a batchFunction.
	function  unsafe.Pointer
	ParamsKey unsafe.Pointer
	leaf      *Leaf
}

// LeafCallWith is a call and its parameters.
type LeafCallWith[T any] struct {
	Call   LeafCall
	Params T
}

// The engine calls conditions and actions alike, since both give one byte.
type (
	eachFunction  func(Agent) uint8
	batchFunction func(Batch, []uint8)
)

// callWith returns a type that is laid out like a [LeafCallWith].
func callWith(params reflect.Type) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "Call", Type: reflect.TypeFor[LeafCall]()}, {Name: "Params", Type: params}})
}

func (leaf *Leaf) addCall(space reflect.Value) {
	space.Field(1).Set(leaf.Params.Value)
	if leaf.Params.offset = space.Type().Field(1).Offset; leaf.Params.Value.CanAddr() {
		leaf.Params.Constants = leaf.Params.Value.Addr().UnsafePointer()
	}
	c := (*LeafCall)(space.Addr().UnsafePointer())
	*c = LeafCall{function: leaf.function(), ParamsKey: leaf.ParamsKey, leaf: leaf}
	leaf.calls = append(leaf.calls, c)
}

// Facts returns what the compiler needs to know of the leaf.
func (leaf *Leaf) Facts() *program.Leaf {
	facts := &program.Leaf{
		Tests: leaf.Test != nil || leaf.TestBatch != nil, Acts: leaf.Act != nil || leaf.ActBatch != nil || leaf.Parent != nil,
		Parent: leaf.Parent != nil, Quiet: leaf.Intent != 0, Passive: leaf.Passive, Concurrent: leaf.Concurrent, Timed: leaf.Timed,
		Ends: leaf.End != nil, Memory: leaf.Memory, MemoryNames: leaf.MemoryNames, KeepMemory: leaf.KeepMemory,
	}
	for _, in := range leaf.Params.Inputs {
		facts.Inputs = append(facts.Inputs, in.Variable)
	}
	return facts
}

// Node returns the node that calls the leaf, or that it scores.
func (leaf *Leaf) Node() *program.Node { return leaf.node }

func (leaf *Leaf) link(n *program.Node, facts *program.Leaf) {
	leaf.node, leaf.index, leaf.facts, leaf.MemoryOffset = n, n.Index, facts, facts.MemoryOffset
	leaf.ParamsKey, leaf.MemoryKey = cmp.Or(leaf.ParamsKey, noKey), cmp.Or(leaf.MemoryKey, noKey)
	if parent := leaf.Parent; parent != nil {
		leaf.Act = func(a Agent) value.Status {
			a.Block.lastChild = -1
			return parent(Children{a})
		}
	}
	leaf.lastParams.Inputs = slices.Clone(leaf.Params.Inputs)
	for i, in := range leaf.lastParams.Inputs {
		for _, memo := range facts.Remembered {
			if memo.Of == in.Variable {
				leaf.lastParams.Inputs[i].Variable = memo.Copy
			}
		}
	}
}

// test returns the opcode and the operand that call the leaf's condition.
func (leaf *Leaf) test() (opcode, unsafe.Pointer) {
	return (opTest + opcode(value.One(leaf.TestBatch != nil))) | leaf.bound(), unsafe.Pointer(leaf.calls[0])
}

// action is test for the leaf's action.
func (leaf *Leaf) action() (opcode, unsafe.Pointer) {
	if leaf.Test != nil {
		// A call holds one function, and the test has the leaf's own.
		return opAct, unsafe.Pointer(&LeafCall{function: pack(leaf.Act), ParamsKey: noKey, leaf: leaf})
	}
	return (opAct + opcode(value.One(leaf.ActBatch != nil))) | leaf.bound(), unsafe.Pointer(leaf.calls[0])
}

// bound returns opBound if a call has to fill in the parameters. An intent's tick does
// not read them, but must report those that do not convert.
func (leaf *Leaf) bound() opcode {
	fills := slices.ContainsFunc(leaf.Params.Inputs, func(in Input) bool { return leaf.Intent == 0 || in.Conversion != nil })
	return opBound * opcode(value.One(fills))
}

// packCalls gives leaves their calls. Those of one type lie side by side, so that
// a tree takes few cache lines; those that a worker writes lie apart.
func packCalls(leaves []*Leaf, workers int) {
	constant := map[reflect.Type][]*Leaf{}
	for _, leaf := range leaves {
		if !leaf.Params.Value.IsValid() {
			leaf.Params.Value = reflect.ValueOf([1]byte{})
		}
		params := leaf.Params.Value.Type()
		if len(leaf.Params.Inputs) == 0 {
			constant[params] = append(constant[params], leaf)
			continue
		}
		for range workers {
			leaf.addCall(reflect.New(callWith(params)).Elem())
		}
	}
	for params, group := range constant {
		calls := reflect.MakeSlice(reflect.SliceOf(callWith(params)), len(group), len(group))
		for i, leaf := range group {
			leaf.addCall(calls.Index(i))
		}
	}
}

// agent readies a call of a leaf, with its parameters or its last ones as r sees them.
func (b *Block) agent(leaf *Leaf, params *Params, r Row) Agent {
	c := leaf.calls[0]
	if len(params.Inputs) > 0 {
		c = leaf.calls[b.Worker]
		// The leaf is called all the same, since this may be its end.
		if err := params.Fill(unsafe.Add(unsafe.Pointer(c), leaf.Params.offset), b.Record(r)); err != nil {
			b.fault(leaf.node, r, func() error { return err })
		}
	}
	return Agent{Block: b, Call: c, Row: r}
}
