package hunt

import (
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
)

//go:generate go run -tags bootstrap ../../thicket generate wolf.bt.yaml

// pack has the leaves that reach other entities, and their handles.
type pack struct {
	positions bt.Finder[Position]
	wound     bt.Event[float64]
	cubs      bt.Spawner[struct{}]
}

func newPack(h *Hunt) *pack {
	return &pack{
		positions: bt.Lookup[Position](h.Leaves),
		wound:     bt.NewEvent(h.Leaves, func(_, deer ecs.Entity, damage float64) { h.healthOf(deer).HP -= damage }),
		cubs: bt.NewSpawner(h.Leaves, func(cub ecs.Entity, none struct{}) {
			h.Deaths++
			h.raise(cub, none)
		}, h.wolfComponents()...),
	}
}

//thicket:leaf
func (p *pack) Die(a bt.Agent, gait *Gait) bt.Status {
	*gait = Gait{Doing: Dying}
	if a.Elapsed() < time.Second {
		return bt.Running
	}
	a.Despawn(a.Entity())
	p.cubs.Spawn(a, struct{}{})
	return bt.Success
}

//thicket:leaf damage=1
func (p *pack) Bite(a bt.Agent, gait *Gait, wolf *Health, senses *Senses, damage float64) bt.Status {
	const bitesASecond, kickChance, kick, mostHP = 4, 0.25, 45, 100
	*gait = Gait{Doing: Attacking}
	if a.Rand().Float64() >= bitesASecond*a.Delta().Seconds() {
		return bt.Running
	}
	p.wound.Send(a, senses.Prey, damage)
	if wolf.HP = min(wolf.HP+damage, mostHP); a.Rand().Float64() < kickChance {
		wolf.HP -= kick
	}
	return bt.Running
}

//thicket:leaf speed=10
func (p *pack) Chase(gait *Gait, at *Position, senses *Senses, speed float64) bt.Status {
	prey, there := p.positions.Get(senses.Prey)
	if !there {
		return bt.Failure
	}
	dx, dy := at.towards(prey)
	scale := speed / max(math.Sqrt(dx*dx+dy*dy), 1)
	*gait = Gait{dx * scale, dy * scale, Chasing}
	return bt.Running
}

// Wander keeps to a random heading.
//
//thicket:leaf speed=10
func Wander(a bt.Agent, gait *Gait, speed float64) bt.Status {
	if a.Starting() {
		dy, dx := math.Sincos(2 * math.Pi * a.Rand().Float64())
		*gait = Gait{dx * speed, dy * speed, Idle}
	}
	return bt.Running
}

// Rest stands still.
//
//thicket:leaf
func Rest(gait *Gait) bt.Status {
	*gait = Gait{Doing: Idle}
	return bt.Running
}
