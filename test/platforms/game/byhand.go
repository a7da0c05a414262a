package main

import bt "github.com/thicket/thicket/ark/ecs"

// registerByHand gives the tree other leaves than it was compiled for. So it is
// interpreted, and yet has the same hash and the same saves.
func registerByHand(leaves *bt.Leaves) {
	flight := bt.Write[Flight](leaves)
	note := bt.With(struct {
		Value  float64
		Narrow float32
	}{})
	leaves.Action("Note", func(a bt.Agent) bt.Status {
		Note(flight.Of(a), note.Of(a).Value, note.Of(a).Narrow)
		return bt.Success
	}, note)
	fly := bt.With(struct {
		To    bt.Vec2
		Speed float64
	}{Speed: 2.1})
	leaves.Action("Fly", func(a bt.Agent) bt.Status { return Fly(a, flight.Of(a), fly.Of(a).To, fly.Of(a).Speed) }, fly, bt.Timed())
	pick := bt.With(struct{ Goal bt.Var[bt.Vec2] }{})
	leaves.Action("PickGoal", func(a bt.Agent) bt.Status {
		PickGoal(a, flight.Of(a), pick.Of(a).Goal)
		return bt.Success
	}, pick, bt.Timed())
	fast := bt.With(struct{ Above float32 }{})
	leaves.Condition("IsFast", func(a bt.Agent) bool { return IsFast(flight.Of(a), fast.Of(a).Above) }, fast)
	leaves.Scorer("Hunger", func(a bt.Agent) float64 { return Hunger(flight.Of(a)) })
	leaves.Hook("Sink", func(a bt.Agent) { Sink(a, flight.Of(a)) })
	brood, memory := bt.With(struct{ Infinite float64 }{}), bt.Scratch[nest]()
	leaves.Action("Brood", func(a bt.Agent) bt.Status {
		return Brood(a, flight.Of(a), memory.Of(a), brood.Of(a).Infinite)
	}, brood, memory, bt.Timed())
}
