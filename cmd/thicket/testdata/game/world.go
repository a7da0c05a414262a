package main

import "github.com/mlange-42/arche/ecs"

func newWorld() *ecs.World { return new(ecs.NewWorld()) }

func add[T any](w *ecs.World, e ecs.Entity, value T) {
	w.Add(e, ecs.ComponentID[T](w))
	*get[T](w, e) = value
}

func get[T any](w *ecs.World, e ecs.Entity) *T { return (*T)(w.Get(e, ecs.ComponentID[T](w))) }
