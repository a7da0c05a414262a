package proof

import (
	"errors"
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// meddle does what a game does between two frames.
func (g *game) meddle() {
	g.changeSky()
	if g.random.IntN(8) == 0 {
		up := g.random.IntN(2)
		g.alarm.Store(up == 1)
		g.twin.store(nil, "alarm", int64(up))
	}
	for range g.trial.agents / 5 {
		if a := g.agents[g.random.IntN(len(g.agents))]; g.present(a) {
			g.nudge(a)
		}
	}
	for i := 0; g.upheaval && i <= g.trial.agents/10; i++ {
		if a := g.agents[g.random.IntN(len(g.agents))]; !g.present(a) {
			g.spawn()
		} else if g.random.IntN(2) == 0 {
			g.steer(a)
		} else {
			g.restructure(a)
		}
	}
}

// must accepts no error but the report of a leaf that tripped, of a call that was
// refused, or of a state that the game has taken away.
func (g *game) must(err error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		tripped := g.tripped.Load()
		for _, err := range several.Unwrap() {
			g.excuse(err, tripped)
		}
	} else if err != nil {
		g.excuse(err, g.tripped.Load())
	}
}

func (g *game) excuse(err error, tripped bool) {
	if f, ok := errors.AsType[*systems.Fault](err); ok {
		g.faults = append(g.faults, fmt.Sprint(f.Tree, f.Node, f.Entity, f.Count, f.Err))
		// A fault has one cause, though others in its place may have had another.
		if f.Count > 1 && strings.Contains(err.Error(), "Hat") {
			g.tripped.Store(false)
		}
	}
	switch text := err.Error(); {
	case tripped && (errors.Is(err, errTripped) || strings.Contains(text, "more places")):
		g.tripped.Store(false)
	case g.vanishings && strings.Contains(text, "its state was removed or overwritten"):
	default:
		require.Regexp(g.t, `has no tree "nobody"|calls nest more than|no (component )?(proof\.)?Hat`, text)
	}
}

// nudge changes what an agent's tree reads.
func (g *game) nudge(a *agent) {
	switch n := g.random.IntN(4); g.random.IntN(9) {
	case 7:
		g.must(g.bell.Store(a.entity, n))
		g.twin.with(a, func(d *double) { d.view().Send("bell", blob.TypeInt, reference.Value{Int: int64(n)}) })
	case 8:
		g.must(g.horn.Store(a.entity, bt.Vec2{Y: float64(n)}))
		g.twin.with(a, func(d *double) { d.view().Send("horn", blob.TypeVec2, reference.Value{Y: float64(n)}) })
	case 0:
		g.must(g.ai.Signal(a.entity, bt.Intern(signals[n%2])))
		g.twin.with(a, func(d *double) { d.view().Raise(signals[n%2]) })
	case 1:
		g.must(g.count.Store(a.entity, n))
		g.twin.store(a, "count", int64(n))
	case 2:
		g.must(g.flag.Store(a.entity, n > 1))
		g.twin.store(a, "flag", int64(n/2))
	case 3:
		prey := g.someone()
		g.must(g.prey.Store(a.entity, prey))
		g.twin.store(a, "prey", int64(entityFor(prey)))
	case 4:
		if g.rates {
			g.setRate(a, [...]int{1, 2, 3, 7}[n])
		}
	default:
		g.reshape(a)
	}
}

// steer uses the system's methods on an agent.
func (g *game) steer(a *agent) {
	stopped := a.stopped
	switch g.random.IntN(8) {
	case 7:
		scale := [...]float64{0, 0.25, 1.0 / 3, 1, 1, 2, 7.5}[g.random.IntN(7)]
		g.must(g.ai.SetTimeScale(a.entity, scale))
		g.twin.with(a, func(d *double) { d.view().SetTimeScale(scale) })
	case 0:
		a.stopped, a.once = true, false
		g.must(g.ai.Stop(a.entity))
		g.twin.with(a, (*double).halt)
	case 1, 2:
		a.stopped, a.once = false, false
		g.must(g.ai.Restart(a.entity))
		g.twin.with(a, func(d *double) { d.restart(stopped) })
	case 3:
		a.paused = true
		g.must(g.ai.Pause(a.entity))
	case 4:
		a.paused = false
		g.must(g.ai.Resume(a.entity))
	default:
		change, tree := g.ai.SetTree, g.random.IntN(len(g.trees))
		if a.tree, a.stopped, a.once = tree, false, g.random.IntN(3) == 0; a.once {
			change = g.ai.RunOnce
		}
		g.must(change(a.entity, g.trees[tree]))
		g.twin.with(a, func(d *double) {
			d.restart(stopped)
			d.changeTree(g.twin.programs[tree])
		})
	}
}

// restructure changes the world's tables, mostly behind the system's back.
func (g *game) restructure(a *agent) {
	switch g.random.IntN(9) {
	case 0:
		g.despawn(a)
	case 1:
		g.remove(a)
	case 2:
		g.abandon(a)
		g.world.Remove(a.entity, g.state)
	case 3:
		g.abandon(a)
		*g.stateOf(a) = bt.BehaviorTreeState{}
	case 4, 5:
		// A copy of a running agent's state is a new agent.
		original := *g.stateOf(a)
		g.enrol(g.world.NewEntity(g.components...), a.tree)
		*g.stateOf(g.agents[len(g.agents)-1]) = original
	case 6:
		g.toggle(a.entity, g.benched)
	default:
		g.toggle(a.entity, g.tags[g.random.IntN(len(g.tags))])
	}
}

func (g *game) toggle(e ecs.Entity, tag ecs.ID) {
	if g.world.Has(e, tag) {
		g.world.Remove(e, tag)
	} else {
		g.world.Add(e, tag)
	}
}

// despawn tells the twin first, since clean-ups read the entity's components.
func (g *game) despawn(a *agent) {
	g.twin.with(a, (*double).release)
	g.must(g.ai.Despawn(a.entity))
}

func (g *game) remove(a *agent) {
	g.twin.with(a, (*double).release)
	g.world.RemoveEntity(a.entity)
}

func (g *game) abandon(a *agent) {
	for _, p := range a.held {
		g.ledger.add(p, -1)
	}
	clear(a.asking)
	a.abandoned, a.held, g.vanishings = true, nil, true
	if g.twin != nil {
		g.twin.vanished = append(g.twin.vanished, g.twin.doubleOf(a))
	}
}

func entityFor(e ecs.Entity) reference.Entity { return reference.NewEntity(e.ID(), ecs.Generation(e)) }
