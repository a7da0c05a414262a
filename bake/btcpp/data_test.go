package btcpp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/test/importtest"
)

func TestScriptsGiveWhatTheRealOnesDo(t *testing.T) {
	for _, c := range []struct{ code, test, want string }{
		{"a := '007'", "a == '7'", "F"},
		{"a := '007'", "a == 7 && a == '007' && a > 6", "S"},
		{"a := '10'; b := '9'", "a < b && a > 9", "S"},
		{"a := 'x'", "a < 'y'", "S"},
		{"a := '7'", "a != true && (a < '8' ? '07' : 1) != a", "S"},
		{"a := '1' + '2'; b := 'x' .. 1.5 .. -1 .. 2", "a == '12' && b == 'x1.500000-1.0000002'", "S"},
		{"hp := 5; max := 0", "hp / max > 0.5 && -hp / max < -1e300", "S"},
		{"hp := 0; max := 0; r := hp / max", "r > 1 && r < 1 && r != r", "S"},
		{"a := 1\n b := 2 c := 3;; d := 4", "b == 2 && c == 3 && d == 4", "S"},
		{"a := b := 2; a > 1 ? c := 5 : (c := 6)", "a + b + c == 9", "S"},
	} {
		r := read(document(4, `<Sequence><Script code="`+c.code+`"/><ScriptCondition code="`+c.test+`"/></Sequence>`))
		assert.Empty(t, r.Problems, c.code)
		assert.Equal(t, []string{c.want}, importtest.Play(t, importtest.Main(t, r), script.Script{"Unused": "S"}), c.code)
	}
}

func TestNodesReadEntriesAsTheRealOnesDo(t *testing.T) {
	const one = `<SetBlackboard output_key="k" value="01"/><Switch2 variable="{k}" case_1="1" case_2="01"><A/><B/><C/></Switch2>`
	loop := func(name, port string) string {
		return `<Script code="n := 3"/><` + name + ` ` + port + `="{n}"><A _post="n := 1"/></` + name + `>`
	}
	for _, c := range []struct {
		version int
		xml     string
		letters script.Script
		want    string
	}{
		{4, one, script.Script{"A": "S", "B": "S", "C": "S"}, "S A:start:S"},
		{3, one, script.Script{"A": "S", "B": "S", "C": "S"}, "S B:start:S"},
		{4, `<Script code="gear := High"/><Switch2 variable="{gear}" case_1="Low" case_2="High"><A/><B/><C/></Switch2>`,
			script.Script{"A": "S", "B": "S", "C": "S"}, "S B:start:S"},
		{4, loop("RetryUntilSuccessful", "num_attempts"), script.Script{"A": "F"}, "F A:start:F"},
		{4, loop("Repeat", "num_cycles"), script.Script{"A": "SS"}, "R A:start:S | S"},
		{3, `<Parallel success_threshold="2" failure_threshold="1"><A/><B/><C/></Parallel>`, script.Script{"A": "RS", "B": "RF", "C": "S"},
			"R A:start:R B:start:R C:start:S | F A:run:S B:run:F"},
	} {
		r := read(document(c.version, "<Sequence>"+c.xml+"</Sequence>"))
		assert.Empty(t, importtest.Messages(r, bake.Warning), c.xml)
		assert.Equal(t, c.want, strings.Join(importtest.Play(t, importtest.Main(t, r), c.letters), " | "), c.xml)
	}
}

// What was exact as a number or a native node stays one, and so keeps its hash.
func TestPlainDataStaysPlain(t *testing.T) {
	for xml, want := range map[string]string{
		`<Sequence><SetBlackboard output_key="k" value="5"/><A in="{k}"/></Sequence>`:   "sequence(set{k=5}, leaf:A{in=$k})",
		`<Sequence><SetBlackboard output_key="k" value="1.0"/><A in="{k}"/></Sequence>`: "sequence(set{k=1.0}, leaf:A{in=$k})",
		`<Script code="n := 4; a := b / n / 2"/>`:                                       "sequence(set{n=4}, set{a=$b / $n / 2})",
		`<Script code="a := '0.50'; b := a > 0.2"/>`:                                    "sequence(set{a=0.5}, set{b=$a > 0.2})",
		`<ScriptCondition code="door == 'door'"/>`:                                      `check:$door == "door"`,
		`<ScriptCondition code="Health > Limit"/>`:                                      "check:$Health > $Limit",
	} {
		assert.Equal(t, want, outline(t, document(4, xml)), xml)
	}
	assert.Equal(t, "parallel:1:3(leaf:A, leaf:B, leaf:C)", outline(t, document(3, `<Parallel threshold="1"><A/><B/><C/></Parallel>`)))
}

