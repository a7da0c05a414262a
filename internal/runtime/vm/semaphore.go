package vm

import (
	"errors"
	"math"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// A semaphore node's storage is never shared with other nodes, so that the
// permits of an agent that has vanished can be read from its record alone:
// node.extra says whether it holds one, and node.at for which value of node.per.
func (c *compiler) semaphore(n *node, data blob.Data) (err error) {
	c.semaphores = append(c.semaphores, n)
	c.layout.place(scalar(1, Bool), false, &n.extra)
	n.onHalt = (*Block).release
	if data.Per.Op != blob.OpNone {
		n.per, err = c.variableFor(n, data.Per, c.storedType(n, 0))
		if err != nil {
			return err
		}
		cell := &Cell{Shape: ShapeOf(n.per.Type)}
		c.layout.place(cell.Shape, false, &cell.Offset, &n.at)
		n.running = append(n.running, cell)
	}
	if n.ownScope {
		if c.private[data.Name] == nil {
			c.private[data.Name] = &Semaphore{Name: data.Name}
		}
		n.semaphore = c.private[data.Name]
	} else {
		n.semaphore, err = c.binder.Semaphore(data.Name, data.Value.Const.Int)
	}
	return errors.Join(err, c.settings(n, data, blob.TypeInt))
}

func (l *lowering) semaphore(n *node, to exits) address {
	child := l.node(n.children[0], to.through(func(next address) address {
		return l.do(n, func(b *Block, r Row) { b.release(n, r) }, next)
	}))
	gate := l.decide(n, func(b *Block, r Row) bool { return b.acquire(n, r) }, child, to.failure)
	if !n.ownScope {
		gate = l.suspend(n, gate)
	}
	return l.unlessRunning(n, child, l.keepAwake(n, l.readSettings(n, gate, to.failure)))
}

func (n *node) holds(record unsafe.Pointer) *bool { return within[bool](record, n.extra) }

func (n *node) permitKey(record unsafe.Pointer) uint64 {
	if n.per == nil {
		return 0
	}
	key := loadWord(unsafe.Add(record, n.at), n.per.Type, 0)
	if n.per.Type == blob.TypeFloat && key == signBit {
		return 0 // -0 equals 0
	}
	return key
}

// acquire takes a permit for n, if one is free. A constant limit is the
// semaphore's, which a reload of any tree can change.
func (b *Block) acquire(n *node, r Row) bool {
	b.release(n, r)
	return b.Program.takePermit(n, b.Record(r))
}

func (p *Program) takePermit(n *node, record unsafe.Pointer) bool {
	if n.per != nil {
		copy(bytesAt(record, n.at, n.per.size()), n.per.Bytes(record))
	}
	key, limit, held := n.permitKey(record), n.value.integerIn(record), n.holds(record)
	switch {
	case n.ownScope:
		for _, other := range p.semaphores {
			if other.semaphore == n.semaphore && *other.holds(record) && other.permitKey(record) == key {
				limit--
			}
		}
		*held = limit > 0
	case n.value.variable == nil:
		*held = n.semaphore.take(key, n.semaphore.Max)
	default:
		*held = n.semaphore.take(key, limit)
	}
	return *held
}

// permit is one that an agent has let go of.
type permit struct {
	semaphore *Semaphore
	key       uint64
}

// release gives up n's permit. While blocks run side by side it is set aside
// for [Block.ReturnPermits]; nobody takes one before then.
func (b *Block) release(n *node, r Row) {
	record := b.Record(r)
	if b.Exclusive {
		n.release(record)
		return
	}
	held := n.holds(record)
	if *held && !n.ownScope {
		b.released = append(b.released, permit{semaphore: n.semaphore, key: n.permitKey(record)})
	}
	*held = false
}

// ReturnPermits frees the permits that were given up while blocks ran side by side.
func (b *Block) ReturnPermits() {
	for _, p := range b.released {
		p.semaphore.give(p.key)
	}
	b.released = b.released[:0]
}

func (n *node) release(record unsafe.Pointer) {
	held := n.holds(record)
	if *held && !n.ownScope {
		n.semaphore.give(n.permitKey(record))
	}
	*held = false
}

// ReleasePermits returns the permits of an agent that is gone.
func (p *Program) ReleasePermits(record unsafe.Pointer) {
	for _, n := range p.semaphores {
		n.release(record)
	}
}

// ClaimPermits enters the permits that a restored record and its calls hold in their
// semaphores. It reports whether that kept each within its limit.
func (p *Program) ClaimPermits(record unsafe.Pointer) (fits bool) {
	fits = true
	for _, n := range p.semaphores {
		if *n.holds(record) && !n.ownScope {
			limit := n.semaphore.Max
			if v := n.value.variable; v != nil && v.Source != "" {
				limit = math.MaxInt64 // what the expression gave is not saved
			} else if v != nil {
				limit = int64(v.word(record, 0))
			}
			out := n.semaphore.force(n.permitKey(record))
			fits = fits && out <= limit
		}
	}
	p.EachFrame(record, func(f Frame) { fits = f.ClaimPermits(f.Record) && fits })
	return fits
}
