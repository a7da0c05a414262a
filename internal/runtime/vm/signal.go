package vm

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// mailbox is where a record holds one signal.
type mailbox struct {
	name Symbol
	// number is its position in the library.
	number int
	// The signal is raised if the set at the offset flags has bit.
	flags uint32
	bit   int
	// aged says that a node asks when it was sent. typ is that of its value, if a node asks for that.
	aged bool
	typ  blob.Type
	// sent and value are offsets, or 0 while no tree of the system asks for them.
	sent, value uint32
}

const signalPrefix = "signal "

// signalKey names a cell of a mailbox.
func signalKey(name Symbol, part string) string { return signalPrefix + part + " " + name.String() }

// Borrows reports whether it may depend on the system's other trees that the
// program has a cell of that key.
func (p *Program) Borrows(key string) bool { return p.Calls() || strings.HasPrefix(key, signalPrefix) }

// contentShape is a value, and then whether the signal came with it.
func contentShape(t blob.Type) Shape {
	shape := ShapeOf(t)
	shape.Fields = append(slices.Clone(shape.Fields), Field{Offset: shape.Size, Size: 1, Class: Bool})
	shape.Size++
	return shape
}

func (m *mailbox) raised(record unsafe.Pointer) bitset { return bitset{within[uint8](record, m.flags)} }

func (m *mailbox) filled(record unsafe.Pointer) *bool {
	return within[bool](record, m.value+typeShapes[m.typ].Size)
}

func (p *Program) mailbox(signal Symbol) *mailbox {
	if index := slices.Index(p.Signals, signal); index >= 0 {
		return p.mailboxes[index]
	}
	return nil
}

// Raise sets a signal's flag, unless the program has no use for it. Its time and
// its value are keyed cells.
func (p *Program) Raise(record unsafe.Pointer, signal Symbol) {
	if m := p.mailbox(signal); m != nil {
		m.raised(record).add(m.bit)
	}
}

// Send gives the agent a signal in place of any of that name. content is nil, or
// has the type that the game has declared for the signal.
func (p *Program) Send(record unsafe.Pointer, signal Symbol, content *Storage, now int64) {
	m := p.mailbox(signal)
	if m == nil {
		return
	}
	m.raised(record).add(m.bit)
	if m.sent != 0 {
		*within[int64](record, m.sent) = now
	}
	if m.value == 0 {
		return
	}
	*m.filled(record) = content != nil
	if content != nil {
		loadValue(unsafe.Pointer(content), m.typ).store(unsafe.Add(record, m.value), m.typ)
	}
}

// Raised reports whether the agent has the signal at index in p.Signals.
func (p *Program) Raised(record unsafe.Pointer, index int) bool {
	m := p.mailboxes[index]
	return m.raised(record).has(m.bit)
}

// DescribeSignal returns the name of the signal at index in p.Signals, with its value if it has one.
func (p *Program) DescribeSignal(record unsafe.Pointer, index int) string {
	m := p.mailboxes[index]
	if m.value == 0 || !*m.filled(record) {
		return m.name.String()
	}
	return m.name.String() + " = " + (&Variable{Type: m.typ, Offset: m.value}).Format(record)
}

func (c *compiler) signal(n *node, data blob.Data) error {
	n.signal = c.mailbox(Intern(data.Name))
	if n.signal == nil {
		n.signal = &mailbox{name: Intern(data.Name), bit: len(c.Signals)}
		c.Signals, c.mailboxes = append(c.Signals, n.signal.name), append(c.mailboxes, n.signal)
	}
	n.rests, n.restart = n.kind == blob.KindWaitFor, data.Restart
	n.signal.aged = n.signal.aged || data.Value.Op != blob.OpNone
	if data.As != "" {
		n.as, n.signal.typ = c.variables[data.As], c.binder.SignalType(data.Name)
		// A recalled tree may name a signal that the game has dropped since.
		if n.signal.typ == blob.TypeAuto && c.past == nil {
			return fmt.Errorf("the game has no signal %q that carries a value; call NewSignal before adding the tree", data.Name)
		}
	}
	return c.settings(n, data, blob.TypeDuration)
}

// mailboxOf returns the mailbox of n's signal, and the record that holds it.
func (b *Block) mailboxOf(n *node, r Row) (*mailbox, unsafe.Pointer) {
	if b.depth == 0 {
		return n.signal, b.Record(r)
	}
	p, record := b.own(r)
	return p.inbox[n.signal.number], record
}

// consume takes n's signal. One that is too old is gone too, but counts as absent.
// If "within" has no value, the signal stays.
func (l *lowering) consume(n *node, got, absent, void address) address {
	take := func(b *Block, r Row) bool {
		m, record := b.mailboxOf(n, r)
		if !m.raised(record).has(m.bit) {
			return false
		}
		m.raised(record).remove(m.bit)
		b.KeepAwake(r)
		return true
	}
	if n.value.given {
		sent := func(b *Block, r Row) int64 {
			m, record := b.mailboxOf(n, r)
			return *within[int64](record, m.sent)
		}
		stale := l.tell(n, func(b *Block, r Row) string {
			return "signal " + n.signal.name.String() + " was " + brief(b.Now-sent(b, r)) + " old"
		}, absent)
		// A signal has no time if it came before any tree asked for that.
		got = l.decide(n, func(b *Block, r Row) bool {
			return sent(b, r) == never || b.Now <= later(sent(b, r), b.integer(&n.value, r))
		}, got, stale)
	}
	entry := l.decide(n, take, got, absent)
	if n.hidden == nil {
		return entry
	}
	return l.decide(n, func(b *Block, r Row) bool {
		m, record := b.mailboxOf(n, r)
		return m.raised(record).has(m.bit)
	}, l.readSettings(n, entry, void), absent)
}

// receive puts the value of the signal that n has consumed in its variable.
func (l *lowering) receive(n *node, next address) address {
	if n.as == nil || n.signal.typ == blob.TypeAuto {
		return next
	}
	return l.do(n, func(b *Block, r Row) {
		if m, record := b.mailboxOf(n, r); *m.filled(record) {
			loadValue(unsafe.Add(record, m.value), m.typ).convert(m.typ, n.as.Type).store(b.Target(n.as, r), n.as.Type)
		}
	}, next)
}

func (l *lowering) signal(n *node, to exits) address {
	return l.consume(n, l.receive(n, to.success), to.failure, to.failure)
}

func (l *lowering) waitFor(n *node, to exits) address {
	return l.consume(n, l.receive(n, l.vacate(n, to.success)), l.rest(n, to.running), l.vacate(n, to.failure))
}

func (l *lowering) onSignal(n *node, to exits) address {
	child := l.node(n.children[0], to)
	start, running := l.receive(n, child), child
	if n.restart && n.rests {
		running = l.consume(n, l.halt(n, n.descendants(), start), child, l.halt(n, n.descendants(), to.failure))
		if n.shields {
			running = l.unlessShielded(n, child, running)
		}
	}
	return l.unlessRunning(n, running, l.consume(n, start, to.failure, to.failure))
}
