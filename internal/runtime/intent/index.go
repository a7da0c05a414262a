package intent

import (
	"math/bits"
	"sync/atomic"

	"github.com/thicket/thicket/internal/runtime/value"
)

// idSet is a set of entities' IDs, to which workers can add side by side. Going
// through it costs by its members, and one bit for each 4,096 IDs.
type idSet struct {
	// groups has a bit for each word that may be other than 0.
	words, groups []uint64
}

func (s *idSet) reserve(ids int) {
	s.words = append(s.words, make([]uint64, max(ids/64+1-len(s.words), 0))...)
	s.groups = append(s.groups, make([]uint64, len(s.words)/64+1-len(s.groups))...)
}

func (s *idSet) add(id uint32) {
	set := func(word *uint64, bit uint32) {
		if atomic.LoadUint64(word)&(1<<bit) == 0 {
			atomic.OrUint64(word, 1<<bit)
		}
	}
	set(&s.words[id/64], id%64)
	set(&s.groups[id/4096], id/64%64)
}

func (s *idSet) remove(id uint32) {
	if s.words[id/64] &^= 1 << (id % 64); s.words[id/64] == 0 {
		s.groups[id/4096] &^= 1 << (id / 64 % 64)
	}
}

// each yields the members in ascending order. The loop's body may change the set.
func (s *idSet) each(yield func(id uint32) bool) {
	for group := 0; group < len(s.groups); group++ {
		for words := s.groups[group]; words != 0; words &= words - 1 {
			word := 64*group + bits.TrailingZeros64(words)
			for ids := s.words[word]; ids != 0; ids &= ids - 1 {
				if !yield(uint32(64*word + bits.TrailingZeros64(ids))) {
					return
				}
			}
		}
	}
}

func (in *Intent) enter(e value.Entity) {
	in.untaken.add(e.ID)
	in.waiting.add(e.ID)
}

// Started yields each run that no system has taken yet, and takes it. Agents come in the order of their IDs.
func (in *Intent) Started(yield func(value.Entity, Run) bool) {
	for id := range in.untaken.each {
		for e, more := in.set.owners[id], true; more; {
			var run Run
			var ok bool
			if run, more, ok = in.take(e); !more {
				in.untaken.remove(id)
			}
			if ok && !yield(e, run) {
				return
			}
		}
	}
}

// take takes an agent's first run that no system has taken, and says whether there are more.
func (in *Intent) take(e value.Entity) (first Run, more, ok bool) {
	h, isAgent := in.holder(e)
	if !isAgent {
		return first, false, false
	}
	_, more = Find(h.Tree, h.Record, func(run Run) bool {
		if run.Leaf.Intent != in.number || run.Taken() {
			return false
		} else if ok {
			return true
		}
		first, ok = run, true
		run.progress().rest |= takenBit
		return false
	})
	return first, more, ok
}

// Waiting yields every run that waits for a report, by the agents' IDs and then by ticket.
func (in *Intent) Waiting(yield func(value.Entity, Run) bool) {
	for id := range in.waiting.each {
		e := in.set.owners[id]
		run, more, ok := in.next(e, 0)
		if !ok {
			in.waiting.remove(id)
		}
		for ok {
			ticket := run.Ticket()
			if !yield(e, run) {
				return
			}
			if ok = more; more {
				run, more, ok = in.next(e, ticket+1)
			}
		}
	}
}

// next returns an agent's waiting run with the lowest ticket from some on, and whether there are more.
func (in *Intent) next(e value.Entity, from uint64) (lowest Run, more, ok bool) {
	h, isAgent := in.holder(e)
	if !isAgent {
		return lowest, false, false
	}
	Each(h.Tree, h.Record, func(run Run) {
		if run.Leaf.Intent == in.number && run.Ticket() >= from {
			if more = ok; !ok || run.Ticket() < lowest.Ticket() {
				lowest, ok = run, true
			}
		}
	})
	return lowest, more, ok
}

// CountWaiting returns the number of runs that wait for a report, of the agents that match.
func (s *Set) CountWaiting(match func(*value.State) bool) (runs int) {
	for _, in := range s.all {
		for id := range in.waiting.each {
			before := runs
			if h, ok := s.agents.Holder(s.owners[id]); ok && !match(h.State) {
				continue
			} else if ok {
				Each(h.Tree, h.Record, func(run Run) { runs += value.One(run.Leaf.Intent == in.number) })
			}
			if runs == before {
				in.waiting.remove(id)
			}
		}
	}
	return runs
}
