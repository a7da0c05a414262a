package importtest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/internal/lang/textfile"
	"github.com/thicket/thicket/internal/runtime/foreign"
	"github.com/thicket/thicket/systems"
)

// refusals gives what the error must name, for each file that may be refused.
var refusals = map[string]string{
	"demo.xml":                  "joining text",
	"subtree_test_fail.xml":     `unknown tree "ThisOne"`,
	"request_teleoperation.xml": `unknown tree "Close Gripper"`,
	"cabot_navigate.xml":        "ros_pkg",
	"task5.xml":                 "num_attempts",
}

// TestCorpus bakes trees from public projects. THICKET_CORPUS names a folder
// with those and a MANIFEST.tsv that lists them.
func TestCorpus(t *testing.T) {
	folder := os.Getenv("THICKET_CORPUS")
	if folder == "" {
		t.Skip("THICKET_CORPUS is not set")
	}
	manifest, err := os.ReadFile(filepath.Join(folder, "MANIFEST.tsv"))
	require.NoError(t, err)
	good, baked := map[string]int{}, map[string]int{}
	for _, row := range strings.Split(strings.TrimSpace(string(manifest)), "\n")[1:] {
		columns := strings.Split(row, "\t")
		path, format, kind, expect := filepath.Join(folder, columns[0]), columns[1], columns[5], columns[8]
		if kind == "support" {
			continue
		}
		t.Run(columns[0], func(t *testing.T) {
			r := load.Loader{}.Load(path)
			if kind == "tree" && expect == "ok" {
				if good[format]++; r.Store != nil {
					baked[format]++
				}
			}
			if construct, refused := refusals[filepath.Base(path)]; refused {
				require.ErrorContains(t, r.Problems.Err(), construct)
				return
			}
			require.NoError(t, r.Problems.Err())
			RequireConverts(t, r)
			if kind == "tree" {
				requireNothingDropped(t, r, path, format)
			}
			for _, tree := range r.Store.Trees() {
				requireRuns(t, tree, strings.Contains(path, "nav2_bt_navigator"))
			}
		})
	}
	t.Logf("baked %v of %v", baked, good)
	assert.Equal(t, good["behavior3"], baked["behavior3"])
	assert.Equal(t, good["xnode"], baked["xnode"])
	assert.GreaterOrEqual(t, 100*baked["btcpp"], 95*good["btcpp"])
}

// needRobot lists the parents of Nav2 that a game has to write.
var needRobot = []string{"DistanceController", "SpeedController", "GoalUpdater", "PathLongerOnApproach"}

// requireRuns adds a tree to a system whose leaves take any parameters, and ticks it.
func requireRuns(t *testing.T, baked *blob.Tree, nav2 bool) {
	world := ecs.NewWorld()
	leaves, bound := bt.NewLeaves(&world), map[string]bool{}
	for i := range baked.Len() {
		n := baked.Node(i)
		name, open := baked.Data(n.DataID).Name, bt.With(map[string]any{})
		if bound[name] || nav2 && n.Type == blob.KindCustom && !slices.Contains(needRobot, name) || foreign.Reserved(name) {
			continue
		}
		switch n.Type {
		case blob.KindCondition, blob.KindLeaf:
			leaves.Condition(name, func(bt.Agent) bool { return true }, open)
		case blob.KindAction:
			leaves.Action(name, func(bt.Agent) bt.Status { return bt.Success }, open)
		case blob.KindCustom:
			leaves.Parent(name, func(_ bt.Agent, c bt.Children) bt.Status { return c.Tick(0) }, open)
		default:
			continue
		}
		bound[name] = true
	}
	if nav2 {
		leaves.Nav2Parents()
	}
	ai := systems.NewBehaviorTree(leaves)
	tree, err := ai.Add(baked)
	require.NoError(t, err)
	agents := generic.NewMap1[bt.BehaviorTreeState](&world)
	agents.NewWith(new(tree.State()))
	for range 5 {
		require.NoError(t, ai.Update(time.Second))
	}
}

// requireNothingDropped finds the nodes of a file without the importers' help.
// Each must be the position of an authored node or of an orphan warning.
func requireNothingDropped(t *testing.T, r *load.Result, path, format string) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	text := string(data)

	covered := map[blob.Position]bool{}
	var cover func(*bake.Node)
	cover = func(n *bake.Node) {
		covered[n.Position] = true
		for _, child := range n.Children {
			cover(child)
		}
	}
	for _, tree := range r.Files[0].Trees {
		cover(tree.Root)
	}
	for _, p := range r.Problems {
		if strings.HasPrefix(p.Message, "orphan") {
			covered[p.Position] = true
		}
	}
	offsets := map[string]func(string) []int{"btcpp": xmlNodes, "behavior3": jsonNodes, "xnode": assetNodes}[format](text)
	require.NotEmpty(t, offsets)
	for _, offset := range offsets {
		at := blob.Position{File: filepath.ToSlash(path)}
		at.Line, at.Column = textfile.Place(data, offset)
		assert.True(t, covered[at], "the node at %s is dropped", at)
	}
}

func starts(pattern, text string, from int) (offsets []int) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringIndex(text, -1) {
		offsets = append(offsets, from+match[0])
	}
	return offsets
}

func xmlNodes(text string) (offsets []int) {
	text = regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat(" ", len(s)) })
	for _, tree := range regexp.MustCompile(`(?s)<BehaviorTree\b.*?</BehaviorTree>`).FindAllStringIndex(text, -1) {
		offsets = append(offsets, starts(`<\w`, text[tree[0]:tree[1]], tree[0])[1:]...)
	}
	return offsets
}

// jsonNodes relies on the IDs being long, and the editor's other keys short.
func jsonNodes(text string) []int { return starts(`"[\w-]{30,}":\s*\{`, text, 0) }

// assetNodes leaves out the root markers, which do nothing.
func assetNodes(text string) (offsets []int) {
	for _, listed := range regexp.MustCompile(`(?m)^  - \{fileID: (-?\d+)\}`).FindAllStringSubmatch(text, -1) {
		offset := strings.Index(text, "--- !u!114 &"+listed[1]+"\n")
		if _, name, _ := strings.Cut(text[offset:], "m_Name: "); !strings.HasPrefix(name, "Root") {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}
