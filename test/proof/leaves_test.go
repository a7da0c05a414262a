package proof

import (
	"errors"
	"slices"
	"sync"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

// params are those of every leaf.
type params struct {
	ID     int
	From   int
	To     bt.Var[int]
	Permit string
	Target ecs.Entity
}

var errTripped = errors.New("a clumsy leaf tripped")

// register gives the game the leaves that random trees use.
func (g *game) register(leaves *bt.Leaves) {
	roles, with, count := bt.Read[role](leaves), bt.With(params{}), bt.Scratch[int64]()
	bt.Read[Body](leaves)
	cast := func(a bt.Agent) (*actor, int) { return &g.agents[roles.Of(a).Index].actor, with.Of(a).ID }
	ends := bt.OnEnd(func(a bt.Agent, why bt.Outcome) {
		actor, id := cast(a)
		actor.end(id, why.String())
	})
	test := func(a bt.Agent) bool {
		actor, id := cast(a)
		return actor.test(id)
	}
	show := func(a bt.Agent, values ...int64) bt.Status {
		actor, id := cast(a)
		return bt.Status(actor.show(id, a.Starting(), values...))
	}

	stumble := func(actor *actor, id int) {
		if actor.trips(id) {
			g.tripped.Store(true)
			panic(errTripped)
		}
	}

	leaves.Condition("Test", test, with)
	leaves.Condition("TripTest", func(a bt.Agent) bool {
		stumble(cast(a))
		return test(a)
	}, with)
	leaves.Action("Trip", func(a bt.Agent) bt.Status {
		defer stumble(cast(a))
		return show(a)
	}, with, ends)
	leaves.BatchCondition("TestMany", func(b bt.Batch, pass []bool) {
		for i := range pass {
			pass[i] = test(b.Agent(i))
		}
	}, with)
	leaves.Scorer("Rate", func(a bt.Agent) float64 {
		actor, id := cast(a)
		return actor.score(id)
	}, with)
	leaves.Action("Act", func(a bt.Agent) bt.Status { return show(a) }, with, ends)
	leaves.BatchAction("ActMany", func(b bt.Batch, results []bt.Status) {
		for i := range results {
			results[i] = show(b.Agent(i))
		}
	}, with, ends)
	leaves.Action("Roll", func(a bt.Agent) bt.Status { return show(a, int64(a.Rand().Uint64())) }, with, ends)
	leaves.Action("Count", func(a bt.Agent) bt.Status {
		*count.Of(a)++
		return show(a, *count.Of(a))
	}, with, ends, count)
	leaves.Action("Watch", func(a bt.Agent) bt.Status {
		return show(a, int64(a.Elapsed()), int64(a.Ticks()), int64(a.Delta()))
	}, with, ends, bt.Timed())
	leaves.BatchAction("Copy", func(b bt.Batch, results []bt.Status) {
		p := *with.Of(b.Agent(0))
		for i := range results {
			p.To.Set(b.Agent(i), (p.From+1)%5)
			results[i] = show(b.Agent(i), int64(p.From))
		}
	}, with, ends)
	enter := func(a bt.Agent) (*actor, int) {
		actor, id := cast(a)
		actor.enter(id, a.Starting())
		actor.log(id, "sees", int64(with.Of(a).From))
		return actor, id
	}
	leaves.Parent("Rotate", func(a bt.Agent, c bt.Children) bt.Status {
		enter(a)
		return rotate(c, count.Of(a))
	}, with, ends, count)
	leaves.Parent("Whim", func(a bt.Agent, c bt.Children) bt.Status {
		actor, id := enter(a)
		defer stumble(actor, id)
		return whim(actor, id, c)
	}, with, ends)
	g.registerHold(leaves, roles, with)
	g.registerOrder(leaves, with, cast, ends)
}

// permit names the permits of one semaphore for one target.
type permit struct {
	name   string
	target ecs.Entity
}

// ledger counts the holders of permits from inside the trees.
type ledger struct {
	sync.Mutex
	holders map[permit]int
	// exceeded lists the permits that had too many holders; full counts the
	// grants of a last one.
	exceeded []permit
	full     int
}

func (l *ledger) add(p permit, change int) {
	l.Lock()
	defer l.Unlock()
	if l.holders[p] += change; l.holders[p] > permitLimits[p.name] {
		l.exceeded = append(l.exceeded, p)
	} else if l.holders[p] == permitLimits[p.name] {
		l.full++
	}
}

// registerHold adds the parent that stands right below a contested semaphore.
func (g *game) registerHold(leaves *bt.Leaves, roles bt.Column[role], with bt.Params[params]) {
	target := bt.Scratch[ecs.Entity]()
	leaves.Parent("Hold", func(a bt.Agent, c bt.Children) bt.Status {
		if p, self := with.Of(a), g.agents[roles.Of(a).Index]; a.Starting() {
			if p.Permit == "biters" || p.Permit == "seats" {
				*target.Of(a) = p.Target
			}
			self.held = append(self.held, permit{p.Permit, *target.Of(a)})
			g.ledger.add(permit{p.Permit, *target.Of(a)}, 1)
		}
		return c.Tick(0)
	}, with, target, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) {
		p, self := permit{with.Of(a).Permit, *target.Of(a)}, g.agents[roles.Of(a).Index]
		i := slices.Index(self.held, p)
		self.held = slices.Delete(self.held, i, i+1)
		g.ledger.add(p, -1)
	}))
}

// registerOrder adds the action that issues every kind of command.
func (g *game) registerOrder(leaves *bt.Leaves, with bt.Params[params], cast func(bt.Agent) (*actor, int), ends bt.Option) {
	bell, tags := bt.Intern(signals[0]), bt.Edit[tagA](leaves)
	note := bt.NewEvent(leaves, func(from, to ecs.Entity, id int) {
		g.digest = mix(mix(g.digest, uint64(id)), uint64(from.ID())<<32|uint64(to.ID()))
		g.commands++
	})
	births := bt.NewSpawner(leaves, func(e ecs.Entity, id int) { g.enrol(e, id%len(g.trees)) }, g.components...)
	leaves.Action("Order", func(a bt.Agent) bt.Status {
		actor, id := cast(a)
		target := with.Of(a).Target
		if actor.roll(2) == 0 {
			target = a.Entity()
		}
		switch choice := actor.roll(100); {
		case choice == 0:
			a.Despawn(target)
		case choice == 1 && actor.calls < 200:
			births.Spawn(a, id)
		case choice < 10:
			tags.Add(a, target, tagA{})
		case choice < 20:
			tags.Remove(a, target)
		case choice < 30:
			a.Signal(target, bell)
		case choice < 40:
			g.bell.Send(a, target, choice%4)
		default:
			note.Send(a, target, id)
		}
		return bt.Status(actor.act(id, a.Starting()))
	}, with, ends)
}
