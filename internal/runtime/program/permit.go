package program

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Holds returns where the record says whether the node holds a permit.
func (n *Node) Holds(record unsafe.Pointer) *bool { return value.Within[bool](record, n.Held) }

// PermitKey returns what the node's permit is for.
func (n *Node) PermitKey(record unsafe.Pointer) uint64 {
	if n.Noted == nil {
		return 0
	}
	return n.Noted.Load(record).Key(n.Noted.Type)
}

// TakePermit takes one for a semaphore node whose settings have been computed, if one
// is free. own counts the permits of that name and key that the agent holds.
func (n *Node) TakePermit(record unsafe.Pointer, own func(key uint64) int64) bool {
	if n.Holder != nil {
		n.Holder.Plain(record).Store(n.Noted.Address(record), n.Noted.Type)
	}
	key, limit, held := n.PermitKey(record), n.Amount.Plain(record).Int(), n.Holds(record)
	switch {
	case n.Semaphore == nil:
		*held = own(key) < limit
	case n.Max == nil:
		// A reload of any tree can change a constant limit.
		*held = n.Semaphore.Take(key, n.Semaphore.Max)
	default:
		*held = n.Semaphore.Take(key, limit)
	}
	return *held
}

// OwnPermits counts those that a record holds of a semaphore with the agent's scope.
func (p *Program) OwnPermits(record unsafe.Pointer, name value.Symbol, key uint64) (held int64) {
	for _, n := range p.Permits {
		held += int64(value.One(n.Semaphore == nil && n.Symbol == name && *n.Holds(record) && n.PermitKey(record) == key))
	}
	return held
}

// ReturnPermit gives back the node's, if it holds one.
func (n *Node) ReturnPermit(record unsafe.Pointer) {
	if *n.Holds(record) && n.Semaphore != nil {
		n.Semaphore.Give(n.PermitKey(record))
	}
	*n.Holds(record) = false
}

// ReturnPermits gives back all that a record holds.
func (p *Program) ReturnPermits(record unsafe.Pointer) {
	for _, n := range p.Permits {
		n.ReturnPermit(record)
	}
}

// EnterPermits counts those of a restored record in their semaphores, whatever the limits.
func (p *Program) EnterPermits(record unsafe.Pointer) {
	for _, n := range p.Permits {
		if *n.Holds(record) && n.Semaphore != nil {
			n.Semaphore.Force(n.PermitKey(record))
		}
	}
}

// DescribePermits lists those that a record holds.
func (p *Program) DescribePermits(record unsafe.Pointer) (held []string) {
	for _, n := range p.Permits {
		switch {
		case !*n.Holds(record):
		case n.Noted == nil:
			held = append(held, n.Name)
		default:
			held = append(held, n.Name+" for "+value.Value{X: n.PermitKey(record)}.Format(n.Noted.Type, nil))
		}
	}
	return held
}
