package blob

// Hash identifies the behavior of a tree or a machine.
type Hash [32]byte

// Tree is a baked behavior tree.
type Tree struct {
	name    string
	nodes   []Node
	data    []Data
	vars    []Variable
	sources []Source
	hash    Hash
}

// Name returns the tree's name, which is its identity.
func (t *Tree) Name() string { return t.name }

// Hash returns the hash of the tree's behavior.
func (t *Tree) Hash() Hash { return t.hash }

// Len returns the number of nodes.
func (t *Tree) Len() int { return len(t.nodes) }

// Node returns the node at index i.
func (t *Tree) Node(i int) Node { return t.nodes[i] }

// Data returns the settings with the given ID; for None, the zero Data.
func (t *Tree) Data(id int32) Data {
	if id == None {
		return Data{}
	}
	return t.data[id]
}

// Variables returns the tree's variables, sorted by name.
func (t *Tree) Variables() []Variable { return t.vars }

// Source returns the debug data of the node at index i.
func (t *Tree) Source(i int) Source { return t.sources[i] }
