package btcpp_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/importtest"
)

// document wraps trees, of which the first is Main.
func document(version int, main string, others ...string) string {
	return fmt.Sprintf("<root BTCPP_format=\"%d\">\n<BehaviorTree ID=\"Main\">\n%s\n</BehaviorTree>\n%s</root>",
		version, main, strings.Join(others, "\n"))
}

func tree(id, body string) string {
	return fmt.Sprintf(`<BehaviorTree ID=%q>%s</BehaviorTree>`, id, body)
}

func read(text string) *load.Result { return importtest.Files{"t.xml": text}.Load("t.xml") }

func outline(t *testing.T, text string) string {
	t.Helper()
	return importtest.Outline(importtest.Main(t, read(text)))
}

func TestNodesMapByMeaning(t *testing.T) {
	for xml, want := range map[string]string{
		`<Fallback><Condition ID="C"/><Action ID="A"/><B/></Fallback>`:       "selector(condition:C, action:A, leaf:B)",
		`<Control ID="ReactiveSequence"><A/></Control>`:                      "reactive_sequence(leaf:A)",
		`<Parallel success_count="-2"><A/><B/><C/></Parallel>`:               "parallel:2:1(leaf:A, leaf:B, leaf:C)",
		`<Parallel threshold="1"><A/><B/></Parallel>`:                        "parallel:1:2(leaf:A, leaf:B)",
		`<Parallel success_count="0"><A/></Parallel>`:                        "custom:btcpp.Parallel{failure_count=1 success_count=0}(leaf:A)",
		`<IfThenElse><C/><A/></IfThenElse>`:                                  "sequence(leaf:C, leaf:A)",
		`<SequenceStar><A/></SequenceStar>`:                                  "custom:btcpp.SequenceWithMemory(leaf:A)",
		`<KeepRunningUntilFailure><A/></KeepRunningUntilFailure>`:            "repeat(leaf:A)",
		`<Repeat num_cycles="{n}"><A/></Repeat>`:                             "custom:btcpp.Repeat{num_cycles=$n}(leaf:A)",
		`<Timeout msec="0"><Delay delay_msec=" 250 "><A/></Delay></Timeout>`: "sequence(delay:250ms(leaf:A))",
		`<Recover tries="2"><A/><B/></Recover>`:                              "custom:Recover{tries=2}(leaf:A, leaf:B)",
		`<A a="{=}" b=" {k} " c="" d="$5" e="{@g}" _collapsed="true"/>`:      `leaf:A{a=$a b=$k c={"_optional": ""} d="$5" e=$g}`,
		`<A json='{"a":1}' text="a &lt; b && c &#233;&#x41; &x;"/>`:          `leaf:A{json="{\"a\":1}" text="a < b && c éA &x;"}`,
		`<Sleep seconds="2"/>`:                                               "leaf:Sleep{seconds=2}",
	} {
		assert.Equal(t, want, outline(t, document(4, xml)), xml)
	}
}

func TestFormat3(t *testing.T) {
	for xml, want := range map[string]string{
		`<Repeat num_cycles="3"><A/></Repeat>`:                              "repeat:3{same_tick}(leaf:A)",
		`<RetryUntilSuccesful num_attempts="-1"><A/></RetryUntilSuccesful>`: "retry{same_tick}(leaf:A)",
		`<SequenceStar><A x="${k}"/></SequenceStar>`:                        "custom:btcpp.SequenceStar(leaf:A{x=$k})",
		`<SubTree ID="Sub" in="outer"/>`:                                    "leaf:A{x=$outer}",
		`<SubTreePlus ID="Sub" in="outer"/>`:                                `leaf:A{x="outer"}`,
		`<SubTreePlus ID="Sub" __autoremap="true"/>`:                        "leaf:A{x=$in}",
		`<SubTree ID="Sub" in="outer" __shared_blackboard="true"/>`:         "leaf:A{x=$in}",
		`<Action ID="Sub" in="outer"/>`:                                     "leaf:A{x=$outer}",
	} {
		assert.Equal(t, want, outline(t, document(3, xml, tree("Sub", `<A x="{in}"/>`))), xml)
	}
}

