package proof

import (
	"reflect"
	"time"

	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

// Kit is the part of a Body that has lists and named values.
type Kit struct {
	Weapon Weapon
	Mood   bt.Symbol
	Rest   time.Duration
	Route  []bt.Vec2
	Haunts [2]ecs.Entity
	Pack   [3]struct {
		Count int16
		Owner ecs.Entity
	}
}

// roads holds every Route. Arche moves components behind the garbage collector's
// back, so a slice that only a component refers to can be freed.
var roads = []bt.Vec2{{X: 1, Y: 2}, {}, {X: 2, Y: -2}, {Y: 1}, {X: 1, Y: -1}, {X: 2}}

// Weapon is an enum.
type Weapon int8

var weapons = map[string]Weapon{"fists": -1, "bow": 1, "axe": 2}

// Purse is the component that leaves change, also in other agents.
type Purse struct{ Coins int32 }

func (p *Purse) steal(from *Purse) {
	from.Coins = (from.Coins + 6) % 7
	p.Coins = (p.Coins + from.Coins) % 7
}

// Sky is a resource that comes and goes.
type Sky struct {
	Night   bool
	Winds   []float32
	Perches []ecs.Entity
}

// declare tells the system what expressions need.
func (g *game) declare(leaves *bt.Leaves) {
	ecs.ComponentID[squad](g.world)
	bt.Read[Body](leaves)
	bt.Resource[Sky](leaves)
	bt.KeptAlive[Body](leaves)
	bt.Alias[squad](leaves, "Squad")
	bt.Alias[tagA](leaves, "Tagged")
	bt.EnumValues(leaves, weapons)
}

func (g *game) newKit() Kit {
	r := g.random
	kit := Kit{Weapon: Weapon(r.IntN(4) - 1), Mood: bt.Intern([]string{"calm", "wild"}[r.IntN(2)]), Rest: time.Duration(r.IntN(8)-1) * 50 * time.Millisecond}
	kit.Haunts = [...]ecs.Entity{g.someone(), g.someone()}
	kit.Route = roads[r.IntN(4):][:r.IntN(4)]
	for i := range kit.Pack[:r.IntN(4)] {
		kit.Pack[i].Count, kit.Pack[i].Owner = int16(r.IntN(5)-1), g.someone()
	}
	return kit
}

// newLeader returns the target of a squad. Some have no Body.
func (g *game) newLeader() ecs.Entity {
	if g.random.IntN(3) == 0 {
		return g.world.NewEntity()
	}
	e := g.world.NewEntity(g.body)
	(*Body)(g.world.Get(e, g.body)).Level = g.random.Int32N(4)
	return e
}

func (g *game) changeSky() {
	id, resources := ecs.ResourceID[Sky](g.world), g.world.Resources()
	if g.random.IntN(3) > 0 {
		return
	}
	if resources.Has(id) {
		resources.Remove(id)
	}
	if g.random.IntN(4) > 0 {
		resources.Add(id, &Sky{
			Night: g.random.IntN(2) == 0, Winds: []float32{0.1, 2, -1}[:g.random.IntN(4)],
			Perches: []ecs.Entity{g.someone(), {}, g.someone(), g.someone(), g.someone()}[:g.random.IntN(6)],
		})
	}
}

// view shows the game's world to the interpreter.
func (t *twin) view() reference.World {
	ids := map[string]ecs.ID{"Body": t.body, "Tagged": t.tags[0], "Hat": t.tags[1], "Purse": t.purse, "Squad": ecs.ComponentID[squad](t.world)}
	types := map[string]reflect.Type{
		"Hat": reflect.TypeFor[Hat](), "Purse": reflect.TypeFor[Purse](),
		"Body": reflect.TypeFor[Body](), "Tagged": reflect.TypeFor[tagA](), "Squad": reflect.TypeFor[squad](),
	}
	numbers := map[string]int64{}
	for name, weapon := range weapons {
		numbers[name] = int64(weapon)
	}
	return reference.World{
		Components: types, Resources: map[string]reflect.Type{"Sky": reflect.TypeFor[Sky]()},
		Enums:      map[reflect.Type]map[string]int64{reflect.TypeFor[Weapon](): numbers},
		EntityType: reflect.TypeFor[ecs.Entity](), SymbolType: reflect.TypeFor[bt.Symbol](),
		Entity: func(e any) reference.Entity { return entityFor(e.(ecs.Entity)) },
		Alive: func(e reference.Entity) bool {
			_, alive := t.find(e)
			return alive
		},
		Component: func(e reference.Entity, name string) any {
			entity, _ := t.find(e)
			if !t.world.Has(entity, ids[name]) {
				return nil
			}
			if name == "Purse" {
				return &t.doubles[e].purse
			}
			return reflect.NewAt(types[name], t.world.Get(entity, ids[name])).Interface()
		},
		Target: func(e reference.Entity, name string) reference.Entity {
			entity, _ := t.find(e)
			return entityFor(t.world.Relations().Get(entity, ids[name]))
		},
		Resource: func(string) any { return t.world.Resources().Get(ecs.ResourceID[Sky](t.world)) },
	}
}
