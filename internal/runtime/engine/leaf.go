package engine

import (
	"reflect"
	"unsafe"
)

// Leaf is the host's code for one node. Which function is set says what it is.
// The functions fill in a result for each row.
type Leaf struct {
	// Test with Act is an action that starts only where Test passes.
	Test   func(b *Block, rows []Row, pass []bool)
	Act    func(b *Block, rows []Row, results []Status)
	Score  func(b *Block, rows []Row, scores []float64)
	Parent func(Children) Status
	// End, if set, follows each start of an action or parent exactly once.
	End func(Agent, Outcome)

	// Batch says that a fault fails every row of the call. A leaf without it
	// keeps [Block.Current] up to date.
	Batch bool
	// Timed gives the leaf [Agent.Elapsed], [Agent.Ticks] and [Agent.Delta].
	Timed bool
	// Quiet lets an agent sleep in the action; the host wakes it.
	Quiet bool
	// Passive says that starting the action pre-empts nothing.
	Passive bool
	// Concurrent lets several of a parent's children run at once.
	Concurrent bool

	// Memory is zeroed at each start, unless KeepMemory.
	Memory     Shape
	KeepMemory bool
	// MemoryOffset is where Compile put Memory in the record.
	MemoryOffset uint32

	Params Params
	// ParamsKey and MemoryKey identify the host's typed handles, so that one
	// cannot be used in a leaf that has another type there.
	ParamsKey, MemoryKey unsafe.Pointer

	clock uint32
}

// noKey stands for the parameters or memory that a leaf lacks. It is not nil,
// which is the key of a handle that was never made.
var noKey = unsafe.Pointer(new(byte))

// Params is a leaf's decoded parameter struct.
type Params struct {
	// Copies holds the struct: once, or with Inputs once for each worker.
	Copies []unsafe.Pointer
	// Inputs are the fields that follow a variable.
	Inputs []Input
}

// Input is a field of a parameter struct that is filled from a variable.
type Input struct {
	Variable *Variable
	// Parts has an element for each axis of a vector, else one.
	Parts []Part
}

// Part locates one number in a Go struct. Its Kind is reflect.Struct for an
// entity, and reflect.String for a symbol's text.
type Part struct {
	Offset uintptr
	Kind   reflect.Kind
}

// Fill writes the inputs of the agent with that record into a parameter struct.
func (p *Params) Fill(params, record unsafe.Pointer) {
	for _, in := range p.Inputs {
		for axis, part := range in.Parts {
			part.store(params, in.Variable.word(record, axis), in.Variable.Type)
		}
	}
}

// sameInputs reports whether two records would fill a struct alike.
func (p *Params) sameInputs(a, b unsafe.Pointer) bool {
	for _, in := range p.Inputs {
		for axis := range in.Parts {
			if in.Variable.word(a, axis) != in.Variable.word(b, axis) {
				return false
			}
		}
	}
	return true
}

// enter makes o's leaf the current one, with its parameters as r sees them.
func (b *Block) enter(o *op, leaf *Leaf, r Row) {
	b.op, b.Leaf, b.ParamsKey = o, leaf, leaf.ParamsKey
	switch params := &leaf.Params; {
	case len(params.Inputs) > 0:
		b.Params = params.Copies[b.Worker]
		params.Fill(b.Params, b.Record(r))
	case len(params.Copies) > 0:
		b.Params = params.Copies[0]
	}
}

// call runs a leaf for all rows. A row that faults gets the result failed.
func call[T any](b *Block, o *op, leaf *Leaf, fn func(*Block, []Row, []T), rows []Row, out []T, failed T) {
	for len(rows) > 0 {
		n := len(rows)
		if len(leaf.Params.Inputs) > 0 {
			// One call has one set of parameters.
			first := b.Record(rows[0])
			for n = 1; n < len(rows) && leaf.Params.sameInputs(first, b.Record(rows[n])); {
				n++
			}
		}
		b.enter(o, leaf, rows[0])
		if !attempt(b, o, fn, rows[:n], out[:n:n]) {
			from := 0
			if !leaf.Batch {
				from, n = b.Current, b.Current+1
			}
			for i := from; i < n; i++ {
				out[i] = failed
			}
		}
		rows, out = rows[n:], out[n:]
	}
}

func attempt[T any](b *Block, o *op, fn func(*Block, []Row, []T), rows []Row, out []T) (ok bool) {
	defer func() {
		if !ok {
			b.panicked(o, rows[b.Current], recover())
		}
	}()
	b.Current = 0
	fn(b, rows, out)
	return true
}

// notifyEnd runs the end hook of o for one row.
func (b *Block) notifyEnd(o *op, r Row, why Outcome) {
	if o.leaf.End == nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			b.panicked(o, r, cause)
		}
	}()
	b.enter(o, o.leaf, r)
	o.leaf.End(Agent{b, r}, why)
}
