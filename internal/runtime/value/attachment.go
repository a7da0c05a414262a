package value

import (
	"math/bits"
	"sync"

	"github.com/thicket/thicket/blob"
)

// Attachment is something that an agent holds beyond what its tree's record has
// room for. So a record's layout need not know of any other tree.
type Attachment struct {
	next uint32
	// Key is the name of a signal or of a keyed cell, or the ID of a former tree.
	Key  uint32
	Kind AttachmentKind
	// Type is that of a signal's Value, or auto if it came without one.
	Type blob.Type
	// Word is what Kind says.
	Word  int64
	Value Storage
}

// AttachmentKind says what an [Attachment] is. Saves store its number.
type AttachmentKind uint8

// The kinds, each with the meaning of its Word.
const (
	// Signal has the time at which it was sent.
	Signal AttachmentKind = iota
	// Cooldown has the time of its stamp.
	Cooldown
	// Limit has its count.
	Limit
	// TimeScale has the bits of a float.
	TimeScale
	// FormerTree has the slot of the record that the agent left there.
	FormerTree
)

// Attachments holds those of all a system's agents, as one list for each. A list is
// named by the number of its first element, and 0 is the empty one.
//
// Workers change their own agents' lists side by side. So an element never moves:
// more room comes as further chunks, each twice as large as the one before.
type Attachments struct {
	chunks [32 - firstChunkBits][]Attachment
	mutex  sync.Mutex
	// free is the list of those that nobody has, and last the highest number so far.
	free, last uint32
}

const firstChunkBits = 6

func chunkOf(number uint32) (chunk int, index uint32) {
	shifted := number + 1<<firstChunkBits
	top := bits.Len32(shifted) - 1
	return top - firstChunkBits, shifted - 1<<top
}

func (as *Attachments) at(number uint32) *Attachment {
	chunk, index := chunkOf(number)
	return &as.chunks[chunk][index]
}

// Find returns a list's element of that kind and key, or nil.
func (as *Attachments) Find(list uint32, kind AttachmentKind, key uint32) *Attachment {
	for list != 0 {
		a := as.at(list)
		if a.Key == key && a.Kind == kind {
			return a
		}
		list = a.next
	}
	return nil
}

// Put adds an element at the end of a list, or replaces that of the same kind and key.
func (as *Attachments) Put(list *uint32, a Attachment) *Attachment {
	for *list != 0 && (as.at(*list).Key != a.Key || as.at(*list).Kind != a.Kind) {
		list = &as.at(*list).next
	}
	if *list == 0 {
		*list = as.take()
	}
	element := as.at(*list)
	a.next = element.next
	*element = a
	return element
}

func (as *Attachments) take() uint32 {
	as.mutex.Lock()
	defer as.mutex.Unlock()
	number := as.free
	if number != 0 {
		as.free = as.at(number).next
	} else {
		as.last++
		number = as.last
		if chunk, _ := chunkOf(number); as.chunks[chunk] == nil {
			as.chunks[chunk] = make([]Attachment, 1<<firstChunkBits<<chunk)
		}
	}
	as.at(number).next = 0
	return number
}

// Filter calls keep with each element of a list in turn, and removes those for which it gives false.
func (as *Attachments) Filter(list *uint32, keep func(*Attachment) bool) {
	for *list != 0 {
		number, a := *list, as.at(*list)
		if keep(a) {
			list = &a.next
			continue
		}
		*list = a.next
		as.mutex.Lock()
		a.next, as.free = as.free, number
		as.mutex.Unlock()
	}
}

// Remove takes an element out of its list.
func (as *Attachments) Remove(list *uint32, element *Attachment) {
	as.Filter(list, func(a *Attachment) bool { return a != element })
}

// Each calls fn with the elements of a list, in the order in which they were added.
func (as *Attachments) Each(list uint32, fn func(*Attachment)) {
	for ; list != 0; list = as.at(list).next {
		fn(as.at(list))
	}
}

// Empty forgets all lists, and keeps their room.
func (as *Attachments) Empty() { as.free, as.last = 0, 0 }

// CopyFrom makes as a copy of other, in the space that it has.
func (as *Attachments) CopyFrom(other *Attachments) {
	as.free, as.last = other.free, other.last
	last, index := chunkOf(other.last)
	for chunk, elements := range other.chunks[:last+1] {
		if as.chunks[chunk] == nil && elements != nil {
			as.chunks[chunk] = make([]Attachment, len(elements))
		}
		if chunk == last && elements != nil {
			elements = elements[:index+1]
		}
		copy(as.chunks[chunk], elements)
	}
}
