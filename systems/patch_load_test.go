package systems_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func (p *patient) load(saved []byte, options ...systems.LoadOption) error {
	return p.ai.Restore(bytes.NewReader(saved), options...)
}

// savedAfter plays two frames of one agent, and returns the save and the next game.
func (p *patient) savedAfter(source string) ([]byte, *patient) {
	p.begin(source, 1)
	p.tick(2)
	return p.saved(), p.successor()
}

func TestARenamedTreeIsMapped(t *testing.T) {
	for _, root := range []string{"{action: Steps}", "{sequence: [say x, {action: Steps}]}"} {
		saved, next := newPatient(t, true).savedAfter("{action: Steps}")
		next.install(patchA + patchCallee + root)
		require.NoError(t, next.ai.Release(next.ai.Tree("main")))
		assert.ErrorContains(t, next.load(saved, systems.Migrate()), `it needs the tree "main", which has not been added; the option MapTree`)
		assert.ErrorContains(t, next.load(saved, systems.MapTree("main", "jop")), `it needs the tree "jop"`)
		require.NoError(t, next.load(saved, systems.MapTree("main", "job")))
		assert.Equal(t, "step 3 after 200ms", next.frames(1))
	}
}

func TestATreeThatIsMappedToNoneIsEnded(t *testing.T) {
	saved, next := newPatient(t, true).savedAfter("{finally: say release, do: {semaphore: gate, do: {run: job}}}" + patchCallee + patchA)
	require.NoError(t, next.load(saved, systems.MapTree("main", ""), systems.MapTree("job", "")))
	assert.Equal(t, "1:A halted, 1:release", next.logged())
	assert.Equal(t, "0 continued, 1 restarted\nrestarted 1: tree \"main\" is gone, and none takes its place", next.ai.LastMigration().String())
	assert.Zero(t, *next.stateOf(next.agents[0]))
	assert.Zero(t, next.usage())
	assert.Empty(t, next.tick(1))
}

func TestACalleeThatIsMappedToNoneEndsOnlyItsCall(t *testing.T) {
	const source = "vars: {task: job}\nroot: {parallel: [{action: A}, {run: $task}]}"
	saved, next := newPatient(t, true).savedAfter(source + patchCallee + patchB)
	require.NoError(t, next.install(source).load(saved, systems.MapTree("job", "")))
	assert.Equal(t, "1:B halted", next.logged())
	assert.Contains(t, next.ai.LastMigration().String(), `tree "job" is gone`)
}

// Relic is a component that only the old game has.
type Relic struct {
	Power int
	Marks [2]int
}

func TestASaveOutlivesLeavesComponentsAndStates(t *testing.T) {
	old := newPatient(t, true)
	old.leaves.Action("Pray", func(bt.Agent) bt.Status { return bt.Running }, bt.Scratch[[3]ecs.Entity](), bt.Timed(), bt.With(struct{ Zeal int }{}))
	old.leaves.Parent("Chant", func(_ bt.Agent, c bt.Children) bt.Status { return c.Tick(0) }, bt.Scratch[bool]())
	old.leaves.Scorer("Faith", func(bt.Agent) float64 { return 1 })
	old.leaves.Action("Tidy", func(bt.Agent) bt.Status { return bt.Success }, bt.With(struct{ Broom, Room int }{}))
	bt.Read[Relic](old.leaves)
	old.begin(`vars: {n: 0, mark: 0, omen: {type: int, scope: shared}}
root:
  finally: {sequence: [{action: Pray}, {set: {omen: 1}}, {action: Tidy, with: {broom: 1, room: 2}}, say $n]}
  do:
    parallel:
      - sequence: [{set: {n: Relic.Power + 7}}, {utility: [{custom: Chant, children: [{action: A}], score: {scorer: Faith}}]}]
      - restart_on: Relic.Power
        do: {semaphore: altar, per: Relic.Power + 1, do: {action: Pray, bind: {zeal: Relic.Power}}}
      - {for_each: Relic.Marks, as: $mark, do: {wait_state: kneel}}
      - {wait: 1s * (Relic.Power + 1)}
---
machine: monk
states: {kneel: {exit: OutA}}
`, 1)
	monk, err := old.bodies.Add(old.bakeAll(patchA + "\n---\nmachine: monk\nstates: {kneel: {exit: OutA}}").Machines()[0])
	require.NoError(t, err)
	old.world.Add(old.agents[0], ecs.ComponentID[Relic](old.world), ecs.ComponentID[bt.Body](old.world))
	*rigGet[bt.Body](old.rig, old.agents[0]) = monk.Body()
	require.Equal(t, "A start|", old.frames(2))

	next := old.successor()
	room := bt.With(struct{ Room int }{})
	next.leaves.Action("Tidy", func(a bt.Agent) bt.Status {
		next.note(a, "room %d", room.Of(a).Room)
		return bt.Success
	}, room)
	next.install("vars: {n: 0}\nroot: {sequence: [say $n, {action: B}]}")
	require.NoError(t, next.load(old.saved(), systems.MapMachine("monk", "")))
	assert.Equal(t, "1:OutA, 1:A halted, 1:room 2, 1:7", next.logged())
	assert.Equal(t, "7, B start", next.frames(1))
	assert.Zero(t, *rigGet[bt.Body](next.rig, next.agents[0]))
	assert.Equal(t, [2]int{1, 0}, next.usage())
}

