package typing_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/lang/typing"
)

func game(t *testing.T) *typing.Game {
	data, err := os.ReadFile("../../../testdata/golden/additions.leaves.json")
	require.NoError(t, err)
	var list catalog.List
	require.NoError(t, json.Unmarshal(data, &list))
	return typing.NewGame(&list)
}

func bind(t *testing.T, root string) (*typing.Bound, []typing.Problem) {
	const vars = "vars: {a: {type: auto}, at: [0, 0], foe: nil, i: 0, mood: calm}\nroot: "
	store, err := load.Bytes("t", []byte(vars+root))
	require.NoError(t, err)
	return game(t).Bind(store.Named("t"), nil)
}

// outline shows where an expression is cut.
func outline(x blob.Expr) string {
	if len(x.Args) == 0 {
		return syntax.Format(x)
	}
	var args []string
	for _, arg := range x.Args {
		args = append(args, outline(arg))
	}
	return strings.TrimSpace(x.Op.String()+" "+x.Name) + "(" + strings.Join(args, ", ") + ")"
}

func TestExpressionsAreResolved(t *testing.T) {
	for source, want := range map[string]string{
		"Senses.Enemy.Senses.Enemy.Health.HP": "field Health.HP(field Senses.Enemy(Senses.Enemy))",
		"Senses.Visible[0].Pos.X":             "field Pos.X(index(Senses.Visible, 0))",
		"Route.Points[$i].X":                  "index X(Route.Points, $i)",
		"Gear.Slots[1].Count":                 "Gear.Slots[1].Count",
		"Gear.Slots[sword].Count":             "index Count(Gear.Slots, 1)",
		"Order.At.Y":                          "axis Y(Order.At)",
		"has(Senses.Enemy.Needs.Seat.Smart)":  "has Smart(field Needs.Seat(Senses.Enemy))",
		"Gear.Weapon == bow":                  "==(Gear.Weapon, 2)",
		`"bow" != Gear.Weapon`:                "!=(2, Gear.Weapon)",
		"Gear.Weapon == Level":                "==(Gear.Weapon, Level)",
		"$i != axe":                           "!=($i, 3)",
		"Gear.Weapon in [sword, 3]":           "in(Gear.Weapon, 1, 3)",
		"Stunned == Smart.Tree":               `==("Stunned", Smart.Tree)`,
		"Smart.Tree == (true ? bow : bench)":  `==(Smart.Tree, ?:(true, "bow", "bench"))`,
		"Route.Branches[0].Anything":          "index Anything(Route.Branches, 0)",
	} {
		bound, problems := bind(t, "{restart_on: '"+source+"', do: {always: running}}")
		if assert.Empty(t, problems, source) {
			assert.Equal(t, want, outline(bound.Data[0].Value))
		}
	}
}

func TestWordsInCasesAndParameters(t *testing.T) {
	bound, problems := bind(t, `{switch: Gear.Weapon, cases: [{case: [bow, 0], action: Equip, with: {weapon: axe}},
  {action: Equip, bind: {weapon: "has(Stunned) ? fists : sword"}}]}`)
	require.Empty(t, problems)
	assert.Equal(t, [][]blob.Value{{syntax.Int(2), syntax.Int(0)}, nil}, bound.Data[0].Cases)
	assert.Equal(t, "3", outline(bound.Data[1].Args[0].Value))
	assert.Equal(t, "?:(has(Stunned), 0, 1)", outline(bound.Data[2].Bind[0].Value))
}

