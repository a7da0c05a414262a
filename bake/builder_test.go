package bake_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	b "github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

func TestBuilderSaysAllThatFilesDo(t *testing.T) {
	const ms = time.Millisecond
	stroll := &b.Tree{
		Name:   "stroll",
		Params: []b.Variable{{Name: "pause", Type: blob.TypeDuration}},
		Vars:   []b.Variable{{Name: "steps", Default: 0}},
		Root:   b.Sequence(b.Action("Wander").With("steps", b.Var("steps")), b.Wait("$pause")),
	}
	maul := b.Action("Maul").With("damage", uint8(7)).With("spread", float32(0.5)).With("loud", true).With("after", 2*time.Second).
		With("at", [2]int{1, 2}).With("on", nil).With("more", map[string][]string{"a": {"x"}})
	everything := &b.Tree{
		Name:   "everything",
		Params: []b.Variable{{Name: "reach", Default: 2.5}},
		Vars: []b.Variable{
			{Name: "rage", Default: 0.0}, {Name: "count", Default: 3}, {Name: "rest", Default: 4 * time.Second}, {Name: "mood", Default: "calm"},
			{Name: "home", Default: []int{1, 2}}, {Name: "aim", Default: []float64{0, -1, 0.5}}, {Name: "prey", Type: blob.TypeEntity},
			{Name: "port"}, {Name: "alarm", Type: blob.TypeBool, Shared: true},
		},
		Root: b.ReactiveSelector(
			b.Guard(b.Check("Health.HP <= 0"), b.Uninterruptible(b.Sequence(b.RequestState("dying").Force(), b.WaitState("dying")))).Force(),
			b.Guard(
				b.Sequence(
					b.Condition("InRange").With("target", "$prey").With("range", "$reach"),
					b.Invert(b.InState("stunned")),
					b.Selector(b.Signal("hurt"), b.Leaf("Provoked").With("by", "$port"))),
				b.Selector(
					b.Cooldown("$rest", maul).FromStart().Key("maul"),
					b.Semaphore("biters", b.Timeout("2s", b.Action("Bite"))).Per("$prey").Max(3),
					b.Semaphore("mouth", b.Limit(1, b.Chance(0.25, b.Action("Howl"))).Key("howl")).AgentScope()),
			).Every(250*ms),
			b.ReactiveSequence(
				b.Check(`not $alarm and ($mood == "calm" or $count % 2 != 0) and alive($prey) and $prey != self()`),
				b.Check("distance($home, [Pos.X, $aim.Z]) >= abs(-$rage) and $prey.Senses.V[3] < 64 and $rest > 1500ms"),
				b.Parallel(
					b.Repeat(3, b.Set("rage", "clamp($rage + 1, 0, 10)").With("count", "$count * 2 - 1")).SameTick(),
					b.Retry("forever", b.ForceFailure(b.WaitFor("bell"))),
					b.UntilFail(b.ForceSuccess(b.Always("running"))),
				).Succeed("any").Fail(2)),
			b.Utility(
				b.Timer(time.Second, b.Action("Pace")).Score("$alarm ? min($rage, 1) : max($rage / 2, 0)"),
				b.Delay(100*ms, b.Reset("maul")).Score("Hunger"),
				b.Finally(b.Custom("Twice", b.Always("success"), b.Always("failure")).With("pause", 1), b.Action("Calm")).
					Scorer("Fear", map[string]any{"of": "$prey"}),
			).Margin(0.1),
			b.Random(
				b.Subtree("stroll").With("pause", time.Second).Weight(3),
				b.RandomSelector(b.Subtree("stroll").With("pause", "$rest"), b.WaitBetween("1s", "3s").Weight(0.5)),
				b.RandomSequence(b.Action("Sniff")).Weight(0))),
	}
	built, err := everything.Bake(stroll)
	require.NoError(t, err)
	written, err := load.Files("../testdata/golden/everything.bt.yaml")
	require.NoError(t, err)
	assert.Equal(t, written.Named("everything").Hash(), built.Hash())
}

func TestBuilderMistakesNameTheirLine(t *testing.T) {
	loop := b.Invert(nil)
	loop.Children[0] = loop
	for want, root := range map[string]*b.Node{
		"needs a unit":                     b.Wait(2),
		"child 1 of invert is nil":         b.Invert(nil),
		`unknown action setting "every"`:   b.Action("A").Every("1s"),
		`wait takes no "with"`:             b.Wait("1s").With("x", 1),
		"a chan int cannot stand":          b.Action("A").With("x", make(chan int)),
		"the number NaN is out of range":   b.Chance(math.NaN(), b.Action("A")),
		"deeper than the limit":            loop,
		`unknown tree "gone"`:              b.Subtree("gone"),
		`unknown kind "wiat" (did you mea`: {Kind: "wiat", Position: b.Action("A").Position},
	} {
		_, err := (&b.Tree{Name: "t", Root: root}).Bake()
		require.ErrorContains(t, err, want)
		assert.Regexp(t, `builder_test.go:\d+: `, err.Error())
	}
}