func TestFormatIsInferred(t *testing.T) {
	repeat := `<Repeat num_cycles="2"><A/></Repeat>`
	assert.Equal(t, "repeat:2{same_tick}(leaf:A)", outline(t, "<root>"+tree("T", repeat)+"</root>"))
	assert.Contains(t, outline(t, "<root>"+tree("T", "<AsyncSequence>"+repeat+"</AsyncSequence>")+"</root>"), "btcpp.Repeat")
}

func TestSubtreePorts(t *testing.T) {
	sub := tree("Sub", `<A a="{a}" b="{_b}" g="{@g}"/>`)
	for call, want := range map[string]string{
		`<SubTree ID="Sub" a="{x}"/>`:           "leaf:A{a=$x b=${Sub._b} g=$g}",
		`<SubTree ID="Sub" _autoremap="true"/>`: "leaf:A{a=$a b=${Sub._b} g=$g}",
		`<SubTree ID="Sub" unused="{x}"/>`:      "leaf:A{a=${Sub.a} b=${Sub._b} g=$g}",
	} {
		assert.Equal(t, want, outline(t, document(4, call, sub)), call)
	}

	model := `<TreeNodesModel><SubTree ID="Sub"><input_port name="a" default="7"/></SubTree></TreeNodesModel>`
	assert.Equal(t, "leaf:A{a=7}", outline(t, document(4, `<SubTree ID="Sub"/>`, tree("Sub", `<A a="{a}"/>`), model)))
}

func TestPortThatOnlyLeavesUseTakesAnyType(t *testing.T) {
	calls := `<Sequence><Script code="n := 1; n += 1; s := 'x'"/>
		<SubTree ID="Say" what="{n}"/><SubTree ID="Say" what="{s}"/><SubTree ID="Say" what="007"/></Sequence>`
	assert.Contains(t, outline(t, document(4, calls, tree("Say", `<SubTree ID="Log" _autoremap="1"/>`), tree("Log", `<A v="{what}"/>`))),
		`leaf:A{v=$n}, leaf:A{v=$s}, leaf:A{v="007"}`)
}

func TestMainTree(t *testing.T) {
	trees := tree("Leaf", "<A/>") + tree("Top", `<SubTree ID="Leaf"/>`) + tree("Other", "<B/>")
	assert.Equal(t, "Top", read("<root>"+trees+"</root>").Main)
	assert.Equal(t, "Other", read(`<root main_tree_to_execute="Other">`+trees+"</root>").Main)
}

func TestRepeatedTreeFollowsTheFormat(t *testing.T) {
	assert.Equal(t, "leaf:B", outline(t, document(4, "<A/>", tree("Main", "<B/>"))))
	assert.Equal(t, "leaf:A", outline(t, document(3, "<A/>", tree("Main", "<B/>"))))
}

func TestIncludes(t *testing.T) {
	files := importtest.Files{
		"p/all.btproj":     `<root BTCPP_format="4"><include path="main.xml"/><include path="lib\sub.xml"/></root>`,
		"p/main.xml":       document(4, `<SubTree ID="Sub" a="{x}"/>`, `<include path="./lib/sub.xml"/>`),
		"p/lib/sub.xml":    `<root BTCPP_format="4">` + tree("Sub", `<A a="{a}"/>`) + `</root>`,
		"p/package.xml":    `<package><name>p</name></package>`,
		"ros/main.xml":     document(4, `<SubTree ID="Sub" a="{x}"/>`, `<include ros_pkg="p" path="lib/sub.xml"/>`),
		"loose/a.xml":      document(4, `<SubTree ID="Sub" a="{x}"/>`),
		"loose/b.xml":      `<root BTCPP_format="4">` + tree("Sub", `<A a="{a}"/>`) + `</root>`,
		"cycle/first.xml":  document(4, "<A/>", `<include path="second.xml"/>`),
		"cycle/second.xml": `<root><include path="first.xml"/></root>`,
	}
	for _, path := range []string{"p", "p/all.btproj", "p/main.xml", "ros/main.xml", "loose"} {
		assert.Equal(t, "leaf:A{a=$x}", importtest.Outline(importtest.Main(t, files.Load(path))), path)
	}
	assert.ErrorContains(t, files.Load("cycle/first.xml").Problems.Err(),
		"include cycle: cycle/first.xml -> cycle/second.xml -> cycle/first.xml")
}

