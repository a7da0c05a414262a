package engine

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

func (p *Program) raised(record unsafe.Pointer) bitset {
	return bitset{within[uint8](record, p.signals)}
}

// Raise gives the agent a signal, unless the tree never tests it.
func (p *Program) Raise(record unsafe.Pointer, signal Symbol) {
	if index := slices.Index(p.Signals, signal); index >= 0 {
		p.raised(record).add(index)
	}
}

// Raised reports whether the agent has the signal at index in p.Signals.
func (p *Program) Raised(record unsafe.Pointer, index int) bool { return p.raised(record).has(index) }

func (c *compiler) signal(n *node, data blob.Data) error {
	id, known := c.signalIDs[data.Name]
	if !known {
		id = len(c.Signals)
		c.signalIDs[data.Name] = id
		c.Signals = append(c.Signals, Intern(data.Name))
	}
	n.signal = id
	n.rests = n.kind == blob.KindWaitFor
	return nil
}

func (l *lowering) signal(n *node, to exits) address {
	signals, index := l.signals, n.signal
	return l.decide(n, func(b *Block, r Row) bool {
		raised := b.bitset(r, signals)
		if !raised.has(index) {
			return false
		}
		raised.remove(index)
		b.KeepAwake(r)
		return true
	}, to.success, to.failure)
}

func (l *lowering) waitFor(n *node, to exits) address {
	return l.signal(n, exits{success: l.vacate(n, to.success), failure: l.rest(n, to.running)})
}
