package bake

import (
	"time"

	"github.com/thicket/thicket/blob"
)

// Machine is a state machine as its author wrote it.
type Machine struct {
	Name string
	// Initial is one of States, by default the first.
	Initial string
	// Any names the states that can be requested from any state.
	Any      []string
	States   []State
	Position blob.Position
}

// State is one state of a [Machine].
type State struct {
	// Name is unique in the machine, at any depth.
	Name string
	// Enter, Update and Exit name hooks of the game.
	Enter, Update, Exit string
	// To names the states for which a request may leave this one. Nil allows
	// all of them, and an empty slice none.
	To []string
	// Lock is how long after entry only a forced request may leave the state.
	Lock time.Duration
	// Duration is how long after entry the state ends. With 0 it never does.
	Duration time.Duration
	// Next is the state that follows when Duration has passed.
	Next string
	// Final refuses every request that would leave the state.
	Final bool
	// Initial is one of States, by default the first.
	Initial string
	// States are nested in this one.
	States   []State
	Position blob.Position
}