// digger registers an action that sets its memory, and logs it when it ends.
func digger[T any](p *patient, set T) *patient {
	memory := bt.Scratch[T]()
	p.leaves.Action("Dig", func(a bt.Agent) bt.Status {
		if a.Starting() {
			*memory.Of(a) = set
		}
		return bt.Running
	}, memory, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { p.note(a, "%+v", *memory.Of(a)) }))
	return p
}

func TestAChangeInAnActionsMemoryIsNoticed(t *testing.T) {
	const source = "{action: Dig}"
	old := digger(newPatient(t, true), struct{ Hole, Depth int }{Hole: 3, Depth: 9})
	saved, _ := old.savedAfter(source)
	for want, next := range map[string]*patient{
		"1:{Depth:9 Hole:3}": digger(old.successor(), struct{ Depth, Hole int }{}),
		"1:{Wet:false Hole:3 Depth:[]}": digger(old.successor(), struct {
			Wet   bool
			Hole  int8
			Depth [0]int
		}{}),
	} {
		assert.ErrorContains(t, next.install(source).load(saved), "memory of the leaves")
		require.NoError(t, next.load(saved, systems.Migrate()))
		assert.Equal(t, want, next.logged(), "the end hook finds the fields by name")
		assert.Contains(t, next.ai.LastMigration().String(), "(action Dig) has other memory or options now")
	}
	renamed := digger(old.successor(), struct{ Pit, Depth int }{}).install(source)
	require.NoError(t, renamed.load(saved))
	require.NoError(t, renamed.ai.Stop(renamed.agents[0]))
	assert.Equal(t, "1:{Pit:3 Depth:9}", renamed.logged())
}

func TestANumberThatOutgrowsItsMemoryRestartsItsAgent(t *testing.T) {
	type (
		wide   struct{ Hole, Depth int }
		narrow struct{ Hole, Depth int8 }
	)
	const (
		direct  = "{sequence: [{action: Dig}]}"
		edited  = "{sequence: [{action: Dig}, say x]}"
		calling = "{run: '\"job\"'}\n---\nname: job\nroot: {action: Dig}"
		cause   = "(action Dig) has memory that is now too small for a saved number"
	)
	for _, sources := range [][2]string{{direct, direct}, {direct, edited}, {calling, calling}} {
		old := digger(newPatient(t, true), wide{Hole: 3, Depth: 300})
		saved, next := old.savedAfter(sources[0])
		exported, err := old.ai.Export(old.agents[0])
		require.NoError(t, err)
		digger(next, narrow{Hole: 1}).install(sources[1])
		if sources[0] == sources[1] {
			assert.ErrorContains(t, next.load(saved), cause+"; the option Migrate")
		}
		restarts := func(err error) {
			require.NoError(t, err)
			assert.Contains(t, next.ai.LastMigration().String(), cause)
			assert.Len(t, next.ai.LastMigration().Restarted, 1)
			assert.Equal(t, "1:{Hole:3 Depth:0}", next.logged(), "the end hook finds what fits")
			next.tick(1)
			require.NoError(t, next.ai.Stop(next.agents[0]))
			assert.Equal(t, "1:{Hole:1 Depth:0}", next.logged())
		}
		restarts(next.load(saved, systems.Migrate()))
		restarts(next.ai.Import(next.agents[0], exported, systems.Migrate()))
	}

	saved, next := digger(newPatient(t, true), wide{Hole: 3, Depth: -9}).savedAfter(direct)
	require.NoError(t, digger(next, narrow{}).install(direct).load(saved))
	require.NoError(t, next.ai.Stop(next.agents[0]))
	assert.Equal(t, "1:{Hole:3 Depth:-9}", next.logged(), "numbers that fit go on")
}

func TestASaveMayReceiveASignalThatTheGameHasDropped(t *testing.T) {
	old := newPatient(t, true)
	bt.NewSignal[int](old.leaves, "noise")
	saved, next := old.savedAfter("vars: {n: 0}\nroot: {sequence: [{action: A}, {signal: noise, as: $n}]}")
	require.NoError(t, next.install("{sequence: [{action: A}]}").load(saved, systems.Migrate()))
	assert.Equal(t, next.agents, next.ai.LastMigration().Continued)
}

