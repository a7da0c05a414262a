package engine

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Frames holds the records that a program has as a callee, one for each call.
//
// Workers take frames in the middle of a tick, while others hold pointers into
// theirs. So the pool never moves then: more room comes as further shelves, each
// of which doubles the slots, and settle joins them to the first between frames.
// Nothing that an agent can see depends on which slot it gets.
type Frames struct {
	// first holds the slots below size, which is a power of two. It has no words
	// until the first call.
	first Pool
	size  uint32
	// hands has the slots that each worker can take without the lock.
	hands   []hand
	pattern []uint64
	library *Library

	mutex      sync.Mutex
	free       []uint32
	shelves    [32]*Pool
	overflowed atomic.Bool
}

type hand struct {
	// calls is the number that began on this worker, less those that ended there.
	calls int
	count int
	slots [2 * handSize]uint32
	_     [48]byte // keeps two workers off one cache line
}

// handSize is the number of slots that pass the lock together.
const handSize = 32

func newFrames(p *Program) *Frames {
	return &Frames{
		first: Pool{stride: p.Pool.stride}, size: 2 * handSize, pattern: p.pattern,
		hands: make([]hand, p.library.Workers), library: p.library,
	}
}

// Used returns the number of calls that are going on. The frames may be nil.
func (f *Frames) Used() (calls int) {
	for i := 0; f != nil && i < len(f.hands); i++ {
		calls += f.hands[i].calls
	}
	return calls
}

// shelf returns the pool that holds a slot, and the slot's number there.
func (f *Frames) shelf(slot uint32) (*Pool, uint32) {
	if slot < f.size {
		return &f.first, slot
	}
	top := bits.Len32(slot) - 1
	return f.shelves[top], slot - 1<<top
}

func (f *Frames) record(slot uint32) unsafe.Pointer {
	pool, slot := f.shelf(slot)
	return unsafe.Add(pool.base(), uintptr(slot)*pool.stride)
}

// take returns the slot of a new frame.
func (f *Frames) take(worker int) uint32 {
	h := &f.hands[worker]
	h.calls++
	if len(f.pattern) == 0 {
		return 0
	}
	return f.takeSlot(h)
}

func (f *Frames) takeSlot(h *hand) uint32 {
	if h.count == 0 {
		f.refill(h)
	}
	h.count--
	slot := h.slots[h.count]
	copy(unsafe.Slice((*uint64)(f.record(slot)), len(f.pattern)), f.pattern)
	return slot
}

func (f *Frames) give(worker int, slot uint32) {
	h := &f.hands[worker]
	h.calls--
	if len(f.pattern) != 0 {
		f.giveSlot(h, slot)
	}
}

func (f *Frames) giveSlot(h *hand, slot uint32) {
	if h.count == len(h.slots) {
		f.mutex.Lock()
		f.free, h.count = append(f.free, h.slots[handSize:]...), handSize
		f.mutex.Unlock()
	}
	h.slots[h.count] = slot
	h.count++
}

func (f *Frames) refill(h *hand) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.free) == 0 {
		f.grow()
	}
	rest := max(len(f.free)-handSize, 0)
	h.count, f.free = copy(h.slots[:], f.free[rest:]), f.free[:rest]
}

func (f *Frames) grow() {
	if f.first.words == nil {
		f.first.words = make([]uint64, int(f.size)*len(f.pattern))
		f.offer(0, f.size)
		return
	}
	top := bits.Len32(f.size) - 1
	for f.shelves[top] != nil {
		top++
	}
	f.shelves[top] = &Pool{words: make([]uint64, len(f.pattern)<<top), stride: f.first.stride}
	f.offer(1<<top, 2<<top)
	f.overflowed.Store(true)
	f.library.overflowed.Store(true)
}

// offer frees a range of slots, so that they are taken in their order.
func (f *Frames) offer(first, end uint32) {
	f.free = slices.Grow(f.free, int(end)-len(f.free))
	for slot := end; slot > first; slot-- {
		f.free = append(f.free, slot-1)
	}
}

func (f *Frames) settle() {
	if f == nil || !f.overflowed.Load() {
		return
	}
	f.overflowed.Store(false)
	parts := [][]uint64{f.first.words}
	for top, shelf := range f.shelves {
		if shelf != nil {
			parts, f.size, f.shelves[top] = append(parts, shelf.words), 2<<top, nil
		}
	}
	f.first.words = slices.Concat(parts...)
}

// FramesCopy is the content of some [Frames]. Its zero value has no calls.
type FramesCopy struct {
	words []uint64
	free  []uint32
	calls int
}

// CopyTo copies the frames, which may be nil, into the space that to has.
func (f *Frames) CopyTo(to *FramesCopy) {
	*to = FramesCopy{words: to.words[:0], free: to.free[:0], calls: f.Used()}
	if to.calls == 0 {
		return
	}
	f.settle()
	to.words, to.free = append(to.words, f.first.words...), append(to.free, f.free...)
	for i := range f.hands {
		to.free = append(to.free, f.hands[i].slots[:f.hands[i].count]...)
	}
}

// CopyFrom is the reverse of [Frames.CopyTo]. The frames keep their room.
func (f *Frames) CopyFrom(from *FramesCopy) {
	if f == nil {
		return
	}
	f.settle()
	clear(f.hands)
	f.hands[0].calls, f.free = from.calls, f.free[:0]
	if f.first.words != nil {
		f.offer(uint32(copy(f.first.words, from.words)/len(f.pattern)), f.size)
		f.free = append(f.free, from.free...)
	}
}
