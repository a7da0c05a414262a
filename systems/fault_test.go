package systems_test

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func TestFaultFailsOneAgentAndTheOthersFinish(t *testing.T) {
	for want, misbehave := range map[string]func(r *rig) func(bt.Agent) bt.Status{
		"panic: EOF":            func(*rig) func(bt.Agent) bt.Status { return func(bt.Agent) bt.Status { panic(io.EOF) } },
		"gave 0, which is no":   func(*rig) func(bt.Agent) bt.Status { return func(bt.Agent) bt.Status { return 0 } },
		"gave 255, which is no": func(*rig) func(bt.Agent) bt.Status { return func(bt.Agent) bt.Status { return 255 } },
		"option Timed": func(*rig) func(bt.Agent) bt.Status {
			return func(a bt.Agent) bt.Status { return bt.Status(a.Ticks()) }
		},
		"has no component systems_test.Traits": func(r *rig) func(bt.Agent) bt.Status {
			traits := bt.Read[Traits](r.leaves)
			return func(a bt.Agent) bt.Status { return bt.Status(traits.Of(a).Small) }
		},
		`has no variable "rage"`: func(r *rig) func(bt.Agent) bt.Status {
			rage := bt.NewVar[int](r.leaves, "rage")
			return func(a bt.Agent) bt.Status { return bt.Status(rage.Get(a)) }
		},
		"parameters that it was not registered with": func(*rig) func(bt.Agent) bt.Status {
			params := bt.With(struct{ S bt.Status }{})
			return func(a bt.Agent) bt.Status { return params.Of(a).S }
		},
		"leaf reads parameters": func(*rig) func(bt.Agent) bt.Status {
			var unmade bt.Params[struct{ S bt.Status }]
			return func(a bt.Agent) bt.Status { return unmade.Of(a).S }
		},
		"leaf uses memory": func(*rig) func(bt.Agent) bt.Status {
			var unmade bt.Memory[int64]
			return func(a bt.Agent) bt.Status { *unmade.Of(a) = 7; return bt.Running }
		},
		"nil pointer dereference": func(*rig) func(bt.Agent) bt.Status {
			var unmade bt.Column[[1]byte]
			return func(a bt.Agent) bt.Status { unmade.Of(a)[0] = 7; return bt.Running }
		},
		"locked world": func(r *rig) func(bt.Agent) bt.Status {
			return func(a bt.Agent) bt.Status { r.world.RemoveEntity(a.Entity()); return bt.Success }
		},
		"called from a leaf": func(r *rig) func(bt.Agent) bt.Status {
			return func(a bt.Agent) bt.Status { panic(r.ai.Stop(a.Entity())) }
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t)
			bad := misbehave(r)
			r.leaves.Action("Risky", func(a bt.Agent) bt.Status {
				if number(a.Entity()) == 2 {
					return bad(a)
				}
				return bt.Running
			}, bt.OnEnd(func(a bt.Agent, why bt.Outcome) { r.note(a, "Risky %s", why) }))
			agents := r.spawnMany(3, r.add("root:\n  selector:\n    - {action: Risky, name: gamble}\n    - action: Run"))

			err := r.ai.Update(rigStep)
			require.ErrorContains(t, err, want)
			assert.ErrorContains(t, err, `main.bt.yaml:3:`)
			assert.ErrorContains(t, err, fmt.Sprintf(`tree "main", node 1 (action Risky, "gamble"), entity %d`, firstID+1))
			var fault *systems.Fault
			require.ErrorAs(t, err, &fault)
			assert.Equal(t, []any{"main", 1, agents[1]}, []any{fault.Tree, fault.Node, fault.Entity})
			assert.Equal(t, "2:Risky faulted, 2:Run start", r.logged())
			assert.Equal(t, 1, r.stateOf(agents[2]).Node())
			assert.False(t, r.world.IsLocked())
			assert.Empty(t, r.tick(1))
		})
	}
}

// The engine calls leaves in three ways: along a walk, for eight agents of a list, and for the rest of it.
func TestPanicAtAnyPlaceInACrowdCallsEachAgentOnce(t *testing.T) {
	const agents = 29
	for _, options := range [][]systems.Option{nil, {systems.InOrder()}} {
		for _, leaf := range []string{"condition: Test", "action: Act", "condition: Test, with: {n: $n}", "action: Act, with: {n: $n}"} {
			r := newRig(t, options...)
			calls, culprit := make([]int, agents), 0
			call := func(a bt.Agent) {
				i := number(a.Entity()) - 1
				calls[i]++
				if i == culprit {
					panic(io.EOF)
				}
			}
			params := bt.With(struct{ N int }{})
			r.leaves.Condition("Test", func(a bt.Agent) bool { call(a); return true }, params)
			r.leaves.Action("Act", func(a bt.Agent) bt.Status { call(a); return bt.Success }, params)
			crowd := r.spawnMany(agents, r.add("vars: {n: 0}\nroot: {"+leaf+"}"))

			for culprit = range crowd {
				var fault *systems.Fault
				require.ErrorAs(t, r.ai.Update(rigStep), &fault, leaf)
				require.Equal(t, crowd[culprit], fault.Entity, leaf)
				for i, e := range crowd {
					require.Equal(t, culprit+1, calls[i], leaf)
					require.Equal(t, i == culprit, r.stateOf(e).Status() == bt.Failure, leaf)
				}
			}
		}
	}
}

