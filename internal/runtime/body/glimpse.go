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

// Unseen reports whether the body has entered a state since its agent's last tick, if that has a rate.
func (b *Body) Unseen() bool { return b.glimpses.Entered != StateSet{} }

// Seen follows a tick of the body's agent.
func (b *Body) Seen() { b.glimpses.Entered = StateSet{} }

// glimpse notes a state for an agent with a rate.
func (a Actor) glimpse(in *StateSet, st *bodyState) {
	if a.agent.State().Period != 0 {
		in.add(st.id)
	}
}

// shows reports whether a state is active, or has come and gone between two ticks of an agent with a rate.
func (a Actor) shows(st *bodyState) bool {
	return st.contains(a.current()) || a.body.glimpses.Entered.has(st.id)
}

// translate returns the glimpses of a body of one machine as those of the same names in another.
func (g Glimpses) translate(from, to *Machine) (moved Glimpses) {
	for _, st := range from.states {
		heir := to.byName[st.symbol]
		if heir != nil && g.Entered.has(st.id) {
			moved.Entered.add(heir.id)
		}
		if heir != nil && g.Ended.has(st.id) {
			moved.Ended.add(heir.id)
		}
	}
	return moved
}
