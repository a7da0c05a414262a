package body

// Glimpses holds the states that an agent with a rate has had no chance to see.
type Glimpses struct {
	// Entered has those since its last tick, and Ended those that have run out since a request.
	Entered, Ended StateSet
}

// StateSet is a set of the first states of a machine, by their id.
type StateSet [2]uint64

func (s *StateSet) add(id uint16) {
	if word := int(id-1) / 64; word < len(s) {
		s[word] |= 1 << ((id - 1) % 64)
	}
}

func (s *StateSet) has(id uint16) bool {
	word := int(id-1) / 64
	return word < len(s) && s[word]&(1<<((id-1)%64)) != 0
}

// Seen follows a frame in which the body's agent has ticked.
func (b *Body) Seen() { b.glimpses.Entered = StateSet{} }

func (a Actor) rated() bool { return a.agent.State().Period != 0 }

// shows reports whether a state is active, or has come and gone between two ticks of an agent with a rate.
func (a Actor) shows(st *bodyState) bool {
	return st.contains(a.current()) || a.rated() && a.body.glimpses.Entered.has(st.id)
}
