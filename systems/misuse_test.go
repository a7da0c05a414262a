package systems_test

import (
	"bytes"
	"encoding/gob"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func TestALeafThatChangesItsParametersFaultsAndHarmsNobody(t *testing.T) {
	for _, with := range []string{"{ammo: 3}", "{ammo: 3, aim: $aim}"} {
		r := newRig(t)
		var seen []int
		params := bt.With(struct{ Ammo, Aim int }{})
		r.leaves.Action("Shoot", func(a bt.Agent) bt.Status {
			seen = append(seen, params.Of(a).Ammo)
			params.Of(a).Ammo--
			return bt.Success
		}, params)
		r.spawnMany(2, r.add("{vars: {aim: 1}, root: {action: Shoot, with: "+with+"}}"))

		require.ErrorContains(t, r.ai.Update(rigStep), "changed its parameters")
		assert.Equal(t, []int{3, 3}, seen)
	}
}

func TestASignalToAnAgentOfOtherLeavesIsAFault(t *testing.T) {
	r := newRig(t)
	other := newRigIn(t, r.world)
	stranger, stone := other.spawn(other.add("root: {wait_for: moon}")), r.world.NewEntity(r.state)
	target := stone
	r.leaves.Action("Call", func(a bt.Agent) bt.Status {
		a.Signal(target, bt.Intern("moon"))
		return bt.Success
	})
	r.spawn(r.add("root: {action: Call}"))

	r.tick(1)
	target = stranger
	require.ErrorContains(t, r.ai.Update(rigStep), "other Leaves")
}

func TestGobStoresASymbolAsItsText(t *testing.T) {
	type Smart struct{ Tree bt.Symbol }
	var file bytes.Buffer
	require.NoError(t, gob.NewEncoder(&file).Encode(Smart{bt.Intern("park bench")}))
	assert.Contains(t, file.String(), "park bench")

	var read Smart
	require.NoError(t, gob.NewDecoder(&file).Decode(&read))
	assert.Equal(t, bt.Intern("park bench"), read.Tree)
}

func TestABodyThatIsTakenAwayOwingAnExitHookIsReported(t *testing.T) {
	type game struct {
		*rig
		bodies  *systems.Bodies
		machine *systems.Machine
		id      ecs.ID
		e       ecs.Entity
	}
	for name, c := range map[string]struct {
		change func(g game)
		fault  bool
	}{
		"removed":     {func(g game) { g.world.Remove(g.e, g.id) }, true},
		"overwritten": {func(g game) { *rigGet[bt.Body](g.rig, g.e) = g.machine.Body() }, true},
		"despawned":   {func(g game) { g.world.RemoveEntity(g.e) }, false},
		"reset":       {func(g game) { g.world.Reset() }, false},
		"owing nothing": {func(g game) {
			_, err := g.bodies.Request(g.e, bt.Intern("idle"), false)
			require.NoError(t, err)
			g.world.Remove(g.e, g.id)
		}, false},
		"exported": {func(g game) {
			_, err := g.ai.Export(g.e)
			require.NoError(t, err)
			g.world.Remove(g.e, g.id)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.leaves.Hook("Rise", func(bt.Agent) {})
			store, err := load.Bytes("body.bt.yaml", []byte("{machine: body, states: {sit: {exit: Rise}, idle: {}}}"))
			require.NoError(t, err)
			g := game{rig: r, bodies: systems.NewBodies(r.ai), id: ecs.ComponentID[bt.Body](r.world)}
			g.machine, err = g.bodies.Add(store.Machine("body"))
			require.NoError(t, err)
			for range 3 {
				g.e = r.world.NewEntity(g.id)
				*rigGet[bt.Body](r, g.e) = g.machine.Body()
			}
			require.NoError(t, g.bodies.Update(rigStep))

			c.change(g)
			if c.fault {
				require.ErrorContains(t, g.bodies.Update(rigStep), "exit hook could not run")
			}
			require.NoError(t, g.bodies.Update(rigStep))
		})
	}
}
