package main

import (
	_ "embed"
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake/load"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

//go:embed sentry.bt.yaml
var source []byte

const frame = 100 * time.Millisecond

// Position is where someone stands, in metres from the sentry's post.
type Position struct{ X, Y float64 }

func (p Position) distance(q Position) float64 { return math.Hypot(q.X-p.X, q.Y-p.Y) }

// Health is what the player has left.
type Health struct{ HP int }

// yard is the game: one sentry, and a player who starts out of sight.
type yard struct {
	world          ecs.World
	positions      generic.Map[Position]
	healths        generic.Map[Health]
	ai             *systems.BehaviorTree
	movement       *movement
	sentry, player ecs.Entity
}

func newYard(seed uint64) (*yard, error) {
	y := &yard{world: ecs.NewWorld()}
	y.positions, y.healths = generic.NewMap[Position](&y.world), generic.NewMap[Health](&y.world)
	leaves := bt.NewLeaves(&y.world)
	y.addLeaves(leaves)
	y.movement = newMovement(&y.world, leaves)
	y.ai = systems.NewBehaviorTree(leaves, systems.Seed(seed))

	store, err := load.Bytes("sentry.bt.yaml", source)
	if err != nil {
		return nil, err
	}
	tree, err := y.ai.Add(store.Named("sentry"))
	if err != nil {
		return nil, err
	}
	players := generic.NewMap2[Position, Health](&y.world)
	sentries := generic.NewMap3[Position, bt.BehaviorTreeState, bt.Brain](&y.world)
	y.player = players.NewWith(&Position{X: 30}, &Health{HP: 30})
	y.sentry = sentries.NewWith(&Position{}, new(tree.State()), &bt.Brain{})
	return y, nil
}

func (y *yard) addLeaves(leaves *bt.Leaves) {
	position, positionOf := bt.Read[Position](leaves), bt.Lookup[Position](leaves)

	type sight struct {
		Range float64
		Who   bt.Var[ecs.Entity] `bt:",out"`
		Where bt.Var[bt.Vec2]    `bt:",out"`
	}
	look := bt.With(sight{})
	leaves.Condition("SeesPlayer", func(a bt.Agent) bool {
		params := look.Of(a)
		player, alive := positionOf.Get(y.player)
		if !alive || position.Of(a).distance(player) > params.Range {
			return false
		}
		params.Who.Set(a, y.player)
		params.Where.Set(a, bt.Vec2(player))
		return true
	}, look)

	type area struct {
		Radius float64
		Spot   bt.Var[bt.Vec2] `bt:",out"`
	}
	pick := bt.With(area{})
	leaves.Action("PickSpot", func(a bt.Agent) bt.Status {
		sin, cos := math.Sincos(2 * math.Pi * a.Rand().Float64())
		r := pick.Of(a).Radius * a.Rand().Float64()
		pick.Of(a).Spot.Set(a, bt.Vec2{X: r * cos, Y: r * sin})
		return bt.Success
	}, pick)

	type blow struct {
		Target ecs.Entity
		Damage int
	}
	attack := bt.With(blow{Damage: 1})
	hit := bt.NewEvent(leaves, func(_, target ecs.Entity, damage int) {
		health := y.healths.Get(target)
		if health.HP -= damage; health.HP <= 0 {
			y.world.RemoveEntity(target)
		}
	})
	leaves.Action("Attack", func(a bt.Agent) bt.Status {
		hit.Send(a, attack.Of(a).Target, attack.Of(a).Damage)
		return bt.Success
	}, attack)
}

// update runs one frame: the tree decides, then the movement system acts.
func (y *yard) update() error {
	err := y.ai.Update(frame)
	y.movement.update(frame)
	return err
}
