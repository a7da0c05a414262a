package blob

// Machine is a baked state machine.
type Machine struct {
	name    string
	states  []State
	initial int32
	sources []Source
	hash    Hash
}

// Name returns the machine's name, which is its identity.
func (m *Machine) Name() string { return m.name }

// Hash returns the hash of the machine's behavior.
func (m *Machine) Hash() Hash { return m.hash }

// Len returns the number of states.
func (m *Machine) Len() int { return len(m.states) }

// State returns the state at index i.
func (m *Machine) State(i int) State { return m.states[i] }

// Initial returns the index of the top-level state in which a body starts.
func (m *Machine) Initial() int { return int(m.initial) }

// Source returns the debug data of the state at index i.
func (m *Machine) Source(i int) Source { return m.sources[i] }
