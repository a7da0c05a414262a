package main

import (
	_ "embed"
	"errors"
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

//go:generate go tool thicket bake wolf.bt.yaml body.bt.yaml -o ai.btb
//go:embed ai.btb
var baked []byte

// Position is where an animal stands, in metres.
type Position struct{ X, Y float64 }

// Health is what an animal has left.
type Health struct{ HP int }

const (
	frame               = 100 * time.Millisecond
	runSpeed, walkSpeed = 8, 4
	maulHP, biteHP      = 12, 3
)

// hunt is the game: a world, and the two systems that move its wolves.
type hunt struct {
	world     ecs.World
	positions generic.Map[Position]
	healths   generic.Map[Health]
	bodies    generic.Map[bt.Body]

	ai      *systems.BehaviorTree
	motor   *systems.Bodies
	tree    *systems.Tree
	machine *systems.Machine
	prey    bt.Var[ecs.Entity]
	home    bt.Var[bt.Vec2]
}

func newHunt() (*hunt, error) {
	h := &hunt{world: ecs.NewWorld()}
	h.positions = generic.NewMap[Position](&h.world)
	h.healths = generic.NewMap[Health](&h.world)
	h.bodies = generic.NewMap[bt.Body](&h.world)

	leaves := bt.NewLeaves(&h.world)
	h.prey, h.home = bt.NewVar[ecs.Entity](leaves, "prey"), bt.NewVar[bt.Vec2](leaves, "home")
	h.addHooks(leaves)

	store, err := blob.Decode(baked)
	if err != nil {
		return nil, err
	}
	h.ai = systems.NewBehaviorTree(leaves)
	h.motor = systems.NewBodies(h.ai)
	if h.machine, err = h.motor.Add(store.Machine("body")); err != nil {
		return nil, err
	}
	h.tree, err = h.ai.Add(store.Named("wolf"))
	return h, err
}

// addHooks registers what the body's states do. The tree needs no Go code.
func (h *hunt) addHooks(leaves *bt.Leaves) {
	position, positionOf := bt.Write[Position](leaves), bt.Lookup[Position](leaves)
	leaves.Hook("RunAtPrey", func(a bt.Agent) {
		if prey, ok := positionOf.Get(h.prey.Get(a)); ok {
			position.Of(a).approach(prey, runSpeed*a.Delta().Seconds(), 1)
		}
	})
	leaves.Hook("WalkHome", func(a bt.Agent) {
		position.Of(a).approach(Position(h.home.Get(a)), walkSpeed*a.Delta().Seconds(), 0)
	})

	// A wolf may write only its own components, so it sends the damage as an event.
	wound := bt.NewEvent(leaves, func(_, prey ecs.Entity, damage int) {
		health := h.healths.Get(prey)
		if health.HP -= damage; health.HP <= 0 {
			h.world.RemoveEntity(prey)
		}
	})
	leaves.Hook("Maul", func(a bt.Agent) { wound.Send(a, h.prey.Get(a), maulHP) })
	leaves.Hook("Bite", func(a bt.Agent) { wound.Send(a, h.prey.Get(a), biteHP) })
}

// approach moves p by at most step, until it is gap away from goal.
func (p *Position) approach(goal Position, step, gap float64) {
	dx, dy := goal.X-p.X, goal.Y-p.Y
	if distance := math.Hypot(dx, dy); distance > gap {
		share := min(step, distance-gap) / distance
		p.X, p.Y = p.X+dx*share, p.Y+dy*share
	}
}

func (h *hunt) spawnElk(at Position, hp int) ecs.Entity {
	elk := generic.NewMap2[Position, Health](&h.world)
	return elk.NewWith(&at, &Health{HP: hp})
}

func (h *hunt) spawnWolf(home Position, prey ecs.Entity) (ecs.Entity, error) {
	wolves := generic.NewMap4[Position, Health, bt.BehaviorTreeState, bt.Body](&h.world)
	wolf := wolves.NewWith(&home, &Health{HP: 10}, new(h.tree.State()), new(h.machine.Body()))
	return wolf, errors.Join(h.home.Store(wolf, bt.Vec2(home)), h.prey.Store(wolf, prey))
}

// update runs one frame: the brains decide, then the bodies act.
func (h *hunt) update() error {
	return errors.Join(h.ai.Update(frame), h.motor.Update(frame))
}
