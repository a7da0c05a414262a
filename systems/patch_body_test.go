package systems_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

const (
	patchMachine                 = "\n---\nmachine: body\n"
	patchInA, patchInB, patchInC = "enter: InA, exit: OutA", "enter: InB, exit: OutB", "enter: InC, exit: OutC"
)

// embody gives the first agent a body, and runs two frames.
func (p *patient) embody(source string) *systems.Machine {
	p.begin(source, 1)
	machine, err := p.bodies.Add(p.bakeAll(source).Machine("body"))
	require.NoError(p.t, err)
	p.world.Add(p.agents[0], ecs.ComponentID[bt.Body](p.world))
	*p.body() = machine.Body()
	p.live(2)
	return machine
}

func (p *patient) body() *bt.Body { return rigGet[bt.Body](p.rig, p.agents[0]) }

func (p *patient) live(frames int) (log string) {
	for range frames {
		log += p.frames(1)
		require.NoError(p.t, p.bodies.Update(rigStep))
	}
	return log + strings.ReplaceAll(p.logged(), "1:", "")
}

func TestABodyFollowsItsStatesByName(t *testing.T) {
	const nested = "states: {a: {" + patchInA + ", states: {b: {" + patchInB + "}}}}"
	for name, c := range map[string]struct {
		after, hooks, state string
		restarts            bool
	}{
		"others are added":     {after: "initial: _0\nstates: {_0: {}, a: {states: {b: {}}}}", state: "b for 200ms"},
		"the state is gone":    {after: "states: {a: {states: {c: {" + patchInC + "}}}}", hooks: "OutB, InC", state: "c for 0s", restarts: true},
		"all are gone":         {after: "states: {c: {" + patchInC + "}}", hooks: "OutB, OutA, InC", state: "c for 0s", restarts: true},
		"its parent is other":  {after: "states: {c: {" + patchInC + ", states: {b: {" + patchInB + "}}}}", hooks: "OutA, InC", state: "b for 200ms"},
		"it has gained states": {after: "states: {a: {states: {b: {states: {c: {" + patchInC + "}}}}}}", hooks: "InC", state: "c for 0s"},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, p *patient) {
				p.embody(patchA + patchMachine + nested)
				log, report := p.patch(patchA + patchMachine + c.after)
				assert.Equal(t, c.hooks, strings.ReplaceAll(log, "1:", ""))
				assert.Equal(t, c.state, p.body().State().String()+" for "+p.body().Elapsed().String())
				assert.Equal(t, c.restarts, strings.Contains(report.String(), `machine "body": state "b" is gone`))
				assert.Equal(t, c.restarts, len(report.Continued) == 0)
				assert.Empty(t, p.live(1))
			})
		})
	}
}

func TestATreeGoesOnWaitingForAStateThatHasMoved(t *testing.T) {
	const tree = "{sequence: [{request_state: swing}, {wait_state: swing}, say done, {action: A}]}" + patchMachine
	bothWays(t, func(t *testing.T, p *patient) {
		p.embody(tree + "states: {idle: {}, swing: {duration: 1h, next: idle}}")
		p.patch(tree + "states: {block: {}, idle: {}, swing: {duration: 300ms, next: idle}}")
		assert.Empty(t, p.live(1))
		assert.Equal(t, "done, A start", p.live(1))
	})
}

func TestAMachineAndItsTreesRenameAStateTogether(t *testing.T) {
	const source = "{sequence: [{request_state: swing}, {wait_state: swing}]}" + patchMachine + "states: {idle: {}, swing: {" + patchInA + "}}"
	bothWays(t, func(t *testing.T, p *patient) {
		p.embody(source)
		log, report := p.patch(strings.ReplaceAll(source, "swing", "strike"))
		assert.Equal(t, "1:OutA", log)
		assert.Len(t, report.Restarted, 2)
		assert.Equal(t, !p.bySave, strings.Contains(report.String(), "(wait_state swing) still names it"))
		assert.Equal(t, "InA", p.live(1))
	})
}

func TestReloadingAMachine(t *testing.T) {
	p := newPatient(t, false)
	machine := p.embody(patchA + patchMachine + "initial: z\nstates: {a: {}, b: {}, z: {" + patchInA + "}}")
	reload := func(source string) error { return p.bodies.Reload(p.bakeAll(patchA + source).Machines()[0]) }
	kept, snapshot := *p.body(), systems.Snapshot{}
	require.NoError(t, p.ai.Snapshot(&snapshot))

	assert.ErrorContains(t, p.bodies.Reload(nil), "the machine is nil")
	assert.ErrorContains(t, reload("\n---\nmachine: other\nstates: {a: {}}"), "no machine of that name")
	assert.ErrorContains(t, reload(patchMachine+"states: {a: {enter: Nonesuch}}"), "Nonesuch")
	assert.Empty(t, p.logged())
	require.NoError(t, p.ai.Rollback(&snapshot))

	require.NoError(t, reload(patchMachine+"states: {c: {"+patchInC+"}}"))
	assert.Equal(t, "1:OutA, 1:InC", p.logged())
	assert.ErrorContains(t, p.ai.Rollback(&snapshot), "a machine has been reloaded")
	*p.body() = kept
	assert.Equal(t, "InC", p.live(1), "a body from before the reload starts anew")
	*p.body() = machine.Body()
	assert.ErrorContains(t, p.bodies.Update(rigStep), "whose exit hook could not run")
	assert.Equal(t, "1:InC", p.logged())
}

func TestARenamedMachineIsMapped(t *testing.T) {
	old := newPatient(t, true)
	old.embody(patchA + patchMachine + "states: {b: {}}")
	next := old.successor().install(patchA + "\n---\nmachine: frame\nstates: {a: {}, b: {}}")
	assert.ErrorContains(t, next.load(old.saved(), systems.Migrate()), "the option MapMachine")
	require.NoError(t, next.load(old.saved(), systems.MapMachine("body", "frame")))
	assert.Equal(t, "b", next.body().State().String())
}
