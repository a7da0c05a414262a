package vm

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The steps here reach what belongs to the agent, whichever of its calls asks.

// attached returns the agent's list of attachments.
func (b *Block) attached(r Row) *uint32 {
	_, record := b.own(r)
	return &value.HeaderOf(record).Attached
}

// Counter returns the stamp of a cooldown or the count of a limit.
func (t Rules) Counter(r Row, n *program.Node) *int64 { return t.b.counter(r, n.Counter) }

// KeepDraw makes what a cooldown has drawn last as long as its stamp.
func (t Rules) KeepDraw(r Row, n *program.Node) {
	*t.b.counter(r, n.LastDraw) = *value.Within[int64](t.b.Record(r), n.Drawn.Offset)
}

// RecallDraw is the reverse of KeepDraw.
func (t Rules) RecallDraw(r Row, n *program.Node) {
	record := t.b.Record(r)
	*value.Within[int64](record, n.Drawn.Offset) = n.CooldownLength(record, *t.b.counter(r, n.LastDraw))
}

func (b *Block) counter(r Row, cell *program.Cell) *int64 {
	if b.depth == 0 || cell.Key == 0 {
		return value.Within[int64](b.Record(r), cell.Offset)
	}
	own, record := b.own(r)
	if counter := own.FindCounter(record, cell); counter != nil {
		return counter
	}
	return &b.library.Attachments.Put(b.attached(r), cell.Attachment(cell.Initial)).Word
}

// FindCounter returns where an agent of t keeps the keyed cell of any tree, or nil if it has none yet.
func (t *Tree) FindCounter(record unsafe.Pointer, cell *program.Cell) *int64 {
	if own := t.Keyed(cell.Key); own != nil {
		return value.Within[int64](record, own.Offset)
	}
	if a := t.library.Attachments.Find(value.HeaderOf(record).Attached, cell.Attachment(0).Kind, uint32(cell.Key)); a != nil {
		return &a.Word
	}
	return nil
}

// Reset clears the cooldown, the limit and the remembered places with n's key.
func (t Rules) Reset(r Row, n *program.Node) {
	for _, resumable := range n.Forgets {
		t.ForgetAll(r, resumable)
		*value.Within[bool](t.b.Record(r), resumable.Flag) = true
	}
	own, record := t.b.own(r)
	for _, key := range n.Resets {
		if cell := own.Keyed(key); cell != nil {
			*value.Within[int64](record, cell.Offset) = cell.Initial
		}
	}
	t.b.library.Attachments.Filter(t.b.attached(r), func(a *value.Attachment) bool {
		return a.Kind != value.Cooldown && a.Kind != value.Limit || !slices.Contains(n.Resets, value.Symbol(a.Key))
	})
}

func (t Rules) signal(r Row, n *program.Node) *value.Attachment {
	return t.b.library.Attachments.Find(*t.b.attached(r), value.Signal, uint32(n.Symbol))
}

// HasSignal reports whether the agent has n's signal.
func (t Rules) HasSignal(r Row, n *program.Node) bool { return t.signal(r, n) != nil }

// TakeSignal consumes n's signal, and reports whether the agent had it.
func (t Rules) TakeSignal(r Row, n *program.Node) bool {
	signal, record := t.signal(r, n), t.b.Record(r)
	if signal == nil {
		return false
	}
	if n.Sent != 0 {
		*value.Within[int64](record, n.Sent) = signal.Word
	}
	if n.Content != 0 {
		*value.Within[bool](record, n.Flag) = n.Received.Accepts(signal.Type) && signal.Type != blob.TypeAuto
		signal.Value.Load(n.Received).Convert(signal.Type, n.Received).Store(unsafe.Add(record, n.Content), n.Received)
	}
	t.b.library.Attachments.Remove(t.b.attached(r), signal)
	return true
}

// IsFresh reports whether a signal was at most that old in the first frame since the
// agent's last tick. So a low rate hides none. An old save may not know when it was sent.
func (t Rules) IsFresh(r Row, sent *int64, within int64) bool {
	seen := t.b.Now
	if last := t.b.lastTick(r); last != value.Never {
		seen = min(seen, value.Later(last, t.b.library.OwnStep(*t.b.attached(r), t.b.Step)))
	}
	return *sent == value.Never || seen <= value.Later(*sent, within)
}

// lastTick returns when the agent ticked before, or Never if that is not known.
func (b *Block) lastTick(r Row) int64 {
	own, record := b.own(r)
	if b.ticking {
		return *value.Within[int64](record, own.TickBefore)
	}
	return *value.Within[int64](record, own.LastTick)
}

// Receive puts the value of the signal that n has taken in its variable.
func (t Rules) Receive(r Row, n *program.Node) {
	content := value.Load(unsafe.Add(t.b.Record(r), n.Content), n.Received)
	t.b.Set(n.As, r, content.Convert(n.Received, n.As.Type).Storage(n.As.Type))
}