func TestEachMistakeIsOneProblem(t *testing.T) {
	const do = ", do: {always: running}}"
	for root, want := range map[string]string{
		"check: Helth.HP < 3":                                      `no component Helth (did you mean "Health"?)`,
		"check: Senses.Enemy.Health.HPP < 3":                       `game.Health has no exported field HPP (did you mean "HP"?)`,
		"check: Gear.Wepon == bow":                                 `(did you mean "Weapon"?)`,
		"check: Gear.Weapon == boww":                               `the enum Weapon has no value "boww" (did you mean "bow"?)`,
		"check: Gear.Weapon in [swrod]":                            `(did you mean "sword"?)`,
		"check: has($foe.Stuned)":                                  `(did you mean "Stunned"?)`,
		"check: Stunned":                                           "write has(Stunned)",
		"check: has(State)":                                        "two components, door.State and quest.State",
		"check: has(Health.HP.Stunned)":                            "read from a value of type float, want entity",
		"check: alive(target(Health))":                             "Health is no relation",
		"check: resource(Wether).Night":                            `no resource Wether (did you mean "Weather"?)`,
		"check: len(Health) > 0":                                   "Health is not an array or a slice",
		"check: Gear.Slots[2].Count > 0":                           "index [2] is outside [2]game.Slot",
		"check: Gear.Slots[Health.HP].Count > 0":                   "has type float, want int",
		"check: Gear.Name == 1":                                    "Gear.Name has type string",
		"check: Health.HP":                                         "has type float, want bool",
		"check: Health.HP < Gear.Reload":                           `"<" does not take (float, duration)`,
		"wait: Health.HP * 2":                                      "has type float, want duration",
		"run: Health.HP":                                           "has type float, want symbol",
		"set: {i: Health.HP}":                                      "i: the expression has type float, want int",
		"{action: MoveTo, bind: {to: Health.HP}}":                  `parameter "to": the expression has type float, want vec2`,
		"{action: Equip, with: {weapon: axx}}":                     `(did you mean "axe"?)`,
		"{signal: noise, as: $foe}":                                "the signal noise has type vec2, but $foe has type entity",
		"{claim: Route.Points, permit: p, as: $a, do: {wait: 1s}}": "claim cannot count permits per vector; give it a list of entities, numbers or symbols",
		"{claim: Senses.Visible, permit: p, as: $a, max: $a.Pos.X, do: {wait: 1s}}": "the expression has type float, want int",
		"{repeat: [1, Pos.X], do: {wait: 1s}}":                                      "the expression has type float, want int",
		"{best: Senses.Visible, as: $at, by: 1}":                                    "an element of Senses.Visible has type entity, but $at has type vec2",
		"{for_each: Gear.Slots, as: $i" + do:                                        "cannot put the elements of Gear.Slots in a variable",
		"{semaphore: s, per: Pos" + do:                                              "per cannot take a vector",
		"utility: [{score: Helth.HP, action: Flee}]":                                `(did you mean "Health"?)`,

		"{switch: Gear.Weapon, cases: [{case: [bow, 2], action: Flee}]}": "case: 2 is repeated",
		"{switch: Gear.Reload, cases: [{case: soon, action: Flee}]}":     "want a duration",
	} {
		if root[0] != '{' {
			root = "\n  " + root
		}
		if _, problems := bind(t, root); assert.Len(t, problems, 1, root) {
			assert.ErrorContains(t, problems[0].Err, want)
		}
	}
}

func TestAutoVariables(t *testing.T) {
	for root, want := range map[string]blob.Type{
		"{always: success}":                   blob.TypeFloat,
		"{wait: [1s, $a]}":                    blob.TypeDuration,
		"{run: $a}":                           blob.TypeSymbol,
		"{action: Shoot, with: {target: $a}}": blob.TypeEntity,
		"{signal: noise, as: $a}":             blob.TypeVec2,
		"{claim: Senses.Visible, permit: p, as: $a, do: {wait: 1s}}": blob.TypeEntity,
		"{retry: [1, $a], do: {wait: 1s}}":                           blob.TypeInt,
		"{best: Senses.Visible, as: $a, by: $a.Health.HP}":           blob.TypeEntity,
		"{set: {a: Needs.Seat.Smart.Tree}}":                          blob.TypeSymbol,
		"{check: 'Route.Points[$a].X > 0'}":                          blob.TypeInt,
		"{check: $a == bow}":                                         blob.TypeInt,
		"{check: $a == calm}":                                        blob.TypeSymbol,
		"{switch: $a, cases: [{case: 2s, action: Flee}]}":            blob.TypeDuration,
		"{chance: $a, do: {set: {a: 1}}}":                            blob.TypeInt,
		"{sequence: [{check: $a > 1}, {set: {a: Health.HP * 0.5}}]}": blob.TypeFloat,
	} {
		bound, problems := bind(t, root)
		assert.Empty(t, problems, root)
		assert.Equal(t, want, bound.Variables[0].Default.Type, root)
	}
}

func TestConstantsUnderWith(t *testing.T) {
	g, text := game(t), func(s string) blob.Expr { return syntax.Const(syntax.Symbol(s)) }
	v, err := g.Constant(blob.Expr{Op: blob.OpList, Args: []blob.Expr{syntax.Const(syntax.Int(1)), text("2.50")}}, blob.TypeVec2)
	require.NoError(t, err)
	assert.Equal(t, blob.Value{Type: blob.TypeVec2, Float: [3]float64{1, 2.5}}, v)
	v, err = g.Constant(text("bow"), blob.TypeInt)
	require.NoError(t, err)
	assert.Equal(t, syntax.Int(2), v)
	_, err = g.Constant(text("soon"), blob.TypeDuration)
	assert.ErrorContains(t, err, "want a duration")
}
