package engine

import (
	"math"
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

	mutex sync.Mutex
	// free is handed out in its order, from the word at next on, and from the start in each
	// of the library's rounds. Agents ask in their order too, so neighbours get frames side by side.
	free       Slots
	next       int
	round      uint64
	shelves    [32]*Pool
	overflowed atomic.Bool
}

type hand struct {
	// frames is nil if the program needs no record.
	frames *Frames
	// calls is the number that began on this worker, less those that ended there.
	calls int
	count int
	slots [2 * handSize]uint32
	_     [40]byte // keeps two workers off one cache line
}

// handSize is the number of slots that pass the lock together.
const handSize = 32

func newFrames(p *Program) *Frames {
	f := &Frames{
		first: Pool{stride: p.Pool.stride}, size: 2 * handSize, pattern: p.pattern,
		hands: make([]hand, p.library.Workers), library: p.library,
	}
	for i := 0; len(f.pattern) > 0 && i < len(f.hands); i++ {
		f.hands[i].frames = f
	}
	return f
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
func (h *hand) take() (slot uint32) {
	h.calls++
	if h.frames != nil {
		slot = h.pop()
	}
	return slot
}

func (h *hand) pop() uint32 {
	f := h.frames
	if h.count == 0 {
		f.refill(h)
	}
	h.count--
	slot := h.slots[h.count]
	copy(unsafe.Slice((*uint64)(f.record(slot)), len(f.pattern)), f.pattern)
	return slot
}

func (h *hand) give(slot uint32) {
	h.calls--
	if h.frames != nil {
		h.push(slot)
	}
}

func (h *hand) push(slot uint32) {
	if f := h.frames; h.count == len(h.slots) {
		f.mutex.Lock()
		f.free.add(h.slots[:handSize])
		f.mutex.Unlock()
		h.count = copy(h.slots[:], h.slots[handSize:])
	}
	h.slots[h.count] = slot
	h.count++
}

func (f *Frames) refill(h *hand) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.round != f.library.rounds {
		f.round, f.next = f.library.rounds, 0
	}
	if f.deal(h); h.count == 0 {
		f.next = 0
		f.deal(h)
	}
	if h.count == 0 {
		f.grow()
		f.deal(h)
	}
}

// deal gives an empty hand the next free slots, and stops at the last.
func (f *Frames) deal(h *hand) {
	for f.next < len(f.free) && h.count < handSize {
		word := &f.free[f.next]
		if *word == 0 {
			f.next++
			continue
		}
		h.slots[h.count] = uint32(64*f.next + bits.TrailingZeros64(*word))
		h.count++
		*word &= *word - 1
	}
	slices.Reverse(h.slots[:h.count])
}

func (f *Frames) grow() {
	if f.first.words == nil {
		f.first.words = make([]uint64, int(f.size)*len(f.pattern))
		f.offer(f.size)
		return
	}
	top := bits.Len32(f.size) - 1
	for f.shelves[top] != nil {
		top++
	}
	f.shelves[top] = &Pool{words: make([]uint64, len(f.pattern)<<top), stride: f.first.stride}
	f.offer(2 << top)
	f.overflowed.Store(true)
	f.library.overflowed.Store(true)
}

// offer frees the new slots up to end.
func (f *Frames) offer(end uint32) {
	for 64*len(f.free) < int(end) {
		f.free = append(f.free, math.MaxUint64)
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
	free  Slots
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
		to.free.add(f.hands[i].slots[:f.hands[i].count])
	}
}

// CopyFrom is the reverse of [Frames.CopyTo]. The frames keep their room.
func (f *Frames) CopyFrom(from *FramesCopy) {
	if f == nil {
		return
	}
	f.settle()
	for i := range f.hands {
		f.hands[i].calls, f.hands[i].count = 0, 0
	}
	f.hands[0].calls = from.calls
	if f.first.words != nil {
		copy(f.first.words, from.words)
		f.free = append(f.free[:0], from.free...)
		f.offer(f.size)
	}
}
