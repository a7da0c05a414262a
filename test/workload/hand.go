package workload

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// variant is what hand-written code has in place of a tree: what to add to each k.
type variant struct{ Offset uint32 }

func byHand(w *World) Engine {
	size, update := unsafe.Sizeof(Out{}.Last), w.wolfByHand
	var engine Engine
	if w.plan.depth > 1 {
		update = w.deepByHand
	} else if len(w.plan.sources) > 1 {
		id := ecs.ComponentID[variant](&w.World)
		size, update = size+unsafe.Sizeof(variant{}), func() { w.mixedByHand(id) }
		engine.Components = []ecs.ID{id}
		engine.Start = func(e ecs.Entity, tree int) { (*variant)(w.Get(e, id)).Offset = uint32(4 * tree) }
	}
	engine.Update = func() error { update(); return nil }
	engine.BytesPerAgent = func(int) int { return int(size) }
	return engine
}

func (w *World) wolfByHand() {
	query := w.Query(w.All)
	for query.Next() {
		senses, out := (*Senses)(query.Get(w.Senses)), (*Out)(query.Get(w.Out))
		out.Switch(wolfAction(&senses.V))
	}
}

func (w *World) mixedByHand(id ecs.ID) {
	query := w.Query(w.All)
	for query.Next() {
		senses, out := (*Senses)(query.Get(w.Senses)), (*Out)(query.Get(w.Out))
		out.Switch(wolfAction(&senses.V) + (*variant)(query.Get(id)).Offset)
	}
}

func wolfAction(v *[9]float32) uint32 {
	switch {
	case v[0] < 64:
		return 1
	case v[1] < 85:
		return 2
	case v[2] < 128:
		return 3
	}
	return 4
}
