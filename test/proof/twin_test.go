package proof

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

// twin plays a game over again on the interpreter. It reads the game's world,
// of which leaves change only the purses.
type twin struct {
	*game
	system   *reference.System
	programs []*reference.Program
	// latest has the program of each name.
	latest  map[string]*reference.Program
	doubles map[reference.Entity]*double
	// vanished were removed behind the system's back, and hold their permits
	// until the next frame.
	vanished []*double
}

// double is an agent's counterpart.
type double struct {
	actor
	entity  ecs.Entity
	program *reference.Program
	slot    reference.Slot
	status  reference.Status
	body    *reference.Body
	purse   Purse
	// questions are its runs of the intent.
	questions []*question
}

func newTwin(g *game) *twin {
	t := &twin{game: g, system: reference.NewSystem(g.seed), doubles: map[reference.Entity]*double{}, latest: map[string]*reference.Program{}}
	for _, tree := range g.trial.trees {
		t.programs = append(t.programs, t.add(tree))
	}
	for _, tree := range g.jobs {
		t.add(tree)
	}
	return t
}

func (t *twin) add(tree *blob.Tree) *reference.Program {
	body := func(a *reference.Agent) *reference.Body { return t.doubles[a.Entity].body }
	p, err := t.system.Add(tree, reference.Host{Leaf: t.leaf, Scorer: t.scorer, Body: body, World: t.view()})
	require.NoError(t.t, err)
	t.latest[tree.Name()] = p
	return p
}

func (t *twin) doubleOf(a *agent) *double { return t.doubles[entityFor(a.entity)] }

func (t *twin) find(e reference.Entity) (ecs.Entity, bool) {
	entity := ecs.Native(value.Entity{ID: e.ID(), Generation: uint32(e >> 32)})
	return entity, e != 0 && t.world.Alive(entity)
}

func (t *twin) spawn(a *agent) {
	p := t.programs[a.tree]
	d := &double{actor: actor{seed: a.seed}, entity: a.entity, program: p, slot: p.Spawn(entityFor(a.entity))}
	d.body = reference.NewBody(bakedMachine(), func(hook string) { d.pose(map[string]int{"Raise": 1, "Lower": -1}[hook]) })
	t.doubles[entityFor(a.entity)] = d
}

// with does something to an agent's double between frames. A nil twin does nothing.
func (t *twin) with(a *agent, do func(*double)) {
	if t != nil {
		do(t.doubleOf(a))
	}
}

// store sets a variable, which is a shared one if a is nil.
func (t *twin) store(a *agent, name string, value int64) {
	if t != nil && a == nil {
		t.system.Store(name, reference.Value{Int: value})
		return
	}
	t.with(a, func(d *double) { d.program.Variable(name).Set(d.view(), reference.Value{Int: value}) })
}

func (d *double) view() *reference.Agent { return d.program.Agent(d.slot) }

func (d *double) release() {
	d.program.Release(d.slot)
	d.body.Dismiss()
}

func (d *double) halt() {
	if d.view().Halt(); d.status == running {
		d.status = 0
	}
}

// restart is for an agent that may have been stopped.
func (d *double) restart(stopped bool) {
	if d.halt(); stopped {
		d.view().CountAsTicked()
	}
	d.status = 0
}

func (d *double) changeTree(p *reference.Program) {
	if p != d.program {
		d.program, d.slot = p, p.Take(d.program, d.slot)
	}
}

func (t *twin) forgetVanished() {
	for _, d := range t.vanished {
		d.program.Forget(d.slot)
	}
	t.vanished = nil
}

func (t *twin) inQueryOrder() (agents []*agent) {
	query := t.world.Query(ecs.All(t.state))
	for query.Next() {
		if a := t.agents[(*role)(query.Get(t.role)).Index]; !a.abandoned {
			agents = append(agents, a)
		}
	}
	return agents
}

