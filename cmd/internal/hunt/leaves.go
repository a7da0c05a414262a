package hunt

import (
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
)

type pace struct{ Speed float64 }

type bite struct{ Damage float64 }

func (h *Hunt) registerLeaves() {
	leaves := h.Leaves
	position, senses, health, gait := bt.Read[Position](leaves), bt.Read[Senses](leaves), bt.Write[Health](leaves), bt.Write[Gait](leaves)
	positions := bt.Lookup[Position](leaves)
	running, biting := bt.With(pace{Speed: 10}), bt.With(bite{Damage: 1})
	wound := bt.NewEvent(leaves, func(_, deer ecs.Entity, damage float64) { h.healthOf(deer).HP -= damage })
	cubs := bt.NewSpawner(leaves, func(cub ecs.Entity, none struct{}) {
		h.Deaths++
		h.raise(cub, none)
	}, h.wolfComponents()...)

	leaves.Action("Die", func(a bt.Agent) bt.Status {
		*gait.Of(a) = Gait{Doing: Dying}
		if a.Elapsed() < time.Second {
			return bt.Running
		}
		a.Despawn(a.Entity())
		cubs.Spawn(a, struct{}{})
		return bt.Success
	}, bt.Timed())

	leaves.Action("Bite", func(a bt.Agent) bt.Status {
		const bitesASecond, kickChance, kick, mostHP = 4, 0.25, 45, 100
		*gait.Of(a) = Gait{Doing: Attacking}
		if a.Rand().Float64() >= bitesASecond*a.Delta().Seconds() {
			return bt.Running
		}
		damage, wolf := biting.Of(a).Damage, health.Of(a)
		wound.Send(a, senses.Of(a).Prey, damage)
		if wolf.HP = min(wolf.HP+damage, mostHP); a.Rand().Float64() < kickChance {
			wolf.HP -= kick
		}
		return bt.Running
	}, biting, bt.Timed())

	leaves.Action("Chase", func(a bt.Agent) bt.Status {
		prey, there := positions.Get(senses.Of(a).Prey)
		if !there {
			return bt.Failure
		}
		dx, dy := position.Of(a).towards(prey)
		scale := running.Of(a).Speed / max(math.Sqrt(dx*dx+dy*dy), 1)
		*gait.Of(a) = Gait{dx * scale, dy * scale, Chasing}
		return bt.Running
	}, running)

	leaves.Action("Wander", func(a bt.Agent) bt.Status {
		if a.Starting() {
			speed := running.Of(a).Speed
			dy, dx := math.Sincos(2 * math.Pi * a.Rand().Float64())
			*gait.Of(a) = Gait{dx * speed, dy * speed, Idle}
		}
		return bt.Running
	}, running)

	leaves.Action("Rest", func(a bt.Agent) bt.Status {
		*gait.Of(a) = Gait{Doing: Idle}
		return bt.Running
	})
}
