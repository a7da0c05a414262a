package systems_test

// The tests of the package for arche run on this one too; see test/either.
// These are about what is particular to Ark.

import (
	"bytes"
	"testing"
	"time"

	archeecs "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/mlange-42/ark/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	archebt "github.com/thicket/thicket/ecs"
	archesystems "github.com/thicket/thicket/systems"
)

type (
	squad struct{ ecs.RelationMarker }
	home  struct{ ecs.RelationMarker }
)

func bake(t *testing.T, source string) *blob.Tree {
	store, err := load.Bytes("main.bt.yaml", []byte(source))
	require.NoError(t, err)
	return store.Named("main")
}

func spawn(t *testing.T, world *ecs.World, ai *systems.BehaviorTree, source string, n int) (agents []ecs.Entity) {
	tree, err := ai.Add(bake(t, source))
	require.NoError(t, err)
	for range n {
		agents = append(agents, ecs.NewMap[bt.BehaviorTreeState](world).NewEntity(new(tree.State())))
	}
	return agents
}

func TestSavesAreTheSameOnBothECSs(t *testing.T) {
	const source = "vars: {laps: 0}\nroot: {sequence: [{wait: [1s, 5s]}, {set: {laps: $laps + 1}}]}"
	world := ecs.NewWorld()
	ai := systems.NewBehaviorTree(bt.NewLeaves(world))
	spawn(t, world, ai, source, 5)

	archeWorld := archeecs.NewWorld()
	archeWorld.NewEntity() // Ark reserves the ID 1
	archeAI := archesystems.NewBehaviorTree(archebt.NewLeaves(&archeWorld))
	tree, err := archeAI.Add(bake(t, source))
	require.NoError(t, err)
	states := generic.NewMap1[archebt.BehaviorTreeState](&archeWorld)
	for range 5 {
		states.NewWith(new(tree.State()))
	}

	var first, onArk, onArche bytes.Buffer
	require.NoError(t, archeAI.Save(&first))
	for range 20 {
		require.NoError(t, ai.Update(time.Second))
		require.NoError(t, archeAI.Update(time.Second))
	}
	require.NoError(t, ai.Save(&onArk))
	require.NoError(t, archeAI.Save(&onArche))
	assert.Equal(t, onArche.Bytes(), onArk.Bytes())
	require.NoError(t, ai.Restore(&first))
	assert.Zero(t, ai.Now())
}

func TestAFilterMayNameSeveralTargets(t *testing.T) {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(world)
	var ticked []ecs.Entity
	leaves.Action("Act", func(a bt.Agent) bt.Status {
		ticked = append(ticked, a.Entity())
		return bt.Running
	})
	targets := []ecs.Entity{world.NewEntity(), world.NewEntity()}
	filter := ecs.NewFilter0(world).With(ecs.C[squad](), ecs.C[home]()).Relations(ecs.Rel[squad](targets[0]), ecs.Rel[home](targets[1]))
	ai := systems.NewBehaviorTree(leaves, systems.Filter(filter))
	agents := spawn(t, world, ai, "root: {action: Act}", 4)
	for i, e := range agents {
		ecs.NewMap2[squad, home](world).Add(e, &squad{}, &home{}, ecs.Rel[squad](targets[i/2]), ecs.Rel[home](targets[i%2]))
	}
	require.NoError(t, ai.Update(time.Second))
	assert.Equal(t, agents[1:2], ticked)

	world.RemoveEntity(targets[1])
	require.NoError(t, ai.Update(time.Second))
	assert.Len(t, ticked, 1)
}

func TestCommandsAddRelationsWithoutATarget(t *testing.T) {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(world)
	var recruit ecs.Entity
	edit := bt.Edit[squad](leaves)
	spawner := bt.NewSpawner(leaves, func(e ecs.Entity, _ int) { recruit = e }, ecs.ComponentID[squad](world))
	leaves.Action("Enlist", func(a bt.Agent) bt.Status {
		edit.Add(a, a.Entity(), squad{})
		spawner.Spawn(a, 0)
		return bt.Success
	})
	ai := systems.NewBehaviorTree(leaves)
	agent := spawn(t, world, ai, "root: {action: Enlist}", 1)[0]
	require.NoError(t, ai.Update(time.Second))
	for _, e := range []ecs.Entity{agent, recruit} {
		assert.Zero(t, ecs.NewMap[squad](world).GetRelation(e))
	}
}

func TestTheObserverIsRegisteredAgainAfterAReset(t *testing.T) {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(world)
	halts := 0
	leaves.Action("Act", func(bt.Agent) bt.Status { return bt.Running }, bt.OnEnd(func(bt.Agent, bt.Outcome) { halts++ }))
	ai := systems.NewBehaviorTree(leaves)
	for level := 1; level <= 2; level++ {
		ai.Observer().Register(world)
		agents := spawn(t, world, ai, "root: {action: Act}", 2)
		require.NoError(t, ai.Update(time.Second))
		world.RemoveEntity(agents[0])
		assert.Equal(t, level, halts)
		world.Reset()
	}
}
