package systems_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// These saves have format version 3. If one of these tests fails, mend the code.

// Quarry holds what the golden miners claim.
type Quarry struct{ Seams [3]int }

// yield is the event that the end of a Dig posts.
type yield struct {
	Depth int
	Place string
	Lumps []float32
}

// mine is a realm in the plain loop, with the action Dig.
type mine struct {
	*realm
	yields []yield
}

func newMine(t testing.TB) *mine {
	m := &mine{realm: newRealm(t, systems.Seed(3))}
	dug := bt.NewEvent(m.leaves, func(_, _ ecs.Entity, y yield) { m.yields = append(m.yields, y) })
	params, diary := bt.With(struct{ Depth int }{}), bt.Write[Diary](m.leaves)
	m.leaves.Action("Dig", func(bt.Agent) bt.Status { return bt.Running }, params, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) {
		diary.Of(a).note(uint64(params.Of(a).Depth))
		dug.Post(a, yield{Depth: params.Of(a).Depth, Place: "north", Lumps: []float32{0.5, 2}})
		a.Signal(m.prey.Get(a), realmSignals[0])
	}))
	bt.Resource[Quarry](m.leaves)
	m.add(bakeRealm(t, string(readGoldenFile(t, "saved3.bt.yaml"))), 0)
	return m
}

func (m *mine) open() { ecs.AddResource(m.world, &Quarry{Seams: [3]int{4, 9, 2}}) }

// The world has time scales, changed rates, claims, calls and former trees. It was saved
// just after the removal of two agents in a Dig, whose commands wait.
func restoreGolden3World(t testing.TB) *mine {
	var dump realmDump
	require.NoError(t, json.Unmarshal(readGoldenFile(t, "world3.json"), &dump))
	m := newMine(t)
	m.rebuild(dump)
	m.open()
	require.NoError(t, m.restore(readGoldenFile(t, "world3.save")))
	return m
}

func TestTheGoldenWorldOfVersion3GoesOnAsItDid(t *testing.T) {
	needEntityOne(t)
	m := restoreGolden3World(t)
	assert.Equal(t, readGoldenFile(t, "world3.save"), m.save(), "another layout needs another version")
	require.NoError(t, m.ai.Flush())
	assert.Equal(t, []yield{{3, "north", []float32{0.5, 2}}, {5, "north", []float32{0.5, 2}}}, m.yields)
	assert.Equal(t, string(readGoldenFile(t, "world3.future")), playOnGoldenWorld(m.realm))
}

// The agent is a hasted miner at a seam, who has been an idler before.
func importGolden3Agent(t testing.TB) (*mine, ecs.Entity) {
	m := newMine(t)
	m.open()
	m.run(3)
	prey, e := m.world.NewEntity(), m.spawn(1)[0]
	require.NoError(t, m.ai.Import(e, readGoldenFile(t, "agent3.save"), systems.Remap(func(ecs.Entity) ecs.Entity { return prey })))
	return m, e
}

func TestTheGoldenAgentOfVersion3GoesOnAsItDid(t *testing.T) {
	m, e := importGolden3Agent(t)
	in, err := m.ai.Inspect(e)
	require.NoError(t, err)
	assert.Equal(t, []any{"miner", 1.5, []string{"seam for 9"}}, []any{in.Tree, in.TimeScale, in.Permits})
	m.run(60)
	assert.Equal(t, string(readGoldenFile(t, "agent3.future")), describeViews(m.view()))

	require.NoError(t, m.ai.SetTree(e, m.ai.Tree("idler")))
	yawns, err := bt.NewVar[int](m.leaves, "yawns").Load(e)
	require.NoError(t, err)
	assert.Equal(t, 8, yawns)
}
