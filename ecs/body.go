package ecs

import (
	"time"

	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Body is the component that holds an entity's place in a state machine. Get
// one from the Body method of a system's machine; the zero value has no machine.
// A copy on another entity starts in the initial state.
type Body body.Body

// State returns the innermost active state, or zero before the body's first update.
func (b *Body) State() Symbol {
	state, _ := (*body.Body)(b).Innermost()
	return Symbol(state)
}

// Elapsed returns the time spent in the innermost active state.
func (b *Body) Elapsed() time.Duration {
	_, elapsed := (*body.Body)(b).Innermost()
	return elapsed
}

// In reports whether a state is active, at any depth.
func (b *Body) In(state Symbol) bool { return (*body.Body)(b).In(value.Symbol(state)) }
