package leaflist

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
)

const game = `{"version": 1, "leaves": [
	{"name": "Chase", "kind": "action", "params": [
		{"name": "top_speed", "type": "float", "default": 2}, {"name": "to", "type": "vec2"}, {"name": "for", "type": "duration"},
		{"name": "say", "type": "symbol"}, {"name": "extra", "type": "any"}, {"name": "result", "type": "float", "out": true}]},
	{"name": "Walk", "kind": "intent"}, {"name": "Near", "kind": "condition"}, {"name": "Fear", "kind": "scorer"},
	{"name": "Twice", "kind": "parent"}, {"name": "Roar", "kind": "hook"}]}`

func TestCheck(t *testing.T) {
	list, err := Parse("leaves.json", []byte(game))
	require.NoError(t, err)
	const tree = "vars: {n: 0, f: 0.0}\nroot: "
	for source, want := range map[string]string{
		tree + "{action: Chase, with: {TopSpeed: $n, to: [1, 2], for: 2 s, say: 5, extra: {a: 1}, result: $f}}": "",
		tree + "{custom: Twice, children: [{action: Walk}, {leaf: Near}, {custom: btcpp.X, do: {leaf: Walk}}]}": "",

		tree + "{action: Chaes}":                           `unknown action "Chaes" (did you mean "Chase"?)`,
		tree + "{action: Near}":                            `"Near" is used as action, but the game binds it as condition`,
		tree + "{utility: [{action: Walk, score: Faer}]}":  `unknown scorer "Faer" (did you mean "Fear"?)`,
		tree + "{action: Chase, with: {top_sped: 1}}":      `unknown parameter "top_sped" (did you mean "top_speed"?)`,
		tree + "{action: Chase, with: {top_speed: fast}}":  `got "fast", want a number`,
		tree + "{action: Chase, with: {to: [1, 2, 3]}}":    "want vec2",
		tree + "{action: Chase, with: {for: 2}}":           "with its unit",
		tree + "{action: Chase, with: {result: 1}}":        "takes a variable",
		tree + "{action: Chase, with: {result: $n}}":       "$n has the type int",
		"machine: m\nstates: {a: {enter: Roar, exit: Ro}}": `unknown hook "Ro"`,
	} {
		store, err := load.Bytes("t", []byte(source))
		require.NoError(t, err)
		if problems := Check(list, store); want == "" {
			assert.Empty(t, problems)
		} else if assert.Len(t, problems, 1, source) {
			assert.Contains(t, problems[0].Message, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  nope":        "leaves.json:2:3: ",
		`{"version": "2"}`: `leaves.json:1: not a valid list of leaves: "version" cannot take the string`,
		`{"version": 3}`:   "version 3",
		`{"version": 1, "leaves": [{"name": "A", "kind": "acton"}]}`:                                `(did you mean "action"?)`,
		`{"version": 1, "leaves": [{"name": "A", "kind": "action", "params": [{"type": "flot"}]}]}`: `(did you mean "float"?)`,
	} {
		_, err := Parse("leaves.json", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestCheckAgainstVersion2(t *testing.T) {
	const golden = "../../../testdata/golden/additions"
	data, err := os.ReadFile(golden + ".leaves.json")
	require.NoError(t, err)
	list, err := Parse("leaves.json", data)
	require.NoError(t, err)
	store, err := load.Files(golden + ".btb")
	require.NoError(t, err)
	assert.Empty(t, Check(list, store))

	const tree = "vars: {at: [0, 0], a: {type: auto}}\nroot: "
	for source, want := range map[string]string{
		tree + "{action: Log, with: {what: 1}}":              "",
		tree + "{action: Equip, with: {weapon: bow}}":        "",
		tree + "{wait_for: bell}":                            "",
		"vars: {loot: {type: auto}}\nroot: {wait: $loot}":    "t:2:7: $loot has type int, want duration",
		tree + "\n  sequence:\n  - check: Helth.HPP < 3":     `t:4:5: the world has no component Helth (did you mean "Health"?)`,
		tree + "{action: MoveTo, bind: {too: Order.At}}":     `unknown parameter "too" (did you mean "to"?)`,
		tree + "{action: Shoot, bind: {hits: Level}}":        "takes a variable",
		tree + "{action: MoveTo, with: {to: $a, speed: $a}}": "$a has type float, want vec2",
		tree + "{signal: nosie, as: $at}":                    `no signal "nosie" that carries a value (did you mean "noise"?)`,
		tree + "{signal: nosie}":                             `lists no signal "nosie"`,
	} {
		store, err := load.Bytes("t", []byte(source))
		require.NoError(t, err)
		if problems := Check(list, store); want == "" {
			assert.Empty(t, problems)
		} else if assert.Len(t, problems, 1, source) {
			assert.Contains(t, problems[0].Position.String()+": "+problems[0].Message, want)
		}
	}
}

func TestANamelessEntryIsTheListsFault(t *testing.T) {
	for part, want := range map[string]string{
		`"leaves": [{"name": "A", "kind": "action"}, {"kind": "action"}]`:          `entry 2 of "leaves"`,
		`"leaves": [{"name": "A", "kind": "action", "params": [{"type": "int"}]}]`: `entry 1 of the parameters of "A"`,
		`"components": [{"type": "int"}]`:                                          `entry 1 of "components"`,
		`"enums": [{"values": {"A": 1}}]`:                                          `entry 1 of "enums"`,
		`"variables": [{"type": "int"}]`:                                           `entry 1 of "variables"`,
	} {
		_, err := Parse("leaves.json", []byte(`{"version": 2, `+part+"}"))
		require.EqualError(t, err, "leaves.json: not a valid list of leaves: "+want+` has no "name"`)
	}
}
