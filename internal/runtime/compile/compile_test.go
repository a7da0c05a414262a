package compile_test

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/runtime/compile"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/runtimetest"
)

var update = flag.Bool("update", false, "rewrite testdata/listings.txt")

const variables = "vars: {n: 0, foe: {type: entity}, total: {type: int, scope: shared}}\nroot: "

func compiled(t *testing.T, root string) *program.Program {
	t.Helper()
	return runtimetest.NewGame().Compile(t, variables+root)
}

func TestEveryKindLowersToItsListing(t *testing.T) {
	const path = "testdata/listings.txt"
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	met := map[blob.Kind]bool{}
	for i, c := range archive.Files {
		p := compiled(t, c.Name)
		for node := range p.Nodes {
			met[p.Nodes[node].Kind] = true
		}
		if archive.Files[i].Data = []byte(p.Listing()); !*update {
			assert.Equal(t, string(c.Data), p.Listing(), c.Name)
		}
	}
	for _, kind := range kinds.All() {
		assert.True(t, kind.Baked == 0 || met[blob.Kind(kind.Baked)], "no listing has a %s", kind.Key)
	}
	if *update {
		require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
	}
}

// A loop that rests at the same node as before changes nothing but its count.
func TestNoAgentSleepsThroughALoopsCount(t *testing.T) {
	for root, want := range map[string]string{
		"{repeat: 4, do: {always: success}}":               "1 ticks",
		"{force_success: {retry: 4, do: {check: $n > 0}}}": "1 ticks",
	} {
		b := runtimetest.NewBench(t)
		b.Populate(variables+"{sequence: ["+root+", {action: Note}]}", 1)
		assert.Equal(t, []string{"", "", "", want}, []string{b.Step(), b.Step(), b.Step(), b.Step()}, root)
	}
}

func TestOnlyATreeThatCanRepeatItsTickSleeps(t *testing.T) {
	for root, sleeps := range map[string]bool{
		"{wait: 1s}": true, "{action: Ask}": true, "{wait_for: bell}": true, "{guard: {check: $n > 0}, do: {action: Ask}}": true,
		"{guard: {condition: Test}, every: 1s, do: {action: Ask}}": true,
		"{action: Act}": false, "{guard: {condition: Test}, do: {action: Ask}}": false, "{guard: {check: Unit.HP > 0}, do: {action: Ask}}": false,
	} {
		assert.Equal(t, sleeps, compiled(t, root).Code.Sleeps, root)
	}
}

func TestBranchesThatNeverRunTogetherShareTheirStorage(t *testing.T) {
	const waits = ": [{wait: 1s}, {wait: 2s}]}"
	inTurn, together := compiled(t, "{sequence"+waits), compiled(t, "{parallel"+waits)
	assert.Equal(t, inTurn.Nodes[1].Deadline, inTurn.Nodes[2].Deadline)
	assert.NotEqual(t, together.Nodes[1].Deadline, together.Nodes[2].Deadline)
	assert.ElementsMatch(t, []uint32{together.Nodes[1].Deadline, together.Nodes[2].Deadline}, together.Times)
}

func TestOnlyATreeThatHoldsOrOwesSomethingNeedsARecord(t *testing.T) {
	for root, optional := range map[string]bool{
		"{sequence: [{condition: Test}, {action: Act}]}": true, "{action: Hooked}": false, "{wait: 1s}": false, "{signal: bell}": false,
	} {
		assert.Equal(t, optional, runtimetest.NewGame().Compile(t, "root: "+root).Optional, root)
	}
}

// Generated code relies on this.
func TestTheListingDoesNotDependOnWhatLeavesStore(t *testing.T) {
	const root = "{sequence: [{action: Act, with: {n: $n}}, {cooldown: 1s, do: {wait: 1s}}]}"
	game := runtimetest.NewGame()
	game.Leaves["Act"] = program.Leaf{Acts: true, Ends: true, Timed: true, Memory: value.Array(5, 8)}
	plain, rich := compiled(t, root), game.Compile(t, variables+root)
	assert.Equal(t, plain.Listing(), rich.Listing())
	assert.Greater(t, len(rich.Pattern), len(plain.Pattern)+5)
}

func TestMarkedCodeShowsTheEntryOfEveryNode(t *testing.T) {
	p, entered := compiled(t, "{selector: [{invert: {condition: Test}}, {action: Act}]}"), []uint16{}
	for _, in := range compile.Marked(p).Instructions {
		if in.Op == program.OpMark && in.Result == 0 {
			entered = append(entered, in.Node)
		}
	}
	assert.Equal(t, []uint16{0, 1, 2, 3}, entered)
}

func TestAGuardRefusesALeafThatTurnsOutToAct(t *testing.T) {
	p, err := runtimetest.Resolve(t, runtimetest.NewGame(), "root: {guard: {leaf: Act}, do: {action: Act}}")
	require.NoError(t, err)
	assert.ErrorContains(t, compile.Compile(p), "node 0 (guard): the guard's test holds an action")
}
