package intent

import "github.com/thicket/thicket/internal/runtime/value"

// Brain is the component that shows an agent's intents.
type Brain struct {
	owner value.Entity
	// shown has the bit of each intent that waits for a report. Beyond 64 intents the bits are shared.
	shown uint64
	set   uint32
}

// Idle reports whether no intent waits for a report.
func (b *Brain) Idle() bool { return b.shown == 0 }

// Owner returns the entity whose intents it shows. Any other must be given a new one.
func (b *Brain) Owner() value.Entity { return b.owner }

func (in *Intent) bit() uint64 { return 1 << (uint(in.number-1) % 64) }

// BrainOf returns the Brain that shows an agent's intents.
func (s *Set) BrainOf(h Holder) Brain {
	brain := Brain{owner: h.State.Owner, set: s.id}
	Each(h.Tree, h.Record, func(run Run) { brain.shown |= s.Of(run.Leaf).bit() })
	return brain
}

func (s *Set) showInBrain(h Holder) {
	if brain := (*Brain)(s.registry.Columns.Brain.Of(h.State.Owner)); brain != nil {
		*brain = s.BrainOf(h)
	}
}

// Show enters an agent in the indexes, between frames. It must follow each new record of a tree that can have intents.
func (s *Set) Show(h Holder) {
	owner := h.State.Owner
	if size := int(owner.ID) + 1; size > len(s.owners) {
		s.owners = append(s.owners, make([]value.Entity, size-len(s.owners))...)
		for _, in := range s.all {
			in.untaken.reserve(size)
			in.waiting.reserve(size)
		}
	}
	s.owners[owner.ID] = owner
	s.showInBrain(h)
	Each(h.Tree, h.Record, func(run Run) { s.Of(run.Leaf).enter(owner) })
}