func TestGeneratedNodesCauseNoWarning(t *testing.T) {
	r := read(document(4, `<Sequence><Script code="laps := 0"/>
		<KeepRunningUntilFailure _while="laps < 2" _onHalted="laps := 0"><Lap _post="laps += 1"/></KeepRunningUntilFailure>
		<Rest/></Sequence>`))
	assert.Empty(t, r.Problems)
	r = read(document(4, `<Sequence><AlwaysFailure/><Rest/></Sequence>`))
	assert.Contains(t, importtest.Messages(r, bake.Warning), "unreachable")
}

func TestAJoinIsBlamedAndNotTheTextBeforeIt(t *testing.T) {
	for _, value := range []string{"hello", "5"} {
		r := read(document(4, `<Sequence><SetBlackboard output_key="k" value="`+value+`"/>`+"\n"+`<Script code="k := k + k"/></Sequence>`))
		assert.Regexp(t, `^t.xml:4:9: .*joining text[^\n]*$`, importtest.Messages(r, bake.Error))
	}
}

func TestDifferencesInDataAreNamed(t *testing.T) {
	palette := `<TreeNodesModel><Action ID="Say"><input_port name="text" type="std::string" default="hi"/><output_port name="out"/></Action></TreeNodesModel>`
	for _, c := range []struct {
		severity  bake.Severity
		xml, want string
	}{
		{bake.Warning, `<Say out="fuel"/>`, "format 4 cannot write without braces"},
		{bake.Warning, `<Script code="k := 0.5"/><Say text="{k}"/>`, "would write 0.500000"},
		{bake.Warning, `<Script code="k := true"/><Switch2 variable="{k}" case_1="true"><A/><A/><A/></Switch2>`, "never matches"},
		{bake.Warning, `<Script code="k := 1"/><Switch2 variable="{k}" case_1="Low"><A/><A/><A/></Switch2>`, "must register it as an enum"},
		{bake.Warning, `<Script code="k := '07'; j := 7"/><A _skipIf="k == j || k == '7'"/>`, "does not keep its spelling"},
		{bake.Warning, `<Script code="k := 2"/><A _skipIf="k == 'High'"/>`, "equals no number here"},
		{bake.Warning, `<Script code="k := 'High'"/><A _skipIf="k == 2"/>`, "equals no number here"},
		{bake.Warning, `<SubTree ID="Sub" in="007"/>`, "turns it into 7"},
		{bake.Warning, `<SubTree ID="Sub" __shared_blackboard="true"/>`, "knows only _autoremap"},
		{bake.Warning, `<ScriptCondition code="a and b"/>`, "is an operator missing?"},
		{bake.Note, `<Say/>`, `the palette says that it is "hi"`},
		{bake.Note, `<A _skipIf="colour == RED"/>`, "RED is taken for one of the application's enums"},
		{bake.Note, `<A _skipIf="level > LIMIT"/>`, "must register it as an enum or set it as a variable"},
		{bake.Error, `<Script code="{code}"/>`, "translates scripts when it bakes"},
		{bake.Error, `<Script code="a := 1b"/>`, "does not parse"},
		{bake.Error, `<Say out="{k}" _skipIf="k == 'a' || k < 'b'"/>`, "cannot put text in order"},
		{bake.Error, `<Script code="k := 'x'"/><Repeat num_cycles="{k}"><A/></Repeat>`, "needs a number"},
	} {
		r := read(document(4, "<Sequence>"+c.xml+"</Sequence>", tree("Sub", `<A in="{in}"/>`), palette))
		assert.Contains(t, importtest.Messages(r, c.severity), c.want, c.xml)
	}
}

func TestANameInCapitalsCanBeADivisor(t *testing.T) {
	r := read(document(4, `<ScriptCondition code="hp := 5; hp / MAX_HP > 0.5"/>`))
	assert.Contains(t, importtest.Messages(r, bake.Note), "nothing writes MAX_HP")
	assert.Equal(t, []string{"S"}, importtest.Play(t, importtest.Main(t, r), script.Script{"Unused": "S"}), "5 / 0 is infinite")
}

func TestAnotherEncodingIsNamedWhereItMatters(t *testing.T) {
	for xml, want := range map[string]string{
		"<A name='Caf\xe9'/>":               `the label "Caf\xe9" is not UTF-8`,
		"<Script code=\"a := 'Caf\xe9'\"/>": "the script in code is not UTF-8",
	} {
		r := read(document(4, xml))
		assert.Contains(t, importtest.Messages(r, bake.Warning), want)
		importtest.RequireConverts(t, r)
	}
	for _, xml := range []string{"<A p='Caf\xe9'/>", "<A caf\xe9='1'/>", "<A p='{caf\xe9}'/>", "<Caf\xe9/>"} {
		assert.ErrorContains(t, read(document(4, xml)).Problems.Err(), "not UTF-8", xml)
	}
	assert.Empty(t, read(document(4, "<!-- Caf\xe9 --><A/>")).Problems)
}
