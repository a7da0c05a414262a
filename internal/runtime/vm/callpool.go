package vm

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// CallPool holds the records that a tree has as a callee, one for each call.
//
// Workers take records in the middle of a tick, while others hold pointers into
// theirs. So the pool never moves then: more room comes as further shelves, each
// of which doubles the slots, and settle joins them to the first between records.
// Nothing that an agent can see depends on which slot it gets.
type CallPool struct {
	// records locates words, which holds the slots below size, which is a power of two. It has none
	// until the first call.
	records value.Records
	words   []uint64
	size    uint32
	// hands has the slots that each worker can take without the lock.
	hands   []hand
	pattern []uint64
	library *Library

	mutex sync.Mutex
	// free is handed out in its order, from the word at next on, and from the start in each
	// of the library's rounds. Agents ask in their order too, so neighbours get records side by side.
	free       value.Slots
	next       int
	round      uint64
	shelves    [32]*shelf
	overflowed atomic.Bool
}

type hand struct {
	// pool is nil if the tree needs no record.
	pool *CallPool
	// calls is the number that began on this worker, less those that ended there.
	calls int
	// round is that of the last refill.
	round uint64
	// A slot that is given back waits to be dealt again in its order.
	dealt, given slotStack
	_            [40]byte // keeps two workers off one cache line
}

type slotStack struct {
	count int
	slots [handSize]uint32
}

func (s *slotStack) all() []uint32 { return s.slots[:s.count] }

func (s *slotStack) add(slot uint32) {
	s.slots[s.count] = slot
	s.count++
}

// handSize is the number of slots that pass the lock together.
const handSize = 32

// Used returns the number of calls that are going on. The records may be nil.
func (p *CallPool) Used() (calls int) {
	for i := 0; p != nil && i < len(p.hands); i++ {
		calls += p.hands[i].calls
	}
	return calls
}

// take returns the slot of a new record.
func (h *hand) take() (slot uint32) {
	h.calls++
	if h.pool != nil {
		slot = h.pop()
	}
	return slot
}

func (h *hand) pop() uint32 {
	p := h.pool
	if h.dealt.count == 0 || h.round != p.library.rounds {
		p.refill(h)
	}
	h.dealt.count--
	slot := h.dealt.slots[h.dealt.count]
	copy(unsafe.Slice((*uint64)(p.record(slot)), len(p.pattern)), p.pattern)
	return slot
}

func (h *hand) give(slot uint32) {
	h.calls--
	if h.pool != nil {
		h.push(slot)
	}
}

func (h *hand) push(slot uint32) {
	if p := h.pool; h.given.count == handSize {
		p.mutex.Lock()
		p.takeBack(h)
		p.mutex.Unlock()
	}
	h.given.add(slot)
}

func (p *CallPool) takeBack(h *hand) {
	p.free.Add(h.given.all())
	h.given.count = 0
}

func (p *CallPool) refill(h *hand) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.round != p.library.rounds {
		p.round, p.next = p.library.rounds, 0
	}
	p.free.Add(h.dealt.all())
	h.dealt.count, h.round = 0, p.round
	p.takeBack(h)
	if p.deal(&h.dealt); h.dealt.count == 0 {
		p.next = 0
		p.deal(&h.dealt)
	}
	if h.dealt.count == 0 {
		p.grow()
		p.deal(&h.dealt)
	}
}

// deal fills an empty stack with the next free slots, and stops at the last.
func (p *CallPool) deal(to *slotStack) {
	for p.next < len(p.free) && to.count < handSize {
		word := &p.free[p.next]
		if *word == 0 {
			p.next++
			continue
		}
		to.add(uint32(64*p.next + bits.TrailingZeros64(*word)))
		*word &= *word - 1
	}
	slices.Reverse(to.all())
}

func (p *CallPool) grow() {
	if p.words == nil {
		p.use(make([]uint64, int(p.size)*len(p.pattern)))
		p.offer(p.size)
		return
	}
	top := bits.Len32(p.size) - 1
	for p.shelves[top] != nil {
		top++
	}
	words := make([]uint64, len(p.pattern)<<top)
	p.shelves[top] = &shelf{Records: value.Records{Base: unsafe.Pointer(&words[0]), Stride: p.records.Stride}, words: words}
	p.offer(2 << top)
	p.overflowed.Store(true)
	p.library.overflowed.Store(true)
}

// offer frees the new slots up to end.
func (p *CallPool) offer(end uint32) {
	for 64*len(p.free) < int(end) {
		p.free = append(p.free, math.MaxUint64)
	}
}

func (p *CallPool) settle() {
	if p == nil || !p.overflowed.Load() {
		return
	}
	p.overflowed.Store(false)
	parts := [][]uint64{p.words}
	for top, shelf := range p.shelves {
		if shelf != nil {
			parts, p.size, p.shelves[top] = append(parts, shelf.words), 2<<top, nil
		}
	}
	p.use(slices.Concat(parts...))
}

// CallPoolCopy is the content of some [CallPool]. Its zero value has no calls.
type CallPoolCopy struct {
	words []uint64
	free  value.Slots
	calls int
}

// CopyTo copies the records, which may be nil, into the space that to has.
func (p *CallPool) CopyTo(to *CallPoolCopy) {
	*to = CallPoolCopy{words: to.words[:0], free: to.free[:0], calls: p.Used()}
	if to.calls == 0 {
		return
	}
	p.settle()
	to.words, to.free = append(to.words, p.words...), append(to.free, p.free...)
	for i := range p.hands {
		to.free.Add(p.hands[i].dealt.all())
		to.free.Add(p.hands[i].given.all())
	}
}

// CopyFrom is the reverse of [CallPool.CopyTo]. The records keep their room.
func (p *CallPool) CopyFrom(from *CallPoolCopy) {
	if p == nil {
		return
	}
	p.settle()
	for i := range p.hands {
		p.hands[i] = hand{pool: p.hands[i].pool}
	}
	p.hands[0].calls = from.calls
	if p.words != nil {
		copy(p.words, from.words)
		p.free = append(p.free[:0], from.free...)
		p.offer(p.size)
	}
}

type shelf struct {
	value.Records
	words []uint64
}

func newCallPool(t *Tree) *CallPool {
	p := &CallPool{records: t.Pool.Records, size: 2 * handSize, pattern: t.Pattern, hands: make([]hand, t.library.Workers), library: t.library}
	p.records.Base = t.NewRecord() // all calls of a tree that needs no record share this one
	for i := 0; !t.Optional && i < len(p.hands); i++ {
		p.hands[i].pool = p
	}
	return p
}

func (p *CallPool) use(words []uint64) { p.words, p.records.Base = words, unsafe.Pointer(&words[0]) }

// shelf returns the piece of memory that holds a slot, and the slot's number there.
func (p *CallPool) shelf(slot uint32) (*value.Records, uint32) {
	if slot < p.size {
		return &p.records, slot
	}
	top := bits.Len32(slot) - 1
	return &p.shelves[top].Records, slot - 1<<top
}

func (p *CallPool) record(slot uint32) unsafe.Pointer {
	records, slot := p.shelf(slot)
	return records.At(slot)
}
