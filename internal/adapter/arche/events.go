package arche

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"

	"github.com/thicket/thicket/internal/adapter/layout"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// arche has no getter for its listener.
var worldListener = layout.Find[ecs.Listener](reflect.TypeFor[ecs.World](), "listener")

// relay is the one listener that a world can have. It serves all adapters of that
// world, and passes events on to the listener that the game has set.
type relay struct {
	hooks []*removalHook
	game  ecs.Listener
	// toGame drops the events that the game has not asked for.
	toGame listener.Dispatch
}

// removalHook lies apart from its adapter, so that the world does not keep that alive.
type removalHook struct{ fn func(value.Entity) }

// Subscriptions asks the game's listener each time, as arche does.
func (r *relay) Subscriptions() event.Subscription {
	if r.game == nil {
		return event.EntityRemoved
	}
	return event.EntityRemoved | r.game.Subscriptions()
}

func (*relay) Components() *ecs.Mask { return nil }

func (r *relay) Notify(w *ecs.World, e ecs.EntityEvent) {
	if e.Contains(event.EntityRemoved) {
		for _, hook := range r.hooks {
			hook.fn(Entity(e.Entity))
		}
	}
	if r.game != nil {
		r.toGame.Notify(w, e)
	}
}

// OnRemoval implements [world.World].
func (w *World) OnRemoval(fn func(value.Entity)) {
	if w.hook == nil {
		w.hook = new(removalHook)
	}
	w.hook.fn = fn
	w.Listen()
}

// Listen implements [world.World]. The game's SetListener displaces the relay.
func (w *World) Listen() {
	current := *worldListener.In(unsafe.Pointer(w.game))
	installed, _ := current.(*relay)
	if w.hook == nil || installed != nil && installed == w.relay {
		return
	}
	if installed == nil {
		installed = &relay{game: current}
		if current != nil {
			installed.toGame = listener.NewDispatch(current)
		}
		// The other adapters need not wait for their own next Listen.
		if w.relay != nil {
			installed.hooks = slices.Clone(w.relay.hooks)
		}
		w.game.SetListener(installed)
	}
	if w.relay = installed; !slices.Contains(installed.hooks, w.hook) {
		installed.hooks = append(installed.hooks, w.hook)
	}
}

// Putter returns a function that gives a live entity a component with its value, or
// sets the one that it has. A listener sees what World.Assign or World.Set shows it.
func Putter[T any](w world.World) func(e value.Entity, value *T) {
	game := w.(*World).game
	ids := []ecs.ID{ecs.ComponentID[T](game)}
	return func(e value.Entity, value *T) {
		if component := (*T)(game.Get(Native(e), ids[0])); component != nil {
			*component = *value
			return
		}
		game.AddFn(Native(e), func(e ecs.Entity) { *(*T)(game.GetUnchecked(e, ids[0])) = *value }, ids...)
	}
}

// Creator returns a function that creates an entity, and lets setUp fill in its
// components before a listener hears of it. The world is unlocked meanwhile.
func Creator[T any](w world.World, components []ecs.ID, setUp func(ecs.Entity, T)) func(payload T) {
	game, components := w.(*World).game, slices.Clone(components)
	return func(payload T) {
		game.NewEntityFn(func(e ecs.Entity) { setUp(e, payload) }, components...)
	}
}
