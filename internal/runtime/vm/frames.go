package vm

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
	if h.dealt.count == 0 || h.round != f.library.rounds {
		f.refill(h)
	}
	h.dealt.count--
	slot := h.dealt.slots[h.dealt.count]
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
	if f := h.frames; h.given.count == handSize {
		f.mutex.Lock()
		f.takeBack(h)
		f.mutex.Unlock()
	}
	h.given.add(slot)
}

func (f *Frames) takeBack(h *hand) {
	f.free.add(h.given.all())
	h.given.count = 0
}

func (f *Frames) refill(h *hand) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.round != f.library.rounds {
		f.round, f.next = f.library.rounds, 0
	}
	f.free.add(h.dealt.all())
	h.dealt.count, h.round = 0, f.round
	f.takeBack(h)
	if f.deal(&h.dealt); h.dealt.count == 0 {
		f.next = 0
		f.deal(&h.dealt)
	}
	if h.dealt.count == 0 {
		f.grow()
		f.deal(&h.dealt)
	}
}

// deal fills an empty stack with the next free slots, and stops at the last.
func (f *Frames) deal(to *slotStack) {
	for f.next < len(f.free) && to.count < handSize {
		word := &f.free[f.next]
		if *word == 0 {
			f.next++
			continue
		}
		to.add(uint32(64*f.next + bits.TrailingZeros64(*word)))
		*word &= *word - 1
	}
	slices.Reverse(to.all())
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
		to.free.add(f.hands[i].dealt.all())
		to.free.add(f.hands[i].given.all())
	}
}

// CopyFrom is the reverse of [Frames.CopyTo]. The frames keep their room.
func (f *Frames) CopyFrom(from *FramesCopy) {
	if f == nil {
		return
	}
	f.settle()
	for i := range f.hands {
		f.hands[i] = hand{frames: f.hands[i].frames}
	}
	f.hands[0].calls = from.calls
	if f.first.words != nil {
		copy(f.first.words, from.words)
		f.free = append(f.free[:0], from.free...)
		f.offer(f.size)
	}
}
