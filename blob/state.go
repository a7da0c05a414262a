package blob

import "time"

// MaxStateDepth is how deep the states of a [Machine] may nest. An agent's
// body keeps a timer for each level, in a component of fixed size.
const MaxStateDepth = 4

// State is one element of a machine's flat array. States lie in depth-first
// pre-order, siblings sorted by name, and refer to each other by index.
type State struct {
	// Name is unique in the machine, at any depth.
	Name string
	// Parent is the enclosing state, or None.
	Parent int32
	// Initial is the direct child that is entered with this state, or None if
	// it has no children.
	Initial int32
	// Next is the state that follows when Duration has passed, or None.
	Next int32
	// To lists, in ascending order, the states for which a request may leave
	// this one. It applies only if Restricted.
	To         []int32
	Restricted bool
	// FromAny lets a request enter this state whatever the To lists say.
	FromAny bool
	// Final refuses every request that would leave this state.
	Final bool
	// Lock is how long after entry only a forced request may leave this state.
	Lock time.Duration
	// Duration is how long after entry the state ends, or 0 if it never does.
	Duration time.Duration
	// Enter, Update and Exit name the game's hooks, or are empty.
	Enter, Update, Exit string
}
