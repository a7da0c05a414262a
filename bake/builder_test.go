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

func TestBuilderSaysAllAdditions(t *testing.T) {
	search := &b.Tree{
		Name:   "search",
		Params: []b.Variable{{Name: "pause", Default: time.Second}, {Name: "found", Type: blob.TypeInt, Out: true}},
		Root:   b.Sequence(b.Wait("$pause"), b.Set("found", "$found + 1")),
	}
	pause := &b.Tree{Name: "pause", Params: []b.Variable{{Name: "for", Type: blob.TypeDuration}}, Root: b.Subtree("search").With("pause", "$for")}
	walk := b.Action("MoveTo").With("to", "$at")
	additions := &b.Tree{
		Name: "additions",
		Vars: []b.Variable{
			{Name: "foe", Type: blob.TypeEntity}, {Name: "at", Type: blob.TypeVec2}, {Name: "i", Default: 0}, {Name: "loot", Default: 0},
			{Name: "mode", Default: "passive", Values: []string{"passive", "aggressive"}},
		},
		Root: b.ReactiveSelector(
			b.Guard(b.Check("has(Stunned)"), b.Always("running")),
			b.Guard(b.Check("has(Order)"), b.RestartOn("Order.At", b.Action("MoveTo").Bind("to", "Order.At"))),
			b.Guard(b.Best("Senses.Visible", "$foe", "-distance(Pos, $foe.Pos)").Where("$foe.Health.HP > 0"),
				b.Switch("Gear.Weapon",
					b.Action("Shoot").With("target", "$foe").Case("bow"),
					b.Action("Slash").With("target", "$foe").Case("sword", "axe"),
					b.Action("Flee")).Reactive()).Every("250ms"),
			b.OnSignal("noise", walk).As("$at").Within(5*time.Second).Restart(),
			b.Guard(b.Check("alive(Needs.Seat)"), b.Run("Needs.Seat.Smart.Tree").With("found", "$loot").Bind("pause", "Gear.Reload * 2")),
			b.Sequence(
				b.Signal("noise").As("$at").Within("1s"),
				b.WaitFor("noise").As("$at"),
				b.Check("has($foe.Stunned) or has(Senses.Enemy.Stunned) or target($foe.MemberOf) == target(MemberOf)"),
				b.Check("$mode in [passive, aggressive] and Gear.Weapon not in [fists] and not resource(Weather).Night"),
				b.Check("Gear.Weapon == bow and Senses.Enemy.Health.HP < 3 and now() > 1m"),
				b.Set("at", "normalize(Route.Points[$i]) * length($at)").With("mode", "aggressive").
					With("i", "floor(dot($at, Pos) + Route.Points[len(Route.Points) - 1].X)"),
				b.WaitBetween("Gear.Reload", "Gear.Reload * 2"),
				b.Semaphore("seat", b.Subtree("pause").Bind("for", "Gear.Reload").Named("rest")).Per("Needs.Seat").Max("len(Senses.Visible) + 1"),
				b.Reset("round"),
				b.Action("Missing").Disabled(),
				b.Utility(b.Action("Flee").Score("curve(Health.HP / 100, [[0, 1], [0.5, 0.2], [1, 0]])"))),
			b.Service(time.Second, b.Set("i", "$i + 1"),
				b.Resumable("forever", b.ForEach("target(MemberOf).Route.Points", "$at", b.Resumable("5s", walk)).SameTick()).Key("round"))),
	}
	built, err := additions.Bake(pause, search)
	require.NoError(t, err)
	written, err := load.Files("../testdata/golden/additions.btb")
	require.NoError(t, err)
	assert.Equal(t, written.Named("additions").Hash(), built.Hash())

	calls := built.Calls()
	require.Len(t, calls, 2)
	assert.Equal(t, []string{"rest", "pause.", "search."}, []string{calls[0].Label, calls[0].Prefix, calls[1].Prefix})
	assert.Equal(t, []blob.Param{{Name: "found", Out: true}, {Name: "pause"}}, written.Named("search").Params())
}

func TestOnlyWhatNeedsVersion2GetsIt(t *testing.T) {
	const action = "{action: A}"
	for source, want := range map[string]byte{
		"params: {p: 1s}\nroot: {wait: $p}":                                                                                      1,
		"root: {check: A.B.C.D == word}":                                                                                         1,
		"root: {name: x, subtree: s}\n---\n{name: s, root: {wait: 1s}}":                                                          1,
		"params: {p: {type: int, out: true}}\nroot: {set: {p: 1}}":                                                               2,
		"root: {subtree: s}\n---\n{name: s, root: {subtree: u}}\n---\n{name: u, root: " + action + "}":                           2,
		"root: {guard: {subtree: s, bind: {p: A.B}}, do: " + action + "}\n---\n{name: s, params: {p: 0}, root: {check: $p > 0}}": 2,
		"root: {wait: A.B}":                                  2,
		"root: {signal: s, within: 1s}":                      2,
		"root: {check: now() > 1s}":                          2,
		"root: {action: A, bind: {p: 1}}":                    2,
		"root: {semaphore: s, per: A.B, do: " + action + "}": 2,
		"root: {run: other}":                                 2,
	} {
		store, err := load.Bytes("t", []byte(source))
		require.NoError(t, err)
		assert.Equal(t, want, store.Encode()[len(blob.Magic)], source)
		again, problems := b.Bake(b.Unbake(store))
		require.NoError(t, problems.Err(), source)
		assert.Equal(t, store.Named("t").Hash(), again.Named("t").Hash(), source)
	}
}
