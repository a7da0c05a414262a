package systems_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// smallRealm has trees whose roots are given, and the variables that its leaves need.
func smallRealm(t testing.TB, roots ...string) *realm {
	var documents []string
	for i, root := range roots {
		documents = append(documents, smallTree(string(rune('a'+i)), root))
	}
	return newRealm(t).add(bakeRealm(t, strings.Join(documents, "---\n")), 0)
}

func smallTree(name, root string) string {
	return "name: " + name + "\nvars: {count: 0, prey: {type: entity}}\nroot: " + root + "\n"
}

func (r *realm) countOf(e ecs.Entity) int {
	count, err := r.count.Load(e)
	require.NoError(r.t, err)
	return count
}

// resealed gives changed content a valid checksum.
func resealed(content []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(content), crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli)))
}

func TestARefusedSaveLeavesTheSystemAsItWas(t *testing.T) {
	golden, saved := string(readGoldenFile(t, "saved.bt.yaml")), readGoldenFile(t, "world.save")
	content := saved[:len(saved)-4]
	newer, flipped := slices.Clone(content), slices.Clone(saved)
	newer[4] = 4
	flipped[len(flipped)/2] ^= 4
	for name, c := range map[string]struct {
		saved     []byte
		old, edit string
		want      string
	}{
		"empty":           {want: "cut short, at 0 bytes"},
		"other file":      {saved: []byte(golden), want: "not one of Thicket's"},
		"an agent":        {saved: readGoldenFile(t, "agent.save"), want: "it holds one agent, which Import reads"},
		"flipped bit":     {saved: flipped, want: "checksum does not match"},
		"cut":             {saved: saved[:len(saved)-1], want: "checksum does not match"},
		"cut and sealed":  {saved: resealed(content[:len(content)-1]), want: "malformed"},
		"trailing":        {saved: resealed(append(slices.Clone(content), 0)), want: "malformed"},
		"newer":           {saved: resealed(newer), want: "format version 4, and this release of Thicket reads up to 3"},
		"missing tree":    {saved, "name: drowsy", "name: sleepy", `needs the tree "drowsy"`},
		"changed tree":    {saved, "[1s, 3s]", "[1s, 4s]", `the tree "drowsy" has changed since; the option RestartChanged`},
		"changed machine": {saved, "lock: 200ms", "lock: 100ms", `the machine "body" has changed since`},
		"changed shared":  {saved, "tide: {type: int", "tide: {type: float", `shared variable "tide" has type int`},
	} {
		t.Run(name, func(t *testing.T) {
			source := strings.ReplaceAll(golden, c.old, c.edit)
			if name == "changed shared" {
				source = strings.Replace(source, ", tide: $tide}", "}", 1)
			}
			var twins [2]*realm
			for i := range twins {
				twins[i] = newRealm(t).add(bakeRealm(t, source), 0).rebuild(goldenDump(t))
				twins[i].spawn(8)
				twins[i].run(10)
			}
			require.ErrorContains(t, twins[0].restore(c.saved), c.want)
			for _, r := range twins {
				r.run(10)
			}
			assert.Equal(t, twins[1].view(), twins[0].view())
			assert.Equal(t, twins[1].save(), twins[0].save())
		})
	}
}

// busyRealm has agents of every golden tree, in the middle of their work.
func busyRealm(t *testing.T, agents int) *realm {
	r := goldenRealm(t)
	r.spawn(agents)
	r.run(15)
	return r
}

// With the checksum mended, a damaged save must be refused and change nothing, or
// be another save: one that is not read as the original, and that the system can run.
func TestEveryDamagedByteIsNoticed(t *testing.T) {
	r := busyRealm(t, 6)
	saved, dump := r.save(), r.dump()
	content := saved[:len(saved)-4]
	refused, ignored := 0, []int{}
	// A field of a leaf's memory may well have had another name.
	names := regexp.MustCompile(`\.(Steps|Self|Word|Luck|Odd)`).FindAllIndex(saved, -1)
	for i := range saved {
		damaged := slices.Clone(saved)
		damaged[i] ^= 1 << (i % 8)
		require.Error(t, r.restore(damaged), "byte %d", i)
		if i >= len(content) {
			continue
		}
		require.Error(t, r.restore(resealed(slices.Clone(content[:i]))), "cut at %d", i)
		if r.restore(resealed(damaged[:len(content)])) != nil {
			refused++
			require.Equal(t, saved, r.save(), "refusing byte %d changed the system", i)
			continue
		}
		inName := slices.ContainsFunc(names, func(name []int) bool { return i >= name[0] && i < name[1] })
		if !inName && bytes.Equal(saved, r.save()) {
			ignored = append(ignored, i)
		}
		// Only a leaf knows which values its memory may hold.
		if err := r.ai.Update(realmStep); err != nil {
			require.ErrorContains(t, err, "which is no status", "after byte %d", i)
		}
		require.NoError(t, r.rebuild(dump).restore(saved))
	}
	assert.LessOrEqual(t, len(ignored), len(r.trees), "only a tree's mark of a reload may make no difference: %v", ignored)
	assert.Greater(t, refused, len(content)/10)
	assert.Less(t, refused, len(content), "some bytes hold plain values")
}