func TestPanicKeepsItsStackAndCause(t *testing.T) {
	r := newRig(t, systems.Workers(2), systems.BlockSize(4))
	r.leaves.Condition("Boom", func(bt.Agent) bool { panic(io.EOF) })
	agents := r.spawnMany(40, r.add("root: {condition: Boom}"))
	err := r.ai.Update(rigStep)
	require.ErrorIs(t, err, io.EOF)
	assert.ErrorContains(t, err, fmt.Sprintf("entity %d:", firstID))
	assert.ErrorContains(t, err, "fault_test.go")
	assert.Equal(t, bt.Failure, r.stateOf(agents[39]).Status())
}

func TestFaultFailsAWholeBatch(t *testing.T) {
	for name, spoil := range map[string]func([]bt.Status){
		"panic":     func([]bt.Status) { panic("no") },
		"no status": func(results []bt.Status) { results[1] = 0 },
	} {
		r := newRig(t)
		r.leaves.BatchAction("Many", func(_ bt.Batch, results []bt.Status) {
			for i := range results {
				results[i] = bt.Running
			}
			spoil(results)
		}, bt.OnEnd(func(a bt.Agent, why bt.Outcome) { r.note(a, "%s", why) }))
		r.spawnMany(3, r.add("root: {action: Many}"))
		require.Error(t, r.ai.Update(rigStep), name)
		assert.Equal(t, "1:faulted, 2:faulted, 3:faulted", r.logged(), name)
	}
}

func TestFaultsOfHooksAndHandlersAreReported(t *testing.T) {
	r := newRig(t)
	event := bt.NewEvent(r.leaves, func(_, _ ecs.Entity, _ int) { panic("in the handler") })
	r.leaves.Action("Noisy", func(a bt.Agent) bt.Status { event.Send(a, a.Entity(), 1); return bt.Success },
		bt.OnEnd(func(bt.Agent, bt.Outcome) { panic("in the hook") }))
	e := r.spawn(r.add("root: {action: Noisy}"))
	err := r.ai.Update(rigStep)
	assert.ErrorContains(t, err, "in the handler")
	assert.ErrorContains(t, err, "in the hook")
	assert.Equal(t, bt.Success, r.stateOf(e).Status())
}

func TestAddReportsEverythingAtOnce(t *testing.T) {
	r := newRig(t)
	bt.Read[Traits](r.leaves)
	bt.NewVar[bool](r.leaves, "n")
	r.leaves.Action("Go", func(bt.Agent) bt.Status { return bt.Success }, bt.With(struct {
		Speed float64
		Count uint8
		Found bt.Var[int] `bt:",out"`
	}{}))
	r.leaves.Action("Run", func(bt.Agent) bt.Status { return bt.Success })
	r.leaves.Action("Leaky", func(bt.Agent) bt.Status { return bt.Success }, bt.Scratch[struct{ S []int }]())
	_, err := r.ai.Add(r.bake(`vars: {n: 1, flag: true}
root:
  sequence:
    - action: Wim
    - condition: Win
    - {action: Go, with: {speed: fast, count: 300, found: 2}}
    - {action: Go, with: {sped: 1, speed: $flag}}
    - {action: Win, with: {a: 1}}
    - check: Treits.HP > 1
    - check: Traits.Hp > 1
    - check: Traits.Levels[4] > 1
    - check: Traits.Angry > 1
    - check: Traits.Name == "x"
    - set: {flag: Traits.HP}
`))
	for _, want := range []string{
		`action "Run": the name is registered already`,
		`holds a []int`,
		`variable "n" has type int, but the game's Var has type bool`,
		`main.bt.yaml:4:7: tree "main", node 1 (action Wim): unknown action "Wim" (did you mean "Win"?)`,
		`"Win" is registered as an action, but used as a condition`,
		`parameter "speed": got "fast", want a number`,
		`parameter "count": got 300, want a whole number that fits uint8`,
		`parameter "found": the leaf writes it`,
		`no parameter "sped" (did you mean "speed"?)`,
		`$flag has type bool, want float`,
		`takes no parameters`,
		`no component Treits (did you mean "Traits"?)`,
		`no exported field Hp (did you mean "HP"?)`,
		`index [4] is outside [4]float32`,
		`">" does not take (bool, int)`,
		`Traits.Name has type string`,
		`flag: the expression has type int, want bool`,
	} {
		assert.ErrorContains(t, err, want)
	}
	assert.Nil(t, r.ai.Tree("main"))
}

func TestUpdateRefusesBadCalls(t *testing.T) {
	r := newRig(t)
	assert.ErrorContains(t, r.ai.Update(-1), "cannot advance")
	query := r.world.Query(ecs.All())
	assert.ErrorContains(t, r.ai.Update(rigStep), "locked")
	query.Close()
	assert.Zero(t, r.ai.Now())
	_, err := r.ai.Add(nil)
	assert.ErrorContains(t, err, "nil")
	assert.ErrorIs(t, r.ai.Stop(r.world.NewEntity()), systems.ErrNoAgent)
}

