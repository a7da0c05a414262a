package eval_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/runtimetest"
)

// valueOf computes an expression of constants with the operators alone.
func valueOf(x *eval.Expr) value.Value {
	switch {
	case x.Op == blob.OpConst:
		return x.Constant
	case len(x.Args) == 1, x.Op == blob.OpIn, x.Op == blob.OpCurve:
		return x.Unary()(valueOf(x.Args[0]))
	case x.Op == blob.OpVar:
		return x.Variable.Default
	}
	left, right := x.Operands()
	return x.Binary()(valueOf(left), valueOf(right))
}

// build returns an expression, which may use the variables i = 7, f = 2.5, d = 3s, v = [3, 4] and zero.
func build(t *testing.T, text string) *eval.Expr {
	t.Helper()
	p, err := runtimetest.Resolve(t, runtimetest.NewGame(), "vars: {i: 7, f: 2.5, d: 3s, v: [3, 4], zero: 0}\nroot: {action: Act, bind: {x: '"+text+"'}}")
	require.NoError(t, err)
	return p.Nodes[0].Computed[0].From
}

func TestOperatorsGiveTheirTypeAndValue(t *testing.T) {
	for text, want := range map[string]string{
		"$i + 1": "int 8", "$i % 4": "int 3", "$i / 2": "float 3.5", "$i * $f": "float 17.5", "min($i, $f)": "float 2.5",
		"$i / $zero": "float 0", "$i % $zero": "int 0", "$f % $zero": "float 0", "floor(-$f)": "int -3", "abs(-$i)": "int 7",
		"$d * $i": "duration 21s", "$f * $d": "duration 7.5s", "$d / 2": "duration 1.5s", "$d / $zero": "duration 0s", "$d / 2s": "float 1.5",
		"length($v)": "float 5", "normalize($v)": "vec2 [0.6, 0.8]", "normalize($v - $v)": "vec2 [0, 0]", "2 * $v": "vec2 [6, 8]",
		"dot($v, -$v)": "float -25", "distance($v, -$v)": "float 10", "$v.Y": "float 4", "$v == $v": "bool true",
		"$i > $f": "bool true", "not ($i <= 7)": "bool false", "$i in [1, 7]": "bool true", "$f in [1, 2]": "bool false",
		"curve($f, [[0, 0], [5, 1]])": "float 0.5", "curve($i, [[0, 0], [5, 1]])": "float 1",
	} {
		x := build(t, text)
		assert.Equal(t, want, x.Type.String()+" "+valueOf(x).Format(x.Type, nil), text)
	}
}

func TestAnExpressionKnowsWhetherItReadsTheWorldAndCanLackAValue(t *testing.T) {
	for text, want := range map[string][2]bool{
		"$i + 1": {}, "now() + $d": {true, false}, "has(Unit)": {true, false}, "Unit.HP + 1": {true, true}, "not resource(Sky).Dark": {true, true},
	} {
		x := build(t, text)
		assert.Equal(t, want, [2]bool{x.Worldly, x.Fallible}, text)
	}
}

func TestWhatGoLeavesToTheProcessorIsSettled(t *testing.T) {
	var m eval.Math
	assert.Equal(t, []int64{0, math.MaxInt64, math.MinInt64}, []int64{m.Floor(math.NaN()), m.Floor(1e300), m.Round(math.Inf(-1))})
	assert.True(t, m.Leads(-1, math.NaN(), 5))
	assert.False(t, m.Leads(math.NaN(), math.NaN(), 0))
}

func TestAConstantTakesThePrecisionOfAFloat32Field(t *testing.T) {
	field := &eval.Expr{Op: blob.OpField, Member: &value.Member{Parts: []value.Part{{Kind: reflect.Float32}}}}
	constant := eval.Constant(blob.TypeFloat, value.OfFloat(0.1))
	eval.MatchPrecision(field, constant)
	assert.Equal(t, value.OfFloat(float64(float32(0.1))), constant.Constant)
}
