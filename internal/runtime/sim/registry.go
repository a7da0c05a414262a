package sim

import (
	"errors"
	"unsafe"
	"weak"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Registry holds a game's declarations for one world, and the systems that use them.
type Registry struct {
	*bind.Registry
	systems []*System
	shelved []weak.Pointer[System]
	intents map[string]*Intent
	// channels counts the kinds of commands.
	channels int
	// late holds the agents and bodies that saves have made since the last frame.
	late []vm.Entity
	// culprit names the code that has left a query open.
	culprit string
}

// NewRegistry returns an empty registry. The type arguments are the game's names
// for [StateComponent], [Brain], [body.Body] and a symbol.
func NewRegistry[S, Br, Bo, Symbol any](w world.World) *Registry {
	r := &Registry{intents: map[string]*Intent{}}
	r.Registry = bind.NewRegistry[S, Br, Bo, Symbol](w, variableAccess{r})
	return r
}

// ErrBusy is the error of a call that has to wait until the leaves are done.
var ErrBusy = errors.New("thicket: called from a leaf or hook, which must use its Agent or a command instead")

// system returns the system that a state belongs to, or nil.
func (r *Registry) system(tag uint16) *System {
	for s := range r.eachSystem {
		if s.answersTo(tag) {
			return s
		}
	}
	return nil
}

func (r *Registry) stateOf(e vm.Entity) *vm.State {
	r.noticeReset()
	return (*vm.State)(r.Columns.State.Of(e))
}

func (r *Registry) bodyOf(e vm.Entity) *body.Body {
	r.noticeReset()
	return (*body.Body)(r.Columns.Body.Of(e))
}

// variableAccess implements [bind.Systems].
type variableAccess struct{ registry *Registry }

func (va variableAccess) EachProgram(fn func(*vm.Program)) {
	for s := range va.registry.eachSystem {
		for v := range s.eachVersion {
			fn(v.Program)
		}
	}
}

func (va variableAccess) SharedAdded() {
	for s := range va.registry.eachSystem {
		for _, w := range s.workers {
			w.Writes = append(w.Writes, vm.Write{})
		}
	}
}

func (va variableAccess) Record(e vm.Entity) (*vm.Program, unsafe.Pointer, error) {
	a, err := va.registry.agent(e)
	if err != nil {
		return nil, nil, err
	}
	return a.Program, a.record(), nil
}

func (va variableAccess) Wake(e vm.Entity) {
	if a, adopted := va.registry.peek(e); adopted {
		a.wake()
	}
}
