package vm

import (
	"cmp"
	"reflect"
	"unsafe"
)

// Leaf is the host's code for one node. Which function is set says what it is.
type Leaf struct {
	// MemoryKey and ParamsKey identify the host's typed handles, so that one
	// cannot be used in a leaf that has another type there.
	MemoryKey unsafe.Pointer
	// MemoryOffset is where Compile put Memory in the record.
	MemoryOffset uint32
	clock        uint32
	// index is that of node, or Nowhere outside a tree.
	index uint16
	// Timed gives the leaf [Agent.Elapsed], [Agent.Ticks] and [Agent.Delta].
	Timed bool
	// Quiet lets an agent sleep in the action; the host wakes it.
	Quiet bool
	// Passive says that starting the action pre-empts nothing.
	Passive bool
	// Concurrent lets several of a parent's children run at once.
	Concurrent bool
	// KeepMemory stops Memory from being zeroed at each start.
	KeepMemory bool
	// changed says that the game had another leaf there when the tree was saved.
	changed bool

	// End, if set, follows each start of an action or parent exactly once.
	End func(Agent, Outcome)
	// calls holds one call, or with inputs one for each worker.
	calls []*Call

	// Test with Act is an action that starts only where Test passes.
	Test func(Agent) bool
	Act  func(Agent) Status
	// TestBatch and ActBatch fill in a result for each agent. A fault fails them all.
	TestBatch func(Batch, []bool)
	ActBatch  func(Batch, []Status)
	Score     func(Agent) float64
	Parent    func(Children) Status

	Memory Shape
	// MemoryNames, if set, has the name of each of its fields.
	MemoryNames []string
	Params      Params
	ParamsKey   unsafe.Pointer

	node  *node
	audit *audit
}

// noKey stands for the parameters or memory that a leaf lacks. It is not nil,
// which is the key of a handle that was never made.
var noKey = unsafe.Pointer(new(byte))

func (leaf *Leaf) acts() bool { return leaf.Act != nil || leaf.ActBatch != nil }

func (leaf *Leaf) testInstruction() instruction {
	if leaf.TestBatch != nil {
		return call(opTestBatch, leaf.calls[0])
	}
	return call(opTest, leaf.calls[0])
}

func (leaf *Leaf) actInstruction() instruction {
	switch {
	case leaf.ActBatch != nil:
		return call(opActBatch, leaf.calls[0])
	case leaf.Test != nil:
		// A call holds one function, and the test has the leaf's own.
		return call(opAct, &Call{function: pack(leaf.Act), ParamsKey: noKey, leaf: leaf})
	}
	return call(opAct, leaf.calls[0])
}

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

// Call is what a call of a leaf reads. The parameters lie right behind it, as in
// a [CallWith].
type Call struct {
	// function is an eachFunction or a batchFunction.
	function  unsafe.Pointer
	ParamsKey unsafe.Pointer
	leaf      *Leaf
}

// CallWith is a call and its parameters.
type CallWith[T any] struct {
	Call   Call
	Params T
}

// The engine calls conditions and actions alike, since both give one byte.
type (
	eachFunction  func(Agent) uint8
	batchFunction func(Batch, []uint8)
)

// Params is a leaf's decoded parameter struct.
type Params struct {
	// Value is the struct with its constants, and addressable, unless the leaf has none.
	Value reflect.Value
	// Inputs are the fields that follow a variable.
	Inputs []Input
	// offset is where the struct lies behind a call.
	offset uintptr
}

// Input is a field of a parameter struct that is filled from a variable.
type Input struct {
	Variable *Variable
	// Parts has an element for each axis of a vector, else one.
	Parts []Part
	// Conversion, in place of Parts, fills a field of another type.
	Conversion *Conversion
}

// Part locates one number in a Go struct. Its Kind is reflect.Struct for an
// entity, and reflect.String for a symbol's text.
type Part struct {
	Offset uintptr
	Kind   reflect.Kind
}

// Fill writes the inputs of the agent with that record into a parameter struct.
// A field whose value does not convert gets its default.
func (p *Params) Fill(params, record unsafe.Pointer) (err error) {
	for i := range p.Inputs {
		in := &p.Inputs[i]
		for axis, part := range in.Parts {
			part.store(params, in.Variable.word(record, axis), in.Variable.Type)
		}
		if in.Conversion != nil {
			err = cmp.Or(err, in.Conversion.store(params, in.Variable.word(record, 0)))
		}
	}
	return err
}

// sameInputs reports whether two records would fill a struct alike.
func (p *Params) sameInputs(a, b unsafe.Pointer) bool {
	for _, in := range p.Inputs {
		for axis := range width(in.Variable.Type) {
			if in.Variable.word(a, axis) != in.Variable.word(b, axis) {
				return false
			}
		}
	}
	return true
}

// packCalls gives leaves their calls. Those of one type lie side by side, so that
// a tree takes few cache lines; those that a worker writes lie apart. It returns the
// memory of the former.
func packCalls(leaves []*Leaf, workers int) (packed [][]byte) {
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
		size := len(group) * int(calls.Type().Elem().Size())
		packed = append(packed, unsafe.Slice((*byte)(calls.UnsafePointer()), size))
	}
	return packed
}

// callWith returns a type that is laid out like a [CallWith].
func callWith(params reflect.Type) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "Call", Type: reflect.TypeFor[Call]()}, {Name: "Params", Type: params}})
}

func (leaf *Leaf) addCall(space reflect.Value) {
	space.Field(1).Set(leaf.Params.Value)
	leaf.Params.offset = space.Type().Field(1).Offset
	c := (*Call)(space.Addr().UnsafePointer())
	*c = Call{function: leaf.function(), ParamsKey: leaf.ParamsKey, leaf: leaf}
	leaf.calls = append(leaf.calls, c)
}

// agent readies a call of a leaf, with its parameters as r sees them.
func (b *Block) agent(leaf *Leaf, r Row) Agent {
	c := leaf.calls[0]
	if params := &leaf.Params; len(params.Inputs) > 0 {
		c = leaf.calls[b.Worker]
		// The leaf is called all the same, since this may be its end.
		err := params.Fill(unsafe.Add(unsafe.Pointer(c), params.offset), b.Record(r))
		if err != nil && b.unreported(leaf.node) {
			b.fault(leaf.node, r, err, nil)
		}
	}
	return Agent{Block: b, Call: c, Row: r}
}
