package load_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/importtest"
)

func bakeText(t *testing.T, text string) *blob.Tree {
	t.Helper()
	return importtest.Main(t, importtest.Files{"t.bt.yaml": text}.Load("t.bt.yaml"))
}

func TestAnyWordCanBeASymbol(t *testing.T) {
	const tree = "vars: {mood: calm}\nroot:\n  sequence:\n    - set: {mood: WORD}\n    - check: $mood == WORD or $mood in [calm, WORD]\n"
	want := importtest.Outline(bakeText(t, strings.ReplaceAll(tree, "WORD", "plain")))
	for _, word := range []string{"contains", "matches", "if", "else", "let", "startsWith", "endsWith"} {
		assert.Equal(t, strings.ReplaceAll(want, "plain", word), importtest.Outline(bakeText(t, strings.ReplaceAll(tree, "WORD", word))))
	}
	_, err := load.Bytes("t.bt.yaml", []byte("vars: {a: x}\nroot: {check: $a contains b}"))
	require.ErrorContains(t, err, `unexpected "contains"`)
}

func TestDigitsMayBeGroupedInADefault(t *testing.T) {
	const tree = "vars: {n: 1_000, x: -1_000.5, typed: {type: int, default: 2_000}, text: {type: symbol, default: 1_0}, id: 1__0}\n" +
		"root: {set: {n: 1_000}}"
	got := map[string]blob.Value{}
	for _, v := range bakeText(t, tree).Variables() {
		got[v.Name] = v.Default
	}
	assert.Equal(t, map[string]blob.Value{
		"n": {Type: blob.TypeInt, Int: 1000}, "x": {Type: blob.TypeFloat, Float: [3]float64{-1000.5}}, "typed": {Type: blob.TypeInt, Int: 2000},
		"text": {Type: blob.TypeSymbol, Text: "1_0"}, "id": {Type: blob.TypeSymbol, Text: "1__0"},
	}, got)
}
