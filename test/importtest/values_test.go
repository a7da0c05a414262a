package importtest

import (
	"errors"
	"fmt"
	"html"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

type pose struct{ X, Y, Yaw, Speed float64 }

// shout decodes itself.
type shout struct{ text string }

func (s *shout) UnmarshalText(text []byte) error {
	if string(text) == "quiet" {
		return errors.New("too quiet")
	}
	s.text = strings.ToUpper(string(text))
	return nil
}

// typedGame has a leaf for each kind of parameter.
func typedGame(t *testing.T) *game {
	g := newGame(t)
	reader[string](g, "Text")
	reader[bt.Symbol](g, "Symbol")
	reader[int](g, "Int")
	reader[uint8](g, "Byte")
	reader[float64](g, "Float")
	reader[bool](g, "Bool")
	reader[time.Duration](g, "Duration")
	reader[ecs.Entity](g, "Entity")
	reader[gear](g, "Gear")
	reader[bt.Vec2](g, "Vec")
	reader[pose](g, "Pose")
	reader[[]int](g, "Ints")
	reader[[]string](g, "Texts")
	reader[[]bool](g, "Bools")
	reader[[]bt.Vec2](g, "Path")
	reader[[3]int](g, "Triple")
	reader[map[string]int](g, "Counts")
	reader[shout](g, "Shout")
	reader[any](g, "Any")
	editor(g, "SetInt", 2)
	editor(g, "SetFloat", 2.5)
	editor(g, "SetBool", true)
	editor(g, "SetText", bt.Intern("7;8"))
	editor(g, "SetVec", bt.Vec2{X: 3, Y: 4})
	return g
}

func stored(value string) string {
	return `<SetBlackboard output_key="k" value="` + html.EscapeString(value) + `"/>`
}

func scripted(code string) string { return `<Script code="` + html.EscapeString(code) + `"/>` }

func TestTextReachesALeafByEveryRoute(t *testing.T) {
	for _, c := range []struct{ text, leaf, want string }{
		{"hello", "Text", "hello"}, {"1.10", "Text", "1.10"}, {"true", "Text", "true"}, {"True", "Symbol", "True"},
		{"42", "Text", "42"}, {"1.0", "Text", "1.0"}, {"1e3", "Text", "1e3"}, {"0x10", "Text", "0x10"}, {"007", "Text", "007"},
		{"007", "Int", "7"}, {"3.0", "Int", "3"}, {"42", "Float", "42"}, {"0.50", "Float", "0.5"},
		{"1", "Bool", "true"}, {"False", "Bool", "false"}, {"250ms", "Duration", "250ms"},
		{"High", "Gear", "2"}, {"2", "Gear", "2"}, {"REVERSE", "Int", "-1"},
		{"-1;3", "Vec", "{X:-1 Y:3}"}, {"1;2;3;4", "Pose", "{X:1 Y:2 Yaw:3 Speed:4}"}, {"1; 2; 3", "Triple", "[1 2 3]"},
		{"1;2;3;", "Ints", "[1 2 3]"}, {"5", "Ints", "[5]"}, {"10000000", "Ints", "[10000000]"}, {"Low;High", "Ints", "[1 2]"},
		{"a;;007", "Texts", "[a  007]"}, {"a", "Texts", "[a]"}, {"true;0", "Bools", "[true false]"},
		{"json:[1,2,3]", "Ints", "[1 2 3]"}, {"json:[]", "Ints", "[]"}, {`json:["a;b"]`, "Texts", "[a;b]"},
		{`json:[[1,2],{"x":3,"y":4}]`, "Path", "[{X:1 Y:2} {X:3 Y:4}]"}, {`json:{"a":1}`, "Counts", "map[a:1]"},
		{`json:{"__type":"Pose","yaw":1.5}`, "Pose", "{X:0 Y:0 Yaw:1.5 Speed:0}"}, {`{"x":1,"y":2}`, "Vec", "{X:1 Y:2}"},
		{"a;b", "Shout", "{text:A;B}"}, {"1.50", "Shout", "{text:1.50}"}, {"12", "Shout", "{text:12}"}, {"1;2", "Any", "1;2"},
	} {
		text, leaf := html.EscapeString(c.text), `<`+c.leaf+` in="{k}"/>`
		for _, file := range []string{
			sequenceFile(4, `<`+c.leaf+` in="`+text+`"/>`),
			sequenceFile(4, stored(c.text)+leaf),
			sequenceFile(3, stored(c.text)+leaf),
			sequenceFile(4, scripted("j := '"+c.text+"'; k := j")+leaf),
			sequenceFile(4, `<SubTree ID="S" k="`+text+`"/>`, `<BehaviorTree ID="S">`+leaf+`</BehaviorTree>`),
			sequenceFile(4, stored(c.text)+`<SubTree ID="S" _autoremap="true"/>`, `<BehaviorTree ID="S">`+leaf+`</BehaviorTree>`),
		} {
			g := typedGame(t)
			g.start(file)
			assert.Equal(t, c.want, g.tick(), file)
		}
	}
}

func TestEntriesConvertWhereTheyAreUsed(t *testing.T) {
	const choose = `<Switch2 variable="{k}" case_1="Low" case_2="High"><Text in="low"/><Text in="high"/><Text in="other"/></Switch2>`
	for body, want := range map[string]string{
		scripted("k := 42") + `<Text in="{k}"/><Float in="{k}"/><Int in="{k}"/>`:    "42 42 42",
		scripted("k := 3.14") + `<Text in="{k}"/>`:                                  "3.14",
		scripted("k := 8 / 2") + `<Int in="{k}"/><Byte in="{k}"/><Float in="{k}"/>`: "4 4 4",
		scripted("k := true") + `<Int in="{k}"/><Bool in="{k}"/>`:                   "1 true",
		`<SetInt in="{j}"/>` + scripted("k := j + 1") + `<Int in="{k}"/>`:           "0 3",
		`<SetInt in="{k}"/><Text in="{k}"/><Gear in="{k}"/><Bool in="{k}"/>`:        "0 2 2 true",
		`<SetText in="{k}"/><Ints in="{k}"/><Vec in="{k}"/>`:                        " [7 8] {X:7 Y:8}",
		`<Pose in="{never}"/>`: "{X:0 Y:0 Yaw:0 Speed:0}",
		stored("0.50") + `<SetFloat in="{k}"/><Float in="{k}"/>`:                     "0.5 2.5",
		stored("1;2") + `<SetVec in="{k}"/><Vec in="{k}"/>`:                          "{X:1 Y:2} {X:3 Y:4}",
		stored("5") + `<SetText in="{k}"/>`:                                          "5",
		stored("true") + `<SetText in="{k}"/>`:                                       "true",
		stored("1.0") + `<SetText in="{k}"/>`:                                        "1.0",
		scripted("k := 1; k += neutral") + `<Int in="{k}"/>`:                         "6",
		scripted("k := 'High'") + `<Text in="yes" _skipIf="k != High"/>`:             "yes",
		stored("0") + `<SetBool in="{k}"/><Bool in="{k}"/>`:                          "false true",
		stored("007") + `<Text in="{k}" _skipIf="k != 7"/>`:                          "007",
		scripted("n := 4 / 2") + `<Repeat num_cycles="{n}"><Int in="{n}"/></Repeat>`: "2",

		scripted("k := High") + choose:                                       "high",
		scripted("k := REVERSE") + choose:                                    "other",
		scripted("k := 2") + choose:                                          "high",
		`<SetInt in="{k}"/>` + choose:                                        "0 high",
		scripted("k := High") + `<Gear in="{k}"/><Int in="{k}"/>`:            "2 2",
		scripted("k := REVERSE") + `<Gear in="{k}"/>`:                        "-1",
		scripted("k := High + 1") + `<Int in="{k}"/>`:                        "3",
		`<SetInt in="{k}"/><Text in="yes" _skipIf="k != High || k == Low"/>`: "0 yes",
		`<SetInt in="{k}"/><Text in="yes" _skipIf="k == REVERSE"/>`:          "0 yes",
		// The game has no enum with these names.
		scripted("k := Walk") + `<Text in="no" _skipIf="k != Run"/><Text in="yes" _skipIf="k != Walk"/>`: "yes",
		scripted("k := Walk") + `<Shout in="{k}"/><Text in="{k}"/>`:                                      "{text:WALK} Walk",
	} {
		g := typedGame(t)
		g.start(sequenceFile(4, body))
		assert.Equal(t, want, g.tick(), body)
	}
}

func TestPortsFollowThePalette(t *testing.T) {
	palette := func(ports string) string { return "<TreeNodesModel>" + ports + "</TreeNodesModel>" }
	g := typedGame(t)
	g.start(sequenceFile(4, scripted("hp := 4; in := 5")+`<Int/><Float/><Int in="6"/>`,
		palette(`<Action ID="Int"><input_port name="in" default="{hp}"/></Action><Action ID="Float"><input_port name="in" default="{=}"/></Action>`)))
	assert.Equal(t, "4 5 6", g.tick())

	g = typedGame(t)
	g.start(sequenceFile(3, `<SetFloat in="fuel"/><Float in="{fuel}"/>`, palette(`<Action ID="SetFloat"><output_port name="in"/></Action>`)))
	assert.Equal(t, "0 2.5", g.tick())
}

func TestListsThroughEntries(t *testing.T) {
	walk := `<BehaviorTree ID="Walk"><LoopInt queue="{stops}" value="{stop}"><Int in="{stop}"/></LoopInt></BehaviorTree>`
	for file, want := range map[string]string{
		sequenceFile(4, `<SubTree ID="Walk" stops="1;2;3"/>`, walk):                                          "1|2|3||1",
		sequenceFile(4, `<SubTree ID="Walk" stops="4;5"/><SubTree ID="Walk" stops="6"/>`, walk):              "4|5|6||4",
		sequenceFile(4, stored("8;9")+`<SubTree ID="Walk" stops="{k}"/>`, walk):                              "8|9||8|9",
		sequenceFile(4, stored("01;2")+`<LoopString queue="{k}" value="{v}"><Text in="{v}"/></LoopString>`):  "01|2||01|2",
		sequenceFile(4, stored("1;2")+`<LoopInt queue="{k}"><Text in="x" _post="k := '1'"/></LoopInt>`):      "x|x||x|x",
		sequenceFile(4, `<LoopInt queue="" value="{v}" if_empty="FAILURE"><Int in="{v}"/></LoopInt><Text/>`): "||||",
	} {
		g := typedGame(t)
		g.start(file)
		assert.Equal(t, want, strings.Join([]string{g.tick(), g.tick(), g.tick(), g.tick(), g.tick()}, "|"), file)
	}
}

func TestTheCheckAndAddAgree(t *testing.T) {
	writers := []string{
		"", stored("5"), stored("300"), stored("007"), stored("1.5"), stored("true"), stored("word"), stored("High"), stored("1;2"),
		stored("1;2;3"), stored("json:[1"), scripted("k := 0.5 * j"), scripted("k := j / 2"), scripted("k := !j"), scripted("k := Low"),
		scripted("k := PARKED"), `<SetInt in="{k}"/>`, `<SetFloat in="{k}"/>`, `<SetText in="{k}"/>`, `<SetVec in="{k}"/>`,
		`<ScriptCondition code="k == 'a'"/>`, `<ScriptCondition code="k > 1"/>`, `<ScriptCondition code="k"/>`, `<Text in="{k}"/>`,
	}
	readers := strings.Fields("Text Symbol Int Byte Float Bool Duration Entity Gear Vec Pose Ints Texts Path Triple Counts Shout Any " +
		"SetInt SetFloat SetBool SetText SetVec")
	var bodies []string
	for _, leaf := range readers {
		for _, writer := range writers {
			bodies = append(bodies, writer+`<`+leaf+` in="{k}"/>`)
		}
		for _, text := range []string{"5", "-1", "300", "1.5", "yes", "nil", "Low", "1;2", "1;x", "1;2;3;4", "json:[1,2,3]", "json:{", "0"} {
			bodies = append(bodies, `<`+leaf+` in="`+text+`"/>`)
		}
		bodies = append(bodies, `<`+leaf+` in="{k}" IN="{k}"/>`)
	}
	g, accepted := typedGame(t), 0
	for _, body := range bodies {
		r := Files{"t": sequenceFile(4, body)}.Load("t")
		require.NoError(t, r.Problems.Err(), body)
		tree := r.Store.Named("M")
		problems, err := g.check(tree), g.add(tree)
		assert.Equal(t, err == nil, len(problems) == 0, "%s\nAdd: %v\ncheck: %v", body, err, problems)
		if err == nil {
			accepted++
		}
		g.ai.Close()
	}
	assert.Greater(t, accepted, len(bodies)/4)
	assert.Less(t, accepted, 3*len(bodies)/4)
}

func TestValuesThatCannotConvertAreRefused(t *testing.T) {
	for body, want := range map[string]string{
		stored("word") + `<Int in="{k}"/>`:           `$k has type symbol, want int, and the tree gives it a value that does not convert: got "word"`,
		stored("1;2;3") + `<Vec in="{k}"/>`:          "got a list of 3, want vec2",
		stored("quiet") + `<Shout in="{k}"/>`:        "too quiet",
		scripted("k := j * 0.5") + `<Int in="{k}"/>`: "computed from numbers that are not whole",
		`<SetInt in="{k}"/><Pose in="{k}"/>`:         "$k has type int, want",
		`<Ints in="json:[1,"/>`:                      "is not valid JSON",
		`<Ints in="1;x"/>`:                           `item 2: got "x", want a whole number`,
	} {
		g := typedGame(t)
		assert.ErrorContains(t, g.add(Main(t, Files{"t": sequenceFile(4, body)}.Load("t"))), want)
	}
}

func TestAValueThatDoesNotConvertWhileRunningIsAFault(t *testing.T) {
	g := typedGame(t)
	g.start(sequenceFile(4, `<SetText in="{k}"/><Int in="{k}"/>`))
	assert.ErrorContains(t, g.ai.Update(time.Second), `parameter "in": $k: got "7;8", want a whole number`)
	assert.Equal(t, []string{"", "0"}, g.log)
}

func TestConversionsDoNotAllocate(t *testing.T) {
	g := newGame(t)
	type ports struct {
		Pose  pose
		Count int
		Text  string
	}
	var got ports
	p := bt.With(ports{})
	g.leaves.Action("Look", func(a bt.Agent) bt.Status { got = *p.Of(a); return bt.Success }, p)
	walk := bt.NewIntent(g.leaves, "Walk", ports{})
	const given = ` pose="{k}" count="{half}" text="{flag}"/>`
	g.start(sequenceFile(4, `<ReactiveSequence>`+scripted("n += 2; half := n / 2; flag := !flag; k := flag ? '1;2;3;4' : '5;6;7;8'")+
		`<Look`+given+`<Walk`+given+`</ReactiveSequence>`))
	brains := generic.NewMap[bt.Brain](&g.world)
	g.world.Add(g.agent, brains.ID())
	g.tick()
	var asked ports
	allocations := testing.AllocsPerRun(98, func() {
		if err := g.ai.Update(time.Second); err != nil {
			t.Error(err)
		}
		asked, _, _ = walk.Of(brains.Get(g.agent))
	})
	assert.Zero(t, allocations)
	assert.Equal(t, ports{Pose: pose{X: 5, Y: 6, Yaw: 7, Speed: 8}, Count: 100, Text: "false"}, got)
	assert.Equal(t, got, asked)
}

func TestALeafReadsItsLabel(t *testing.T) {
	g := newGame(t)
	g.leaves.Condition("Remote", func(a bt.Agent) bool { g.log = append(g.log, fmt.Sprintf("%q", a.Label())); return true })
	file := func(first string) string {
		return sequenceFile(4, `<Condition ID="Remote" name="`+first+`"/><Remote name="lampOn" _skipIf="x"/><Remote/><SubTree ID="S" name="call"/>`,
			`<BehaviorTree ID="S"><Remote name="inner"/></BehaviorTree>`)
	}
	g.start(file("doorShut"))
	assert.Equal(t, `"doorShut" "lampOn" "" "inner"`, g.tick())
	require.NoError(t, g.ai.Reload(Main(t, Files{"t": file("gateShut")}.Load("t")), systems.AtOnce))
	assert.Equal(t, `"gateShut" "lampOn" "" "inner"`, g.tick())
}
