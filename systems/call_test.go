package systems_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

const runJob = `{run: '"job"'}`

func (r *rig) calls() int { return face.Behind(r.ai).CallsUsed() }

func (r *rig) saved() []byte {
	var out bytes.Buffer
	require.NoError(r.t, r.ai.Save(&out))
	return out.Bytes()
}

func TestACallTakesParametersAndHandsBackResults(t *testing.T) {
	r := newRig(t)
	loot := bt.NewVar[float64](r.leaves, "loot")
	e := r.spawn(r.add(`vars: {loot: 0.0, n: 1}
root:
  sequence:
    - {run: '"job"', with: {found: $n, step: 2, unknown: 1}, bind: {pause: 100ms * $n}}
    - set: {loot: $n}`))
	r.add(`name: job
params: {pause: 1h, step: 0, found: {type: int, out: true}}
vars: {fresh: 10}
root: {sequence: [{set: {found: $found + $step + $fresh, fresh: 0}}, {wait: $pause}]}`)
	for _, c := range []struct {
		frames int
		want   float64
	}{{frames: 1}, {frames: 1, want: 13}, {frames: 13, want: 13}, {frames: 1, want: 25}} {
		r.tick(c.frames)
		got, err := loot.Load(e)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}

func TestACallThatCannotBeginIsAFault(t *testing.T) {
	for root, want := range map[string]string{
		`{run: '"jib"'}`:                        `the system has no tree "jib" (did you mean "job"?)`,
		`{run: '"main"'}`:                       "calls nest more than 8 deep",
		`{run: '"job"', with: {n: soon}}`:       `parameter "n": `,
		`{run: '"job"', bind: {n: $ratio + 1}}`: `parameter "n" has type int in the called tree, but is given the type float`,
	} {
		for _, agents := range []int{1, 40} {
			r := newRig(t)
			r.add("name: job\nparams: {n: 0}\nroot: {action: Run}")
			e := r.spawnMany(agents, r.add("vars: {ratio: 0.5}\nroot: "+root))[0]
			assert.ErrorContains(t, r.ai.Update(rigStep), want)
			assert.Equal(t, bt.Failure, r.stateOf(e).Status())
			assert.Zero(t, r.calls())
		}
	}
}

func TestSignalsAndKeysOutlastACall(t *testing.T) {
	r := newRig(t)
	e := r.spawn(r.add("root: {delay: 100ms, do: " + runJob + "}"))
	r.tick(1)
	var before systems.Snapshot
	require.NoError(t, r.ai.Snapshot(&before))
	// Only the callee names them, and it comes after the agent and the snapshot.
	r.add("name: job\nroot: {cooldown: 1s, key: chat, do: {on_signal: go, do: {action: Win}}}")
	for range 2 {
		require.NoError(t, r.ai.Signal(e, bt.Intern("go")))
		assert.Equal(t, "1:Win start, 1:Win succeeded", r.tick(1))
		require.NoError(t, r.ai.Signal(e, bt.Intern("go")))
		assert.Empty(t, r.tick(9))
		assert.Equal(t, "1:Win start, 1:Win succeeded", r.tick(1))
		require.NoError(t, r.ai.Rollback(&before))
	}
}

func TestASaveMayNameWhatOnlyAnAbsentCalleeUses(t *testing.T) {
	const caller = "vars: {next: {type: symbol}}\nroot: {sequence: [{action: Run}, {run: $next}]}"
	full, lean := newRig(t), newRig(t)
	full.add("name: job\nroot: {cooldown: 1s, key: chat, do: {signal: go, within: 1s}}")
	full.spawn(full.add(caller))
	full.tick(1)
	lean.spawn(lean.add(caller))
	require.NoError(t, lean.ai.Restore(bytes.NewReader(full.saved())))
	assert.Empty(t, lean.tick(1))
}

func TestTheOrderOfAddingCalleesIsNotSaved(t *testing.T) {
	var saves [][]byte
	for _, names := range []string{"ab", "ba"} {
		r := newRig(t)
		r.spawn(r.add("root: " + runJob))
		for _, name := range names {
			r.add(fmt.Sprintf("name: %[1]c\nroot: {limit: 1, key: %[1]c, do: {signal: %[1]c, within: 1s}}", name))
		}
		saves = append(saves, r.saved())
	}
	assert.Equal(t, saves[0], saves[1])
}

func TestIntentsOfACalleeReachTheGame(t *testing.T) {
	r := newRig(t)
	fetch := bt.NewIntent(r.leaves, "Fetch", struct {
		Count int
		Got   bt.Var[int]
	}{})
	got := bt.NewVar[int](r.leaves, "got")
	r.add("name: job\nparams: {count: 0, got: {type: int, out: true}}\nroot: {action: Fetch, with: {count: $count, got: $got}}")
	e := r.spawn(r.add(`vars: {got: 0}
root: {parallel: [{run: '"job"', with: {count: 1, got: $got}}, {run: '"job"', with: {count: 2}}]}`), ecs.ComponentID[bt.Brain](r.world))
	r.tick(3)
	require.NoError(t, r.ai.Restore(bytes.NewReader(r.saved())))
	brain := rigGet[bt.Brain](r, e)

	params, first, ok := fetch.Of(brain)
	require.True(t, ok)
	assert.Equal(t, 1, params.Count)
	require.NoError(t, params.Got.Store(e, 7))
	assert.True(t, fetch.Report(first, bt.Success))
	assert.False(t, fetch.Report(first, bt.Success), "the other call has a ticket of its own")
	r.tick(1)
	result, err := got.Load(e)
	require.NoError(t, err)
	assert.Equal(t, 7, result)

	params, second, ok := fetch.Of(brain)
	require.True(t, ok)
	assert.Equal(t, 2, params.Count)
	require.NoError(t, r.ai.Stop(e))
	assert.True(t, brain.Idle())
	assert.False(t, fetch.Report(second, bt.Success))
}

func TestReloadingACalleeKeepsTheCallersPlace(t *testing.T) {
	r := newRig(t)
	job := r.add("name: job\nroot: {action: Run}")
	e := r.spawn(r.add("root: {sequence: [{action: Win}, " + runJob + "]}"))
	r.tick(1)
	assert.ErrorContains(t, r.ai.Release(job), "while agents use it (1)")

	require.NoError(t, r.ai.Reload(r.bake("name: job\nroot: {action: Lose}"), systems.WhenFinished))
	assert.Empty(t, r.tick(3), "the call goes on in the old tree")
	require.NoError(t, r.ai.Restore(bytes.NewReader(r.saved())))
	assert.Empty(t, r.tick(3))

	require.NoError(t, r.ai.Reload(r.bake("name: job\nroot: {invert: {action: Run}}"), systems.AtOnce))
	assert.Equal(t, "1:Run halted, 1:Run start", r.tick(1))
	require.NoError(t, r.ai.Despawn(e))
	assert.NoError(t, r.ai.Release(job))
}

func TestACallTravelsWithItsAgent(t *testing.T) {
	const job = "name: job\nroot: {semaphore: seat, do: {sequence: [{action: Win}, {wait: %s}, {action: Lose}]}}"
	start := func(wait string) (*rig, ecs.Entity) {
		r := newRig(t)
		r.add(fmt.Sprintf(job, wait))
		r.add("name: middle\nroot: " + runJob)
		return r, r.spawn(r.add(`root: {run: '"middle"'}`))
	}
	home, e := start("300ms")
	home.tick(2)
	exported, err := home.ai.Export(e)
	require.NoError(t, err)

	abroad, arrived := start("300ms")
	require.NoError(t, abroad.ai.Import(arrived, exported))
	assert.Equal(t, [2]int{1, 1}, abroad.usage())
	assert.Empty(t, abroad.tick(1))
	assert.Equal(t, "1:Lose start, 1:Lose failed", abroad.tick(1))
	assert.Zero(t, abroad.calls())

	patched, arrived := start("1s")
	require.ErrorContains(t, patched.ai.Import(arrived, exported), `the tree "job" has changed`)
	require.NoError(t, patched.ai.Import(arrived, exported, systems.RestartChanged()))
	assert.Equal(t, [2]int{1, 0}, patched.usage())
	assert.Equal(t, "1:Win start, 1:Win succeeded", patched.tick(1))
}

func TestADamagedCallIsRefusedOrHarmless(t *testing.T) {
	r := newRig(t)
	traits := ecs.ComponentID[Traits](r.world)
	r.add(`name: job
vars: {x: 0.0}
root:
  resumable: forever
  do: {sequence: [{action: Win}, {parallel: [{for_each: Traits.Levels, as: $x, do: {semaphore: seat, do: {wait: 1s}}}, {wait_for: go}]}]}`)
	r.add("name: middle\nroot: {parallel: [" + runJob + ", {action: Run}]}")
	tree := r.add(`root: {run: '"middle"'}`)
	e := r.spawn(tree, traits)
	r.tick(2)
	exported, err := r.ai.Export(e)
	require.NoError(t, err)
	require.NoError(t, r.ai.Despawn(e))
	accepted := 0
	for at := range len(exported) - 4 {
		for _, change := range []byte{1, 2, 0xFF} {
			damaged := bytes.Clone(exported[:len(exported)-4])
			damaged[at] += change
			e := r.spawn(tree, traits)
			if r.ai.Import(e, resealed(damaged)) == nil {
				accepted++
				r.tick(2)
			}
			require.NoError(t, r.ai.Despawn(e))
			require.Zero(t, r.calls(), "byte %d", at)
			require.Zero(t, r.usage(), "byte %d", at)
		}
	}
	assert.NotZero(t, accepted)
}

func TestTheCallsOfAVanishedAgentAreFreed(t *testing.T) {
	r := newRig(t, systems.Workers(2), systems.BlockSize(64))
	r.add("name: job\nroot: {semaphore: seat, max: 900, do: {wait: 1h}}")
	agents := r.spawnMany(1000, r.add("root: "+runJob))
	r.tick(2)
	assert.Equal(t, 900, r.calls())
	for _, e := range agents {
		r.world.RemoveEntity(e)
	}
	r.tick(1)
	assert.Zero(t, r.calls())
	assert.Zero(t, r.usage())
}

func TestAHaltThatTakesAPermitInACallWaitsForTheOtherAgents(t *testing.T) {
	r := newRig(t, systems.Workers(1))
	r.add("name: job\nroot: {finally: {semaphore: door, do: {action: Win}}, do: {wait: 1h}}")
	r.spawn(r.add("root: {timeout: 100ms, do: " + runJob + "}"))
	r.spawn(r.add("name: other\nroot: {action: Lose}"))
	r.tick(1)
	assert.Equal(t, "2:Lose start, 2:Lose failed, 1:Win start, 1:Win succeeded", r.tick(1))
}

func TestAnAgentSleepsInACall(t *testing.T) {
	r := newRig(t)
	alarm := bt.NewShared[bool](r.leaves, "alarm")
	e := r.spawn(r.add("root: " + runJob))
	r.add(`name: job
vars: {alarm: {type: bool, scope: shared}}
root: {reactive_selector: [{guard: {check: $alarm}, do: {action: Run}}, {service: {always: success}, every: 10s, do: {wait: 1h}}]}`)
	r.ai.SetProfiling(true)
	r.tick(50)
	assert.EqualValues(t, 2, r.ai.Tree("job").Profile()[0].Ticks)
	alarm.Store(true)
	assert.Equal(t, "1:Run start", r.tick(1))
	assert.Equal(t, bt.Running, r.stateOf(e).Status())
}

func TestWatchGivesTheReasonsOfTheNewNodes(t *testing.T) {
	r := newRig(t)
	noise := bt.NewSignal[int](r.leaves, "noise")
	traits := ecs.ComponentID[Traits](r.world)
	r.add("name: job\nroot: {wait: 1s}")
	e := r.spawn(r.add(`vars: {x: 0.0, n: 0}
root:
  parallel:
    - force_success: {switch: Traits.HP, cases: [{case: 1, action: Run}]}
    - force_success: {on_signal: noise, within: 100ms, do: {action: Run}}
    - force_success: {best: Traits.Levels, as: $x, where: $x > 9, by: $x}
    - {best: Traits.Levels, as: $x, by: $x}
    - {for_each: Traits.Levels, as: $x, do: {action: Run}}
    - {service: {action: Win}, every: 2s, do: {restart_on: Traits.Angry, do: `+runJob+`}}
    - {sequence: [{wait: 1s}, {signal: noise, as: $n}]}`), traits)
	rigGet[Traits](r, e).Levels[2] = 3
	require.NoError(t, r.ai.Stop(e))
	require.NoError(t, noise.Store(e, 5))
	r.tick(3)
	require.NoError(t, r.ai.Restart(e))
	watch, err := r.ai.Watch(e, 2)
	require.NoError(t, err)
	r.tick(1)
	require.NoError(t, noise.Store(e, 6))
	r.tick(1)
	for _, want := range []string{
		"switch: failure (no case fits: Traits.HP is 0)", "on_signal noise: failure (signal noise was 400ms old)",
		"best: failure (no element fits)", "best: success ($x is 3)", "for_each: running (0 of 4 done)",
		"service: running (serves again in 2s)", "restart_on: running (Traits.Angry is false)", "run: running (job)",
		"wait: running (900ms left)", "signals: noise = 6",
	} {
		assert.Contains(t, watch.String(), want)
	}
}

func TestASignalHasOneType(t *testing.T) {
	r := newRig(t)
	noise := bt.NewSignal[bt.Vec2](r.leaves, "noise")
	assert.PanicsWithError(t, `signal "noise" has type vec2, not int`, func() { bt.NewSignal[int](r.leaves, "noise") })
	_, err := r.ai.Add(r.bake("vars: {n: 0}\nroot: {wait_for: noise, as: $n}"))
	assert.ErrorContains(t, err, "the signal noise has type vec2, but $n has type int")
	assert.ErrorIs(t, noise.Store(r.world.NewEntity(), bt.Vec2{}), systems.ErrNoAgent)
	assert.ErrorContains(t, bt.Signal[int]{}.Store(r.world.NewEntity(), 1), "not made by NewSignal")
}

func TestOnlyADeclaredSignalHasAValueToReceive(t *testing.T) {
	for _, node := range []string{"signal: noise", "wait_for: noise", "on_signal: noise, do: {action: Run}"} {
		r := newRig(t)
		tree := r.bake("vars: {n: 0}\nroot: {" + node + ", as: $n}")
		_, err := r.ai.Add(tree)
		assert.ErrorContains(t, err, `the game has no signal "noise" that carries a value`)

		bt.NewSignal[int](r.leaves, "noise")
		_, err = r.ai.Add(tree)
		assert.NoError(t, err)
	}
}