// update ticks the agents whose turn it is, and then advances all bodies.
func (t *twin) update(dt time.Duration) {
	t.forgetVanished()
	agents := t.inQueryOrder()
	for _, a := range agents {
		d := t.doubleOf(a)
		d.view().SetPaused(t.standsStill(a))
		d.body.Rated = a.rate > 1
	}
	t.system.Advance(dt)
	t.system.Workers = !t.inOrder
	finishes := make([]func() reference.Status, len(agents))
	for i, a := range agents {
		if d := t.doubleOf(a); a.hasTurn && !a.stopped && !t.standsStill(a) {
			finishes[i] = d.program.Start(d.slot)
		}
	}
	for i, finish := range finishes {
		if finish != nil {
			t.doubleOf(agents[i]).status = finish()
		}
	}
	t.system.Commit()
	t.system.Workers = false
	for _, a := range agents {
		d := t.doubleOf(a)
		if a.inPhase && !t.standsStill(a) {
			d.body.Seen()
		}
		d.view().UpdateBody(d.body)
	}
}

// compare fails unless every agent has done what its double did.
func (t *twin) compare() {
	for i, a := range t.agents {
		d := t.doubleOf(a)
		differ := func(what string, system, interpreter any) {
			t.fail(i, fmt.Sprintf("%s is %v, but should be %v\ninterpreter: %s", what, system, interpreter, d.transcript()))
		}
		// The interpreter does not follow the body of an entity without a tree.
		if !a.abandoned && !slices.Equal(a.events, d.events) {
			differ("the log", "one", "the other")
		}
		if t.present(a) {
			state := t.stateOf(a)
			// Outside the filter, a copied state goes on showing what its original did.
			adopted := t.adopted(a)
			if adopted && state.Status() != bt.Status(d.status) {
				differ("the status", state.Status(), bt.Status(d.status))
			}
			if stopped := a.stopped || a.once && d.status != 0 && d.status != running; adopted && state.Stopped() != stopped {
				differ("stopped", state.Stopped(), stopped)
			}
			if pose := (*bt.Body)(t.world.Get(a.entity, t.pose)).State().String(); pose != d.body.State() {
				differ("the body's state", pose, d.body.State())
			}
			if purse := *(*Purse)(t.world.Get(a.entity, t.purse)); purse != d.purse {
				differ("the purse", purse, d.purse)
			}
			for _, q := range d.questions {
				if q.status == running && !q.taken {
					differ("what was offered", "less", q.id)
				}
			}
			// Reading them all is slow, and a wrong value soon shows in the log.
			if (i+t.frame)%4 == 0 {
				t.compareVariables(d, differ)
			}
		}
		d.events = d.events[:0]
	}
	_, permits := face.Behind(t.ai).Usage()
	require.Equal(t.t, t.system.Permits(), permits, "frame %d: permits that are out", t.frame)
}

func (t *twin) compareVariables(d *double, differ func(what string, system, interpreter any)) {
	e, view := d.entity, d.view()
	home, aim := loaded(t, t.home, e), loaded(t, t.aim, e)
	mood := t.system.Constant(blob.Value{Type: blob.TypeSymbol, Text: loaded(t, t.mood, e).String()})
	for i, got := range [...]reference.Value{
		truth(loaded(t, t.flag, e)), {Int: int64(loaded(t, t.count, e))}, {X: loaded(t, t.rage, e)}, {Int: int64(loaded(t, t.pause, e))},
		{Int: int64(entityFor(loaded(t, t.prey, e)))}, mood, {X: home.X, Y: home.Y}, {X: aim.X, Y: aim.Y, Z: aim.Z},
		truth(t.alarm.Get()), {Int: int64(t.tide.Get())},
	} {
		want := d.program.Variable(variables[i].Name).Get(view)
		// cmp.Compare finds NaN equal to itself.
		if got.Int != want.Int || cmp.Or(cmp.Compare(got.X, want.X), cmp.Compare(got.Y, want.Y), cmp.Compare(got.Z, want.Z)) != 0 {
			differ("$"+variables[i].Name, got, want)
		}
	}
}

func loaded[T bt.Value](t *twin, v bt.Var[T], e ecs.Entity) T {
	value, err := v.Load(e)
	t.must(err)
	return value
}

func truth(b bool) (v reference.Value) {
	if b {
		v.Int = 1
	}
	return v
}