func TestASharedIntBecomesAFloat(t *testing.T) {
	const source = "vars: {gold: {type: %s, scope: shared}}\nroot: {sequence: [{set: {gold: %s}}, {wait: 200ms}, %s]}"
	saved, next := newPatient(t, true).savedAfter(fmt.Sprintf(source, "int", "50", "say $gold"))
	require.NoError(t, next.install(fmt.Sprintf(source, "float", "50", "say $gold")).load(saved, systems.Migrate()))
	assert.Equal(t, "50", next.frames(1))

	other := next.successor().install(fmt.Sprintf(source, "bool", "true", "say x"))
	require.NoError(t, other.load(saved, systems.Migrate()))
	assert.Equal(t, []string{`shared variable "gold" has changed from int to bool`}, other.ai.LastMigration().Dropped)
}

func TestAFailedMigrationLeavesTheSystemAsItWas(t *testing.T) {
	old := newPatient(t, true)
	old.begin("{finally: say release, do: {cooldown: 1s, key: old, do: {parallel: [{action: A}, {wait_for: bell, within: 1s}]}}}", 2)
	old.tick(1)
	saved, next := old.saved(), old.successor()
	next.install("{run: job}" + patchCallee + patchB)
	next.spawn(next.ai.Tree("main"))
	next.world.RemoveEntity(next.agents[1])
	next.tick(1)
	before := next.saved()

	assert.ErrorContains(t, next.load(saved, systems.Migrate()), "is not in the world")
	for cut := 5; cut < len(saved)-6; cut += 7 {
		assert.Error(t, next.load(resealed(saved[:len(saved)-cut]), systems.Migrate()))
	}
	assert.Empty(t, next.logged())
	assert.Equal(t, before, next.saved())
}

func TestAnImportedAgentMigrates(t *testing.T) {
	old := newPatient(t, true)
	old.begin("{finally: say release, do: {semaphore: gate, do: {action: Steps}}}", 1)
	old.tick(2)
	exported, err := old.ai.Export(old.agents[0])
	require.NoError(t, err)

	next := newPatient(t, true).install("{sequence: [say x, {finally: say tidy, do: {semaphore: gate, do: {action: Steps}}}]}")
	first, second := next.world.NewEntity(), next.world.NewEntity()
	assert.ErrorContains(t, next.ai.Import(first, exported), "Migrate lets them go on")
	require.NoError(t, next.ai.Import(first, exported, systems.Migrate()))
	assert.Equal(t, []ecs.Entity{first}, next.ai.LastMigration().Continued)
	require.NoError(t, next.ai.Import(second, exported, systems.Migrate()))
	assert.Equal(t, []systems.Restart{{Entity: second, Reason: "a permit that it held is not free here"}}, next.ai.LastMigration().Restarted)
	assert.Equal(t, "2:release", next.logged())
	assert.Contains(t, next.tick(1), "1:step 3 after 200ms")
	assert.Equal(t, [2]int{2, 1}, next.usage())
}

func TestASaveOfVersion1MigratesAsFarAsItCan(t *testing.T) {
	needEntityOne(t)
	source, saved := string(readGoldenFile(t, "saved.bt.yaml")), readGoldenFile(t, "world.save")
	same := goldenRealm(t).rebuild(goldenDump(t))
	require.NoError(t, same.restore(saved, systems.Migrate()))
	assert.Equal(t, "0 continued, 0 restarted", same.ai.LastMigration().String())
	counts := map[ecs.Entity]int{}
	for _, row := range same.rows() {
		counts[row.Entity] = same.countOf(row.Entity)
	}
	assert.Equal(t, correctedFuture(t, "world"), playOnGoldenWorld(same))

	names := bakeRealm(t, source).Trees()
	r := newRealm(t)
	asFloat := bt.NewVar[float64](r.leaves, "count")
	r.add(bakeRealm(t, "name: heir\nvars: {count: 0.5}\nroot: {wait: 1s}"), 0).rebuild(goldenDump(t))
	options := []systems.LoadOption{systems.MapMachine("body", "")}
	for _, tree := range names {
		options = append(options, systems.MapTree(tree.Name(), "heir"))
	}
	require.NoError(t, r.restore(saved, options...))
	report := r.ai.LastMigration()
	assert.Len(t, report.Restarted, 2*len(counts))
	assert.Contains(t, report.String(), "a save of format version 1 does not hold the old one: no end hook")
	assert.Contains(t, strings.Join(report.Dropped, "\n"), `variable "prey" is gone`)
	for e, count := range counts {
		value, err := asFloat.Load(e)
		require.NoError(t, err)
		assert.Equal(t, float64(count), value)
	}

	for _, tree := range names {
		options = append(options, systems.MapTree(tree.Name(), ""))
	}
	require.NoError(t, r.restore(saved, options...))
	assert.Zero(t, r.usage())
	assert.Contains(t, r.ai.LastMigration().String(), "does not hold it, so no end hook")
}
