package vm

import "unsafe"

// Auditor is told of the calls of a leaf.
type Auditor interface {
	// Before returns a number for After, which also follows a call that panics.
	Before() int
	After(before int)
}

// Audit puts an auditor around the functions of a compiled leaf, for which only
// one block may run. [Leaf.EndAudit] takes it away again.
func (leaf *Leaf) Audit(auditor Auditor) {
	if leaf.audit != nil {
		return
	}
	a := &audit{Auditor: auditor}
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
}

func auditFunction[X, Result any](a *audit, place *func(X) Result) {
	if own := *place; own != nil {
		a.undo = append(a.undo, func() { *place = own })
		*place = func(x X) Result {
			defer a.After(a.Before())
			return own(x)
		}
	}
}

func auditProcedure[X, Y any](a *audit, place *func(X, Y)) {
	if own := *place; own != nil {
		a.undo = append(a.undo, func() { *place = own })
		*place = func(x X, y Y) {
			defer a.After(a.Before())
			own(x, y)
		}
	}
}
