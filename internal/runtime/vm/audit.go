package vm

import (
	"bytes"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Auditor is told of the calls of a leaf.
type Auditor interface {
	// Before returns a number for After, which also follows a call that panics.
	Before() int
	After(before int)
}

// Audit puts an auditor around the functions of a compiled leaf, for which only
// one block may run. [Leaf.EndAudit] takes it away again.
//
// Meanwhile it is a fault for the leaf to change its parameters, which all agents share.
func (leaf *Leaf) Audit(auditor Auditor) {
	if leaf.audit != nil {
		return
	}
	a := &audit{Auditor: auditor}
	// A parent's children may call its node again, with other parameters.
	if t := leaf.Params.Value.Type(); leaf.ParamsKey != noKey && leaf.Parent == nil {
		a.params, a.given = reflect.NewAt(t, unsafe.Add(unsafe.Pointer(leaf.calls[0]), leaf.Params.offset)).Elem(), reflect.New(t).Elem()
	}
	leaf.audit = a
	for _, c := range leaf.calls {
		if leaf.TestBatch != nil || leaf.ActBatch != nil {
			auditProcedure(a, (*func(Batch, []uint8))(unsafe.Pointer(&c.function)))
		} else {
			auditFunction(a, (*func(Agent) uint8)(unsafe.Pointer(&c.function)))
		}
	}
	auditFunction(a, &leaf.Score)
	auditProcedure(a, &leaf.End)
}

// EndAudit ends the leaf's audit, if it has one.
func (leaf *Leaf) EndAudit() {
	if leaf.audit != nil {
		for _, undo := range leaf.audit.undo {
			undo()
		}
		leaf.audit = nil
	}
}

type audit struct {
	Auditor
	// undo puts the leaf's own functions back.
	undo []func()
	// params, if valid, are those of the first worker's call, and given is their copy from before it.
	params, given reflect.Value
}

var errChangedParams error = value.Misuse("the leaf has changed its parameters, which belong to all agents of the node; change a copy, or use memory")

func (a *audit) before() int {
	if a.params.IsValid() {
		a.given.Set(a.params)
	}
	return a.Before()
}

func (a *audit) after(before int) {
	if a.After(before); a.params.IsValid() && !bytes.Equal(bytesOf(a.params), bytesOf(a.given)) {
		a.params.Set(a.given)
		panic(errChangedParams)
	}
}

func bytesOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

func auditFunction[X, Result any](a *audit, place *func(X) Result) {
	if own := *place; own != nil {
		a.undo = append(a.undo, func() { *place = own })
		*place = func(x X) Result {
			defer a.after(a.before())
			return own(x)
		}
	}
}

func auditProcedure[X, Y any](a *audit, place *func(X, Y)) {
	if own := *place; own != nil {
		a.undo = append(a.undo, func() { *place = own })
		*place = func(x X, y Y) {
			defer a.after(a.before())
			own(x, y)
		}
	}
}
