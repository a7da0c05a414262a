package systems_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func (r *realm) export(e ecs.Entity) []byte {
	exported, err := r.ai.Export(e)
	require.NoError(r.t, err)
	return exported
}

// welcome imports an agent, with the game's part of it, into a bare entity.
func (r *realm) welcome(from *realm, old ecs.Entity, options ...systems.LoadOption) ecs.Entity {
	e := r.world.NewEntity(r.diary)
	require.NoError(r.t, r.ai.Import(e, from.export(old), options...))
	*r.diaryOf(e) = *from.diaryOf(old)
	r.diaryOf(e).Ticket.Entity = e
	return e
}

func TestAnImportedAgentGoesOnUnderAnyClock(t *testing.T) {
	for _, clock := range []time.Duration{0, 1700 * time.Millisecond, 1000 * time.Hour} {
		for frames := range 25 {
			home, abroad := goldenRealm(t), goldenRealm(t)
			old := home.spawn(2)[1]
			home.world.RemoveEntity(home.rows()[0].Entity)
			require.NoError(t, home.prey.Store(old, old))
			home.run(frames)

			abroad.world.Batch().New(5)
			abroad.step(clock)
			bt.NewShared[int](abroad.leaves, "tide").Store(bt.NewShared[int](home.leaves, "tide").Get())
			e := abroad.welcome(home, old)
			home.run(40)
			abroad.run(40)
			want, got := home.view()[0], abroad.view()[0]
			want.Entity, want.Diary.Ticket = e, got.Diary.Ticket
			require.Equal(t, want, got, "clock %v, after %d frames", clock, frames)
			require.Equal(t, home.usage(), abroad.usage())
		}
	}
}

func TestImportRemapsOrClearsEntities(t *testing.T) {
	home, abroad := smallRealm(t, "{wait: 1h}"), smallRealm(t, "{wait: 1h}")
	agents := home.spawn(3)
	abroad.world.Batch().New(9)
	twin := abroad.world.NewEntity()
	remap := systems.Remap(func(old ecs.Entity) ecs.Entity {
		assert.Equal(t, agents[1], old)
		return twin
	})
	arrive := func(prey ecs.Entity, options ...systems.LoadOption) (self, stored ecs.Entity) {
		require.NoError(t, home.prey.Store(agents[0], prey))
		self = abroad.welcome(home, agents[0], options...)
		stored, err := abroad.prey.Load(self)
		require.NoError(t, err)
		return self, stored
	}
	_, stored := arrive(agents[1], remap)
	assert.Equal(t, twin, stored)
	_, stored = arrive(agents[1])
	assert.Zero(t, stored)
	_, stored = arrive(ecs.Entity{}, remap)
	assert.Zero(t, stored)
	self, stored := arrive(agents[0], remap)
	assert.Equal(t, self, stored)
}

func TestImportHaltsAnAgentWhosePermitIsTaken(t *testing.T) {
	const root = "{semaphore: gate, do: {action: Toil}}"
	home, abroad := smallRealm(t, root), smallRealm(t, root)
	old := home.spawn(1)[0]
	home.run(1)
	first, second := abroad.welcome(home, old), abroad.spawn(1)[0]
	abroad.diaryOf(second).Open = 1
	require.NoError(t, abroad.ai.Import(second, home.export(old)))
	assert.Equal(t, 1, abroad.stateOf(first).Node())
	assert.Equal(t, -1, abroad.stateOf(second).Node())
	assert.Zero(t, abroad.diaryOf(second).Open)
	assert.Equal(t, [2]int{2, 1}, abroad.usage())

	// An agent that is replaced returns its permit first.
	require.NoError(t, abroad.ai.Import(first, home.export(old)))
	assert.Zero(t, abroad.diaryOf(first).Open)
	assert.Equal(t, 1, abroad.stateOf(first).Node())
	assert.Equal(t, [2]int{2, 1}, abroad.usage())
}

func TestImportReplacesOnlyWhatWasExported(t *testing.T) {
	r := goldenRealm(t)
	agents := r.spawn(4)
	host, puppet := agents[1], agents[0]
	r.run(2)
	r.world.Remove(puppet, r.state)
	require.NoError(t, r.ai.Import(host, r.export(puppet)))
	assert.Equal(t, 0, r.stateOf(host).Node())
	assert.Equal(t, "idle", (*bt.Body)(r.world.Get(host, r.body)).State().String())

	r.world.Remove(puppet, r.body)
	_, err := r.ai.Export(puppet)
	assert.ErrorIs(t, err, systems.ErrNoAgent)
}

func TestARefusedImportLeavesTheEntityAsItWas(t *testing.T) {
	home, abroad := smallRealm(t, "{sequence: [{set: {count: 7}}, {wait: 1h}]}"), smallRealm(t, "{action: Toil}")
	old, e := home.spawn(1)[0], abroad.spawn(1)[0]
	home.run(1)
	abroad.run(1)
	exported, before, seen := home.export(old), abroad.save(), abroad.view()
	assert.ErrorContains(t, abroad.ai.Import(e, exported), `the tree "a" has changed`)
	assert.ErrorContains(t, abroad.ai.Import(e, exported[:len(exported)-1]), "damaged")
	assert.ErrorContains(t, abroad.ai.Import(e, home.save()), "it holds a world, which Restore reads")
	assert.ErrorContains(t, abroad.ai.Import(e, readGoldenFile(t, "agent.save")), `needs the tree "busy"`)
	assert.ErrorIs(t, abroad.ai.Import(ecs.Entity{}, exported), systems.ErrNoAgent)
	assert.Equal(t, before, abroad.save())
	assert.Equal(t, seen, abroad.view())

	require.NoError(t, abroad.ai.Import(e, exported, systems.RestartChanged()))
	assert.Equal(t, 7, abroad.countOf(e))
	assert.Zero(t, abroad.diaryOf(e).Open)
}

func TestAnAgentCannotArriveAtANodeThatNeverRuns(t *testing.T) {
	r := newPuppet(t, "{semaphore: gate, do: {sequence: [{request_state: idle}, {always: success}, {always: running}]}}").realm
	e := r.rows()[0].Entity
	r.world.Remove(e, r.body)
	exported := r.export(e)
	// The agent's section holds only its cursor. Empty lists follow: of memos, calls, attachments, former trees, machines and bodies.
	head, found := bytes.CutSuffix(exported[:len(exported)-4], []byte{3, 0xFF, 0xFF, 3, 0, 0, 0, 0, 0, 0})
	require.True(t, found)
	for node := range byte(7) {
		err := r.ai.Import(e, resealed(slices.Concat(head, []byte{1, node, 0, 0, 0, 0, 0, 0})))
		assert.Equal(t, node == 4, err == nil, "node %d: %v", node, err)
	}
}
