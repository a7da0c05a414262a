package btcpp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/test/importtest"
)

func TestScriptsBecomeExpressions(t *testing.T) {
	for code, want := range map[string]string{
		"a := 1 + 2 * b":      "set{a=1 + 2 * $b}",
		"a := 0x10; a -= -3;": "sequence(set{a=16}, set{a=$a - -3})",
		"a := !b && (c || d)": "set{a=not $b and ($c or $d)}",
		"a := 1 < b <= 3":     "set{a=1 < $b and $b <= 3}",
		"a := 2; b := !a":     "sequence(set{a=2}, set{b=not ($a != 0)})",
		"a := 2; a := true":   "sequence(set{a=2}, set{a=1})",
		"a := b ? 'x' : 'y'":  `set{a=$b ? "x" : "y"}`,
		"a := 'x' .. 1":       `set{a="x1"}`,
		"a := b == 0.5":       "set{a=abs($b - 0.5) <= 1.1920929e-07}",
		"a := RED":            `set{a="RED"}`,
		"MAX := 3; 체력 := MAX": "sequence(set{MAX=3}, set{체력=$MAX})",
	} {
		assert.Equal(t, want, outline(t, document(4, `<Script code="`+code+`"/>`)), code)
	}
}

func TestEntriesGetTheirTypesFromUse(t *testing.T) {
	xml := document(4, `<Sequence>
		<Script code="count := 3; half := count * 0.5; twice := half * 2; label := 'x'"/>
		<SetBlackboard output_key="flag" value="true"/>
		<SetBlackboard output_key="pose" value="1;2"/>
		<Look at="{target}" far="{range}" near="{gap}" _skipIf="range > 2 || gap > 2 || battery < 20 || done"/>
		<SubTree ID="Sub" inner="{linked}"/>
	</Sequence>`,
		tree("Sub", `<ScriptCondition code="inner == 'a'"/>`),
		`<TreeNodesModel><Action ID="Look"><output_port name="far" type="double"/></Action></TreeNodesModel>`)
	types := map[string]string{}
	for _, v := range importtest.Main(t, read(xml)).Variables() {
		types[v.Name] = v.Default.Type.String()
	}
	assert.Equal(t, map[string]string{
		"count": "int", "half": "float", "twice": "float", "label": "symbol", "flag": "bool", "pose": "symbol",
		"target": "auto", "range": "float", "gap": "auto", "battery": "float", "done": "bool", "linked": "symbol",
	}, types)
}
