//go:build !ark

//nolint:revive // arche documents these names
package ecs

import (
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/generic"
	"github.com/mlange-42/arche/listener"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
)

// OnArk says which ECS this is.
const OnArk = false

type (
	World        = ecs.World
	Entity       = ecs.Entity
	EntityDump   = ecs.EntityDump
	ID           = ecs.ID
	ResID        = ecs.ResID
	Filter       = ecs.Filter
	CachedFilter = ecs.CachedFilter
	Query        = ecs.Query
	Listener     = ecs.Listener
	Map[T any]   = generic.Map[T]

	// Relation is the underlying type of a relation.
	Relation = struct{ ecs.Relation }
)

var (
	NewWorld          = ecs.NewWorld
	NewBuilder        = ecs.NewBuilder
	All               = ecs.All
	NewRelationFilter = ecs.NewRelationFilter

	// Native returns the ECS's name for an entity of the runtime.
	Native = adapter.Native
)

func Generation(e Entity) uint32 { return e.Generation() }

func ComponentID[T any](w *World) ID { return ecs.ComponentID[T](w) }

func ResourceID[T any](w *World) ResID { return ecs.ResourceID[T](w) }

func AddResource[T any](w *World, resource *T) ResID { return ecs.AddResource(w, resource) }

func GetResource[T any](w *World) *T { return ecs.GetResource[T](w) }

func NewMap[T any](w *World) Map[T] { return generic.NewMap[T](w) }

func NewMap1[A any](w *World) generic.Map1[A] { return generic.NewMap1[A](w) }

func NewMap2[A, B any](w *World) generic.Map2[A, B] { return generic.NewMap2[A, B](w) }

// OnRemoval returns a listener that calls fn before an entity is removed.
func OnRemoval(fn func(Entity)) Listener {
	return new(listener.NewCallback(func(_ *World, e ecs.EntityEvent) { fn(e.Entity) }, event.EntityRemoved))
}

// Dispatch returns a listener that passes events on to another.
func Dispatch(to Listener) Listener { return new(listener.NewDispatch(to)) }
