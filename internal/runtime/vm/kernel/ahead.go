package kernel

import "unsafe"

// Ahead is the distance from a list to memory that will be needed soon. The vector code
// prefetches as many bytes there as the list has, a little with each step. They thus arrive
// while it has other work, and none are dropped, as in a burst. Zero asks for nothing new.
type Ahead uintptr

// Upcoming is the memory that has yet to be prefetched.
type Upcoming struct {
	// The ranges from next up to end are left. They are numbers, since a prefetch may overshoot.
	ranges    [32]struct{ from, to uintptr }
	next, end int
}

// Reset forgets all memory.
func (u *Upcoming) Reset() { u.next, u.end = 0, 0 }

// Add puts some memory behind the rest, if there is room.
func (u *Upcoming) Add(start unsafe.Pointer, size uintptr) {
	if u.end < len(u.ranges) {
		u.ranges[u.end].from, u.ranges[u.end].to = uintptr(start), uintptr(start)+size
		u.end++
	}
}

// Take hands out the memory for one pass over a list.
func (u *Upcoming) Take(rows []Row) Ahead {
	if u.next == u.end {
		return 0
	}
	r := &u.ranges[u.next]
	distance := r.from - uintptr(unsafe.Pointer(unsafe.SliceData(rows)))
	r.from += uintptr(len(rows)) * unsafe.Sizeof(rows[0])
	if r.from >= r.to {
		u.next++
	}
	return Ahead(distance)
}