func TestSavingReportsWhatStandsInTheWay(t *testing.T) {
	r, saved := smallRealm(t, "{action: Toil}"), readGoldenFile(t, "world.save")
	assert.ErrorContains(t, r.restore(saved), `needs the tree`)
	assert.ErrorContains(t, goldenRealm(t).restore(saved), "is not in the world; bring the entities back first")
	assert.ErrorContains(t, r.restore(r.save(), systems.Remap(func(e ecs.Entity) ecs.Entity { return e })), "is for Import")
	assert.ErrorIs(t, r.ai.Restore(iotest.ErrReader(io.ErrNoProgress)), io.ErrNoProgress)
	closed, w := io.Pipe()
	require.NoError(t, closed.Close())
	assert.ErrorIs(t, r.ai.Save(w), io.ErrClosedPipe)

	noMachine := newRealm(t).add(bakeRealm(t, "name: a\nroot: {always: running}"), 0)
	withMachine := newRealm(t).add(bakeRealm(t, "name: a\nroot: {always: running}\n---\nmachine: body\nstates: {idle: {}}"), 0)
	withMachine.spawn(1)
	assert.ErrorContains(t, noMachine.rebuild(withMachine.dump()).restore(withMachine.save()), `needs the machine "body"`)

	var snapshot systems.Snapshot
	assert.ErrorContains(t, r.ai.Rollback(&snapshot), "not taken of this system")
	query := r.world.Query(&r.everyone)
	defer query.Close()
	for _, err := range []error{r.ai.Save(io.Discard), r.restore(saved), r.ai.Snapshot(&snapshot), r.ai.Rollback(&snapshot)} {
		assert.ErrorContains(t, err, "locked")
	}
}

// arche calls the next generation of a free ID alive.
func TestAnEntityFromAnotherFutureIsNotAlive(t *testing.T) {
	r := smallRealm(t, "{action: March}")
	r.world.RemoveEntity(r.spawn(1)[0])
	past := r.dump()
	e := r.spawn(1)[0]
	r.run(1)
	ticket, saved := r.diaryOf(e).Ticket, r.save()
	r.rebuild(past)
	assert.ErrorContains(t, r.restore(saved), "is not in the world")
	assert.False(t, r.march.Report(ticket, bt.Success))
	assert.ErrorIs(t, r.ai.Stop(e), systems.ErrNoAgent)
}

func TestALeafWithOtherMemoryChangesItsTree(t *testing.T) {
	with := func(options ...bt.Option) *realm {
		r := newRealm(t)
		r.leaves.Action("Own", func(bt.Agent) bt.Status { return bt.Running }, options...)
		return r.add(bakeRealm(t, smallTree("a", "{action: Own}")), 0)
	}
	r := with(bt.Scratch[int]())
	r.spawn(1)
	r.run(1)
	for _, other := range []*realm{with(), with(bt.Scratch[ecs.Entity]()), with(bt.Scratch[int](), bt.Timed())} {
		assert.ErrorContains(t, other.rebuild(r.dump()).restore(r.save()), `memory of the leaves of tree "a" have changed`)
		assert.NoError(t, other.restore(r.save(), systems.RestartChanged()))
	}
}

func TestRestartChangedRestartsOnlyWhatChanged(t *testing.T) {
	const source = `
name: a
vars: {count: 0, prey: {type: entity}, retyped: 1}
root: {sequence: [{set: {count: 7, retyped: 5}}, {limit: 1, key: once, do: {always: success}}, {semaphore: gate, max: 9, do: {wait: 1h}}, {wait_for: horn}]}
---
name: b
root: {semaphore: gate, max: 9, do: {wait: 1h}}
---
machine: body
states: {idle: {duration: 100ms, next: attack}, attack: {}}
`
	old := newRealm(t).add(bakeRealm(t, source), 0)
	agents := old.spawn(2)
	same, changed := agents[0], agents[1]
	old.run(2)
	require.NoError(t, old.ai.Signal(changed, realmSignals[1]))

	r := newRealm(t).add(bakeRealm(t, `
name: a
vars: {retyped: 2.0, added: 3, count: 0}
root: {sequence: [{check: $retyped == 5 and $added == 3}, {signal: horn}, {invert: {limit: 1, key: once, do: {always: success}}}]}
---
name: b
root: {semaphore: gate, max: 9, do: {wait: 1h}}
---
machine: body
states: {idle: {}, attack: {}}
`), 0).rebuild(old.dump())
	require.NoError(t, r.restore(old.save(), systems.RestartChanged()))
	assert.Equal(t, 1, r.stateOf(same).Node())
	assert.Equal(t, -1, r.stateOf(changed).Node())
	assert.Equal(t, 7, r.countOf(changed))
	assert.Equal(t, [2]int{2, 1}, r.usage())
	r.run(1)
	assert.Equal(t, bt.Success, r.stateOf(changed).Status())
	assert.Equal(t, "attack", old.view()[0].Pose)
	assert.Equal(t, "idle", r.view()[0].Pose)
}