func TestTwoLimitsForOneSemaphoreAreAnError(t *testing.T) {
	r := newRig(t)
	r.add("name: a\nroot: {semaphore: s, max: 1, do: {action: Run}}")
	_, err := r.ai.Add(r.bake("name: b\nroot: {semaphore: s, max: 2, do: {action: Run}}"))
	assert.ErrorContains(t, err, `max 2 here, but 1 in tree "a"`)
}

func TestHandlesOfOtherLeavesAreFaults(t *testing.T) {
	r := newRig(t)
	other := bt.NewLeaves(r.world)
	foreignColumn, foreignVar := bt.Write[packOf](other), bt.NewVar[bt.Vec3](other, "far")
	bt.Write[Traits](r.leaves)
	bt.NewVar[bool](r.leaves, "near")
	r.leaves.Condition("Column", func(a bt.Agent) bool { return foreignColumn.Of(a) == nil })
	r.leaves.Condition("Var", func(a bt.Agent) bool { return foreignVar.Get(a).Z > 0 })
	r.spawn(r.add("vars: {near: true}\nroot: {selector: [{condition: Column}, {condition: Var}]}"), ecs.ComponentID[Traits](r.world))
	err := r.ai.Update(rigStep)
	assert.ErrorContains(t, err, "has no component systems_test.packOf")
	assert.ErrorContains(t, err, "belongs to other Leaves")
}

func TestWorkerOutlivesGoexit(t *testing.T) {
	r := newRig(t, systems.Workers(2), systems.BlockSize(1))
	var both sync.WaitGroup
	both.Add(2)
	exiting := true
	r.leaves.Action("Exit", func(bt.Agent) bt.Status {
		if exiting {
			both.Done()
			both.Wait() // so that each worker takes one agent
			runtime.Goexit()
		}
		return bt.Success
	})
	agents := r.spawnMany(2, r.add("root: {action: Exit}"))
	var caller sync.WaitGroup
	caller.Go(func() { _ = r.ai.Update(rigStep) })
	caller.Wait()

	exiting = false
	assert.ErrorContains(t, r.ai.Update(rigStep), "action Exit")
	assert.Equal(t, bt.Success, r.stateOf(agents[1]).Status())
}

func TestSaveNoticesAnotherKindOfFloat(t *testing.T) {
	start := func(memory bt.Option) *rig {
		r := newRig(t)
		r.leaves.Action("Keep", func(bt.Agent) bt.Status { return bt.Running }, memory)
		r.spawn(r.add("root: {action: Keep}"))
		return r
	}
	var save bytes.Buffer
	require.NoError(t, start(bt.Scratch[float32]()).ai.Save(&save))
	assert.ErrorContains(t, start(bt.Scratch[float64]()).ai.Restore(&save), "RestartChanged")
}

func TestUnmadeHandlesAreFaultsInHooksAndScorers(t *testing.T) {
	for want, use := range map[string]func(bt.Agent){
		"leaf reads parameters": func(a bt.Agent) { bt.Params[Traits]{}.Of(a) },
		"leaf uses memory":      func(a bt.Agent) { bt.Memory[int64]{}.Of(a) },
	} {
		r := newRig(t)
		r.leaves.Hook("Use", use)
		r.leaves.Scorer("Score", func(a bt.Agent) float64 { use(a); return 1 })
		store, err := load.Bytes("body.bt.yaml", []byte("machine: body\nstates: {idle: {}, asked: {enter: Use}, told: {enter: Use}}"))
		require.NoError(t, err)
		bodies := systems.NewBodies(r.ai)
		machine, err := bodies.Add(store.Machine("body"))
		require.NoError(t, err)
		e := r.spawn(r.add("root: {request_state: asked}"), ecs.ComponentID[bt.Body](r.world))
		*rigGet[bt.Body](r, e) = machine.Body()

		assert.ErrorContains(t, r.ai.Update(rigStep), want, "a hook that a node runs")
		_, err = bodies.Request(e, bt.Intern("told"), true)
		assert.ErrorContains(t, err, want, "a hook outside a tick")
		require.NoError(t, r.ai.SetTree(e, r.add("name: other\nroot: {utility: [{action: Run, score: Score}]}")))
		assert.ErrorContains(t, r.ai.Update(rigStep), want, "a scorer")
	}
}

func TestHasAvoidsTheFaultOfAMissingComponent(t *testing.T) {
	r := newRig(t)
	traits := bt.Read[Traits](r.leaves)
	r.leaves.Condition("Unhurt", func(a bt.Agent) bool { return traits.Has(a) && traits.Of(a).HP == traits.Of(a).Max })
	tree := r.add("root: {condition: Unhurt}")
	with, without := r.spawn(tree, ecs.ComponentID[Traits](r.world)), r.spawn(tree)
	r.tick(1)
	assert.Equal(t, bt.Success, r.stateOf(with).Status())
	assert.Equal(t, bt.Failure, r.stateOf(without).Status())
}
