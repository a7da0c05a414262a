package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

const expressionVars = `vars:
  n: 7
  x: 2.5
  d: {type: duration, default: 2s}
  v: {type: vec2, default: [3, 4]}
  word: {type: symbol, default: calm}
  foe: {type: entity}
  gone: {type: entity}
`

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]bool{
		"Traits.HP / Traits.Max == 0.25":                                       true,
		"Traits.HP % 7 == 4 and -Traits.HP == -25":                             true,
		"$n / 0 == 0 and $n % 0 == 0 and $x % 0.0 == 0":                        true,
		"$d / 0 == 0s and $d / 0s == 0":                                        true,
		"Traits.Ratio == 0.1":                                                  true,
		"Traits.Exact < 1 or Traits.Exact >= 1":                                false,
		"Traits.Exact != 1 and Traits.Exact != Traits.Exact":                   true,
		"min(Traits.Exact, 1) <= 1":                                            false,
		"Traits.Small + Traits.Big == 9007199254741193":                        true,
		"$d * 1.5 == 3s and 2 * $d == 4s and $d / 4 == 500ms and $d / 1s == 2": true,
		"$d * Traits.Exact == 0s":                                              true,
		"Traits.Rest < $d and Traits.Angry":                                    true,
		`Traits.Mood == $word and $word != "wild"`:                             true,
		"distance(Traits.At, $v) == 5 and $v.Y == 4":                           true,
		"$v * 2 - [1, 1] == [5, 7] and 2 * $v / 2 == $v":                       true,
		"-$v != [-3, 0]":                                                       true,
		"clamp($n, 0, 5) == 5 and abs(-$x) == 2.5 and max($n, $x) == 7":        true,
		"($n > 5 ? $x : 1) == 2.5 and ($n < 5 ? $v : [0, 1]) == [0, 1]":        true,
		"Traits.Levels[2] == 3 and 4 > Traits.Levels[2]":                       true,
		"Traits.Foe == $foe and $foe != self() and $gone != nil":               true,
		"$foe.Traits.HP == 1 and $foe.Traits.At == [0, 9]":                     true,
		"alive($foe) and not alive($gone) and not alive(nil)":                  true,
		"$gone.Traits.HP < 5":                                                  false,
		"not ($gone.Traits.HP > 5)":                                            false,
		"$gone.Traits.HP > 5 or true":                                          false,
		"not alive($gone) or $gone.Traits.HP > 5":                              true,
		"not (alive($gone) and $gone.Traits.HP > 5)":                           true,
		"(alive($gone) ? $gone.Traits.HP : 3) == 3":                            true,
	} {
		t.Run(expression, func(t *testing.T) {
			r := newRig(t)
			id := ecs.ComponentID[Traits](r.world)
			foe, gone := r.world.NewEntity(id), r.world.NewEntity(id)
			rigGet[Traits](r, foe).HP, rigGet[Traits](r, foe).At.Y = 1, 9
			agents := r.spawnMany(11, r.add(expressionVars+fmt.Sprintf("root: {check: '%s'}", expression)), id)
			r.world.RemoveEntity(gone)
			for _, e := range agents {
				*rigGet[Traits](r, e) = Traits{
					HP: 25, Max: 100, Small: 200, Big: 1<<53 + 1, Ratio: 0.1, Exact: math.NaN(), Angry: true,
					Rest: time.Second, Foe: foe, Mood: bt.Intern("calm"), Levels: [4]float32{1, 2, 3, 4},
				}
				require.NoError(t, bt.NewVar[ecs.Entity](r.leaves, "foe").Store(e, foe))
				require.NoError(t, bt.NewVar[ecs.Entity](r.leaves, "gone").Store(e, gone))
			}
			r.tick(1)
			for _, e := range agents {
				assert.Equal(t, want, r.stateOf(e).Status() == bt.Success)
			}
		})
	}
}

// A comparison with a constant takes a kernel of its own, which must agree with Go.
func TestComparisonsWithConstants(t *testing.T) {
	values := []float64{math.NaN(), math.Inf(-1), -3, -2, 0, 1, 2, 3, math.Inf(1)}
	for op, holds := range map[string]func(a, b float64) bool{
		"<": func(a, b float64) bool { return a < b }, "<=": func(a, b float64) bool { return a <= b },
		">": func(a, b float64) bool { return a > b }, ">=": func(a, b float64) bool { return a >= b },
		"==": func(a, b float64) bool { return a == b }, "!=": func(a, b float64) bool { return a != b },
	} {
		for _, field := range []string{"HP", "Ratio", "Exact"} {
			for _, constant := range []float64{-2, 0, 1.5, 2, 1e10} {
				r := newRig(t)
				id := ecs.ComponentID[Traits](r.world)
				left := r.add(fmt.Sprintf("name: l\nroot: {check: 'Traits.%s %s %.12g'}", field, op, constant))
				right := r.add(fmt.Sprintf("name: r\nroot: {check: '%.12g %s Traits.%s'}", constant, op, field))
				want := map[ecs.Entity]bool{}
				for _, v := range values {
					if field == "HP" && (math.IsNaN(v) || math.IsInf(v, 0)) {
						v = math.Copysign(math.MaxInt32, v)
					}
					l, m := r.spawn(left, id), r.spawn(right, id)
					traits := Traits{HP: int32(v), Ratio: float32(v), Exact: v}
					*rigGet[Traits](r, l), *rigGet[Traits](r, m), want[l], want[m] = traits, traits, holds(v, constant), holds(constant, v)
				}
				r.tick(1)
				for e, pass := range want {
					require.Equal(t, pass, r.stateOf(e).Status() == bt.Success, "%s %s %v for %+v", field, op, constant, rigGet[Traits](r, e))
				}
			}
		}
	}
}

func TestSetAssignsAllAtOnceOrNotAtAll(t *testing.T) {
	r := newRig(t)
	bt.Read[Traits](r.leaves)
	e := r.spawn(r.add(`vars: {a: 1, b: 2, gone: {type: entity}}
root: {sequence: [{set: {a: $b, b: $a}}, {set: {a: 9, b: $gone.Traits.HP}}]}`))
	r.tick(1)
	a, _ := bt.NewVar[int](r.leaves, "a").Load(e)
	b, _ := bt.NewVar[int](r.leaves, "b").Load(e)
	assert.Equal(t, []any{2, 1, bt.Failure}, []any{a, b, r.stateOf(e).Status()})
}

func TestCheckOfAMissingComponentIsAFault(t *testing.T) {
	r := newRig(t)
	bt.Read[Traits](r.leaves)
	r.spawn(r.add("root: {check: Traits.HP < 1}"))
	assert.ErrorContains(t, r.ai.Update(rigStep), "has no component systems_test.Traits")
}