func TestRestoreAddsMissingComponents(t *testing.T) {
	source := busyRealm(t, 20)
	saved, dump := source.save(), source.dump()
	whole, bare := goldenRealm(t).rebuild(dump), goldenRealm(t)
	var snapshot systems.Snapshot
	strip := func() {
		bare.rebuild(dump)
		for _, row := range dump.Rows {
			bare.world.Remove(row.Entity, bare.state, bare.brain, bare.body)
		}
	}
	strip()
	for _, r := range []*realm{whole, bare} {
		require.NoError(t, r.restore(saved))
	}
	assert.Equal(t, whole.view(), bare.view())
	require.NoError(t, bare.ai.Snapshot(&snapshot))
	strip()
	require.NoError(t, bare.ai.Rollback(&snapshot))
	assert.Equal(t, whole.view(), bare.view())
}

// goingBack runs a test with each way of returning to an earlier moment.
func goingBack(t *testing.T, test func(t *testing.T, mark func(*realm) (back func() error))) {
	t.Run("restore", func(t *testing.T) {
		test(t, func(r *realm) func() error {
			saved := r.save()
			return func() error { return r.ai.Restore(bytes.NewReader(saved)) }
		})
	})
	t.Run("rollback", func(t *testing.T) {
		test(t, func(r *realm) func() error {
			var snapshot systems.Snapshot
			require.NoError(t, r.ai.Snapshot(&snapshot))
			return func() error { return r.ai.Rollback(&snapshot) }
		})
	})
}

func TestGoingBackForgetsWhatCameLater(t *testing.T) {
	goingBack(t, func(t *testing.T, mark func(*realm) func() error) {
		r := smallRealm(t, "{wait: 1h}")
		first := r.spawn(1)[0]
		r.run(1)
		back := mark(r)

		r.add(bakeRealm(t, `
name: later
vars: {count: 0, tide: {type: int, scope: shared, default: 3}}
root: {parallel: [{action: March}, {set: {tide: 9, count: 4}}, {semaphore: gate, max: 2, do: {action: Toil}}]}`), 0)
		second := r.spawn(1)[0]
		require.NoError(t, r.ai.SetTree(first, r.trees[0]))
		r.alarm.Store(true)
		r.run(1)
		require.Equal(t, [2]int{2, 2}, r.usage())
		diary := *r.diaryOf(second)

		require.NoError(t, back())
		assert.Equal(t, realmStep, r.ai.Now())
		assert.Equal(t, [2]int{1, 0}, r.usage())
		assert.Equal(t, diary, *r.diaryOf(second), "no hook runs")
		assert.Equal(t, 0, r.countOf(second))
		assert.Equal(t, 3, bt.NewShared[int](r.leaves, "tide").Get())
		assert.False(t, r.alarm.Get())
		for _, v := range r.view() {
			assert.True(t, v.Idle)
		}
	})
}

func TestASleeperKnowsItsLastTickAfterGoingBack(t *testing.T) {
	goingBack(t, func(t *testing.T, mark func(*realm) func() error) {
		r := newRealm(t)
		var delta time.Duration
		r.leaves.Action("Clock", func(a bt.Agent) bt.Status { delta = a.Delta(); return bt.Success }, bt.Timed())
		e := r.add(bakeRealm(t, smallTree("a", "{sequence: [{wait_for: horn}, {action: Clock}]}")), 0).spawn(1)[0]
		require.NoError(t, r.ai.SetRate(e, 3))
		r.run(20)
		back := mark(r)
		r.run(300)
		require.NoError(t, errors.Join(back(), r.ai.Signal(e, realmSignals[1])))
		r.run(3)
		assert.Equal(t, 3*realmStep, delta)
	})
}

func TestGoingBackNeedsItsEntitiesAndTrees(t *testing.T) {
	goingBack(t, func(t *testing.T, mark func(*realm) func() error) {
		for want, change := range map[string]func(*realm, ecs.Entity){
			"is not in the world": func(r *realm, e ecs.Entity) { r.world.RemoveEntity(e) },
			`tree "a" has`:        func(r *realm, _ ecs.Entity) { r.reload("{wait: 2h}", systems.AtOnce) },
		} {
			r := smallRealm(t, "{wait: 1h}")
			e := r.spawn(2)[0]
			back := mark(r)
			r.run(2)
			change(r, e)
			before := r.save()
			assert.ErrorContains(t, back(), want)
			assert.Equal(t, before, r.save())
		}
	})
}

func TestSnapshotsAndRollbacksAllocateNothing(t *testing.T) {
	r := goldenRealm(t)
	r.spawn(200)
	r.play(1, 0, 30)
	var snapshot systems.Snapshot
	cycle := func() {
		if r.ai.Snapshot(&snapshot) != nil {
			t.Fail()
		}
		r.run(5)
		if r.ai.Rollback(&snapshot) != nil {
			t.Fail()
		}
		r.step(time.Second)
	}
	for range 30 {
		cycle()
	}
	assert.Zero(t, testing.AllocsPerRun(1, cycle))
}
