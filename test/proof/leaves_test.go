package proof

import (
	"slices"
	"sync"
	"time"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

// params are those of every leaf that is registered by hand.
type params struct {
	ID     int
	From   int
	To     bt.Var[int]
	Permit string
	Target ecs.Entity
}

// handles are what closures need to call the plain functions.
type handles struct {
	*game
	roles bt.Column[role]
	with  bt.Params[params]
	calls bt.Memory[int64]
}

func (g *game) newHandles(leaves *bt.Leaves) handles {
	return handles{game: g, roles: bt.Read[role](leaves), with: bt.With(params{}), calls: bt.Scratch[int64]()}
}

func (h handles) of(a bt.Agent) (*role, int) { return h.roles.Of(a), h.with.Of(a).ID }

func (h handles) ends() bt.Option {
	return bt.OnEnd(func(a bt.Agent, why bt.Outcome) { h.ended(h.roles.Of(a), h.with.Of(a).ID, why) })
}

func (h handles) endsCopy() bt.Option {
	return bt.OnEnd(func(a bt.Agent, why bt.Outcome) { h.copied(h.roles.Of(a), h.with.Of(a).ID, h.with.Of(a).From, why) })
}

func (h handles) test(a bt.Agent) bool {
	return h.Test(h.roles.Of(a), h.with.Of(a).ID, h.with.Of(a).From)
}

// registerPlain does by hand what a generated file does.
func registerPlain(leaves *bt.Leaves, g *game) bt.Intent[Ask] {
	h, hats, purses := g.newHandles(leaves), bt.Read[Hat](leaves), bt.Write[Purse](leaves)
	roles, with := h.roles, h.with
	action := func(name string, act func(bt.Agent, *role, int) bt.Status, options ...bt.Option) {
		leaves.Action(name, func(a bt.Agent) bt.Status { return act(a, roles.Of(a), with.Of(a).ID) }, append(options, with)...)
	}
	leaves.Condition("Test", h.test, with)
	leaves.Condition("TripTest", func(a bt.Agent) bool { return g.TripTest(roles.Of(a), with.Of(a).ID, with.Of(a).From) }, with)
	leaves.Condition("Picky", func(a bt.Agent) bool { return g.Picky(roles.Of(a), hats.Of(a), with.Of(a).ID, with.Of(a).From) }, with)
	leaves.Scorer("Rate", func(a bt.Agent) float64 { return g.Rate(h.of(a)) }, with)
	action("Act", g.Act, h.ends())
	action("Trip", g.Trip, h.ends())
	action("Roll", g.Roll, h.ends())
	action("Watch", g.Watch, h.ends(), bt.Timed())
	action("Count", func(a bt.Agent, r *role, id int) bt.Status { return g.Count(r, id, h.calls.Of(a)) }, h.ends(), h.calls)
	action("Copy", func(a bt.Agent, r *role, id int) bt.Status { return g.Copy(a, r, id, with.Of(a).From, with.Of(a).To) }, h.endsCopy())
	action("Drift", func(_ bt.Agent, r *role, id int) bt.Status { return g.Drift(r, id) })
	action("Steal", func(a bt.Agent, r *role, id int) bt.Status { return g.Steal(a, r, purses.Of(a), id, with.Of(a).Target) }, h.ends())
	action("Order", func(a bt.Agent, r *role, id int) bt.Status { return g.Order(a, r, id, with.Of(a).Target) }, h.ends())
	notes := bt.With(struct {
		ID     int
		Flag   bool
		Rage   float64
		Pause  time.Duration
		Prey   ecs.Entity
		Mood   bt.Symbol
		Home   bt.Vec2
		Aim    bt.Vec3
		Weapon Weapon
	}{})
	leaves.Action("Note", func(a bt.Agent) bt.Status {
		p := notes.Of(a)
		g.Note(roles.Of(a), p.ID, p.Flag, p.Rage, p.Pause, p.Prey, p.Mood, p.Home, p.Aim, p.Weapon)
		return bt.Success
	}, notes)
	leaves.Hook("Raise", func(a bt.Agent) { g.Raise(roles.Of(a)) })
	leaves.Hook("Lower", func(a bt.Agent) { g.Lower(roles.Of(a)) })
	ask := bt.NewIntent(leaves, "Ask", Ask{})
	ask.OnEnd(func(a bt.Agent, run Ask, ticket bt.Ticket, why bt.Outcome) { g.asked(roles.Of(a), run, ticket, why) })
	return ask
}

// registerClosures adds the leaves that cannot be plain functions: batches and parents.
func (g *game) registerClosures(leaves *bt.Leaves) {
	h := g.newHandles(leaves)
	roles, with := h.roles, h.with
	leaves.BatchCondition("TestMany", func(b bt.Batch, pass []bool) {
		for i := range pass {
			pass[i] = h.test(b.Agent(i))
		}
	}, with)
	leaves.BatchAction("ActMany", func(b bt.Batch, results []bt.Status) {
		for i := range results {
			results[i] = g.Act(b.Agent(i), roles.Of(b.Agent(i)), with.Of(b.Agent(i)).ID)
		}
	}, with, h.ends())
	leaves.BatchAction("CopyMany", func(b bt.Batch, results []bt.Status) {
		p := *with.Of(b.Agent(0))
		for i := range results {
			results[i] = g.Copy(b.Agent(i), roles.Of(b.Agent(i)), p.ID, p.From, p.To)
		}
	}, with, h.endsCopy())
	enter := func(a bt.Agent) (*role, int) {
		r, id := h.of(a)
		g.cast(r).enter(id, a.Starting())
		g.cast(r).log(id, "sees", int64(with.Of(a).From))
		return r, id
	}
	leaves.Parent("Rotate", func(a bt.Agent, c bt.Children) bt.Status {
		enter(a)
		return rotate(c, h.calls.Of(a))
	}, with, h.endsCopy(), h.calls)
	leaves.Parent("Whim", func(a bt.Agent, c bt.Children) bt.Status {
		r, id := enter(a)
		defer g.stumble(r, id)
		return whim(&g.cast(r).actor, id, c)
	}, with, h.endsCopy())
	h.registerHold(leaves)
}

// registerCommands gives the game the handles that Order needs.
func (g *game) registerCommands(leaves *bt.Leaves) {
	g.tagger = bt.Edit[tagA](leaves)
	g.memo = bt.NewEvent(leaves, func(from, to ecs.Entity, id int) {
		g.digest = mix(mix(g.digest, uint64(id)), uint64(from.ID())<<32|uint64(to.ID()))
		g.commands++
	})
	g.births = bt.NewSpawner(leaves, func(e ecs.Entity, id int) { g.enrol(e, id%len(g.trees)) }, g.components...)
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
	full     map[string]int
}

func (l *ledger) add(p permit, change int) {
	l.Lock()
	defer l.Unlock()
	if l.holders[p] += change; l.holders[p] > permitLimits[p.name] {
		l.exceeded = append(l.exceeded, p)
	} else if l.holders[p] == permitLimits[p.name] {
		l.full[p.name]++
	}
}

// registerHold adds the parent that stands right below a contested semaphore or a claim.
func (h handles) registerHold(leaves *bt.Leaves) {
	target := bt.Scratch[ecs.Entity]()
	leaves.Parent("Hold", func(a bt.Agent, c bt.Children) bt.Status {
		if p, self := h.with.Of(a), h.cast(h.roles.Of(a)); a.Starting() {
			if p.Permit == "biters" || p.Permit == "seats" {
				*target.Of(a) = p.Target
			}
			self.held = append(self.held, permit{p.Permit, *target.Of(a)})
			h.ledger.add(permit{p.Permit, *target.Of(a)}, 1)
		}
		return c.Tick(0)
	}, h.with, target, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) {
		p, self := permit{h.with.Of(a).Permit, *target.Of(a)}, h.cast(h.roles.Of(a))
		i := slices.Index(self.held, p)
		self.held = slices.Delete(self.held, i, i+1)
		h.ledger.add(p, -1)
	}))
}
