//go:build ark

//nolint:revive // arche documents these names
package ecs

import "github.com/mlange-42/ark/ecs"

type Map[T any] struct {
	*ecs.Map[T]
	id ID
}

func NewMap[T any](w *World) Map[T] { return Map[T]{ecs.NewMap[T](w.World), ComponentID[T](w)} }

func (m Map[T]) ID() ID { return m.id }

type Map1[A any] struct{ *ecs.Map1[A] }

func NewMap1[A any](w *World) Map1[A] { return Map1[A]{ecs.NewMap1[A](w.World)} }

func (m Map1[A]) NewWith(a *A) Entity { return m.NewEntity(a) }

type Map2[A, B any] struct{ *ecs.Map2[A, B] }

func NewMap2[A, B any](w *World) Map2[A, B] { return Map2[A, B]{ecs.NewMap2[A, B](w.World)} }

func (m Map2[A, B]) NewWith(a *A, b *B) Entity { return m.NewEntity(a, b) }