func TestErrorsNameTheConstructAndItsLine(t *testing.T) {
	for xml, want := range map[string]string{
		`<Inverter><A/><B/></Inverter>`:               "3:1: Inverter takes exactly one child, not 2",
		`<Sequence/>`:                                 "3:1: Sequence takes 1 or more children, not 0",
		`<Repeat num_cycles=""><A/></Repeat>`:         "3:1: Repeat needs a value for num_cycles",
		`<Sleep msec="soon"/>`:                        `3:8: msec="soon" must be a whole number`,
		`<Parallel success_count="2"><A/></Parallel>`: `3:11: success_count="2" is more than the 1 children`,
		`<SubTree ID="Main"/>`:                        "3:1: subtrees form a cycle: Main -> Main",
		`<SubTree ID="Gone"/>`:                        `3:1: unknown tree "Gone"`,
		`<SubTree ID="Gone" _autoremap="1"/>`:         "<include> its file",
		`<A/><B/>`:                                    "2:1: the tree \"Main\" must hold exactly one node, not 2",
		`<Action/>`:                                   "3:1: <Action> needs an ID",
		`<A x="1" x="2"/>`:                            `3:10: <A> repeats the attribute "x"`,
		`<A x=1/>`:                                    `3:6: the attribute "x" needs a value in straight quotes`,
		`<Sequence><A/>`:                              "4:1: expected </Sequence> to close the element of line 3",
		`<!-- <A/>`:                                   "3:1: this comment is never closed",
		`<Script code="a := 'x' + b"/>`:               `3:9: code="a := 'x' + b": joining text with "+" is not supported`,
		`<A _skipIf="a & 4"/>`:                        `no bitwise operator "&"`,
		`<A _skipIf="a = 4"/>`:                        "a test for equality is ==",
		`<A _while="(a"/>`:                            `the script in _while does not parse: expected ")" at the end`,
		`<Script code="a := 'x'; b := a * 2"/>`:       "cannot convert between text and numbers",
	} {
		r := read(document(4, xml))
		assert.Nil(t, r.Store, xml)
		errors := importtest.Messages(r, bake.Error)
		assert.Contains(t, errors, want, xml)
		assert.NotContains(t, errors, "\n", "one fault gives one error")
	}
}

func TestSlightDifferencesWarn(t *testing.T) {
	for xml, want := range map[string]string{
		`<inverter><A/></inverter>`:                       `the built-in node is spelt "Inverter"`,
		`<Sleep msec="3.5"/>`:                             "is read as 3",
		`<Parallel succes_count="1"><A/></Parallel>`:      `did you mean "success_count"`,
		`<WasEntryUpdated entry="k"/>`:                    `notices a change of "k"`,
		`<UnsetBlackboard key="k"/>`:                      "a variable always has a value",
		`<LoopInt queue="{q}" value="{v}"><A/></LoopInt>`: "left for the game to bind",
		`<Mine><A _skipIf="x"/></Mine>`:                   "Mine sees a skipped child as a success",
	} {
		r := read(document(4, xml))
		importtest.Main(t, r)
		assert.Contains(t, importtest.Messages(r, bake.Warning), want, xml)
	}
}

func sample(t testing.TB) importtest.Files {
	files := importtest.Files{}
	for _, name := range []string{"sentry.xml", "moves.xml"} {
		text, err := os.ReadFile("../../testdata/import/groot/" + name)
		require.NoError(t, err)
		files[name] = string(text)
	}
	return files
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	importtest.RequireSameWhenResaved(t, sample(t), "sentry.xml",
		strings.NewReplacer("&&", "&amp;&amp;", ">=", "&gt;=", "'", "&apos;").Replace,
		strings.NewReplacer(`="`, "\n = \"", "/>", " />").Replace,
		strings.NewReplacer("<Sequence>", "<Sequence><!-- a -- <b> --><![CDATA[<c>]]>", "<root", "<!DOCTYPE root>\n<root").Replace,
	)
}
