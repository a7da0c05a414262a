package importtest

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/systems"
)

// game runs one agent of an imported tree with real leaves.
type game struct {
	t      *testing.T
	world  ecs.World
	leaves *bt.Leaves
	ai     *systems.BehaviorTree
	agent  ecs.Entity
	// log has what the leaves were given, or did.
	log []string
}

type gear int

func newGame(t *testing.T) *game {
	g := &game{t: t, world: ecs.NewWorld()}
	g.leaves = bt.NewLeaves(&g.world)
	bt.EnumValues(g.leaves, map[string]gear{"Low": 1, "High": 2, "REVERSE": -1, "neutral": 5})
	return g
}

func sequenceFile(version int, body string, others ...string) string {
	return fmt.Sprintf(`<root BTCPP_format="%d" main_tree_to_execute="M"><BehaviorTree ID="M"><Sequence>%s</Sequence></BehaviorTree>%s</root>`,
		version, body, strings.Join(others, ""))
}

// reader registers a leaf that logs its parameter "in".
func reader[T any](g *game, name string) {
	p := bt.With(struct{ In T }{})
	g.leaves.Action(name, func(a bt.Agent) bt.Status {
		g.log = append(g.log, fmt.Sprintf("%+v", p.Of(a).In))
		return bt.Success
	}, p)
}

// editor registers a leaf that logs the variable under "in", and then sets it.
func editor[T bt.Value](g *game, name string, value T) {
	p := bt.With(struct{ In bt.Var[T] }{})
	g.leaves.Action(name, func(a bt.Agent) bt.Status {
		g.log = append(g.log, fmt.Sprintf("%+v", p.Of(a).In.Get(a)))
		p.Of(a).In.Set(a, value)
		return bt.Success
	}, p)
}

// check returns what "check --leaves" says of a tree, by way of the list's file.
func (g *game) check(tree *blob.Tree) []leaflist.Problem {
	var file bytes.Buffer
	require.NoError(g.t, g.leaves.WriteList(&file))
	list, err := leaflist.Parse("leaves.json", file.Bytes())
	require.NoError(g.t, err)
	store, err := blob.NewStore([]*blob.Tree{tree}, nil)
	require.NoError(g.t, err)
	return leaflist.Check(list, store)
}

// add gives the tree to one agent.
func (g *game) add(baked *blob.Tree) error {
	g.ai = systems.NewBehaviorTree(g.leaves, systems.Workers(1))
	tree, err := g.ai.Add(baked)
	if err == nil {
		agents := generic.NewMap1[bt.BehaviorTreeState](&g.world)
		g.agent = agents.NewWith(new(tree.State()))
	}
	return err
}

// start imports a file that the check and Add must both accept.
func (g *game) start(text string) {
	g.t.Helper()
	tree := Main(g.t, Files{"t": text}.Load("t"))
	require.Empty(g.t, g.check(tree), text)
	require.NoError(g.t, g.add(tree), text)
}

// tick returns the log of one frame of 100 ms.
func (g *game) tick() string {
	g.t.Helper()
	g.log = nil
	require.NoError(g.t, g.ai.Update(100*time.Millisecond))
	return strings.Join(g.log, " ")
}

func (g *game) status() bt.Status {
	states := generic.NewMap[bt.BehaviorTreeState](&g.world)
	return states.Get(g.agent).Status()
}
