package importtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	bt "github.com/thicket/thicket/ecs"
)

func switchOver(variable, first, second, otherwise string) string {
	return fmt.Sprintf(`<Switch2 variable="{%s}" case_1=%q case_2=%q><Text in="first"/><Text in="second"/><Sequence><Text in="default"/>%s</Sequence></Switch2>`,
		variable, first, second, otherwise)
}

func TestAnUnwrittenEntryMatchesNothing(t *testing.T) {
	machine := switchOver("mode", "0", "1", scripted("mode := 0"))
	check := func(typ, value, code string) string {
		return fmt.Sprintf(`<Fallback><BlackboardCheck%s value_A="{k}" value_B=%q><Text in="first"/></BlackboardCheck%[1]s>`+
			`<Sequence><Text in="default"/>%[3]s</Sequence></Fallback>`, typ, value, code)
	}
	for _, c := range []struct{ file, want string }{
		{sequenceFile(4, machine), "default first"},
		{sequenceFile(3, switchOver("k", "1", "0", stored("0"))), "default second"},
		{sequenceFile(4, switchOver("x", "0.0", "0.5", scripted("x := 0.0"))), "default first"},
		{sequenceFile(4, switchOver("mode", "0", "1", "")), "default default"},
		{sequenceFile(4, switchOver("a", "{b}", "x", scripted("a := 'y'; b := 'y'"))), "default first"},
		{sequenceFile(4, scripted("a := 0")+switchOver("a", "{b}", "0", "")), "second second"},
		{sequenceFile(4, `<SubTree ID="S"/>`, subtree("S", machine)), "default first"},
		{sequenceFile(4, `<SubTree ID="S" mode="{m}"/><SubTree ID="S" mode="{m}"/>`, subtree("S", machine)), "default first first first"},
		{sequenceFile(4, `<SubTree ID="S" mode="0"/><SubTree ID="S"/>`, subtree("S", machine)), "first default first first"},
		{sequenceFile(4, `<SubTree ID="S"/>`, subtree("S", strings.ReplaceAll(strings.ReplaceAll(machine, "{mode", "{@mode"), `"mode`, `"@mode`))), "default first"},
		{sequenceFile(3, check("Int", "0", stored("0"))), "default first"},
		{sequenceFile(3, check("String", "", "")), "default default"},
	} {
		g := typedGame(t)
		g.start(c.file)
		assert.Equal(t, c.want, g.tick()+" "+g.tick(), c.file)
		assert.Empty(t, Messages(Files{"t": c.file}.Load("t"), bake.Warning), c.file)
		requireSameWhenSpread(t, c.file, c.file)
	}
}

func TestTheGameCanWriteZero(t *testing.T) {
	g := typedGame(t)
	mode := bt.NewVar[int](g.leaves, "mode")
	g.leaves.Action("Begin", func(a bt.Agent) bt.Status {
		mode.Set(a, 0)
		return bt.Success
	})
	g.start(sequenceFile(4, "<Begin/>"+switchOver("mode", "0", "1", scripted("mode := 1"))))
	assert.Equal(t, "first", g.tick())
}

func TestReadingAnUnwrittenEntryIsAFault(t *testing.T) {
	for _, c := range []struct{ write, read string }{
		{"k := 0", `<ScriptCondition code="k == 0"/>`},
		{"k := 0.5", `<AlwaysSuccess _onSuccess="j := k + 1"/>`},
		{"k := 'a'", `<AlwaysSuccess _skipIf="k == 'b'"/>`},
		{"k := 1", `<Repeat num_cycles="{k}"><AlwaysSuccess/></Repeat>`},
		{"k := 1", `<SetBlackboard output_key="j" value="{k}"/>`},
		{"k := 1", `<SubTree ID="S" n="{k}"/>`},
	} {
		for _, sees := range []bool{true, false} {
			g := typedGame(t)
			g.leaves.Condition("Sees", func(bt.Agent) bool { return sees })
			g.start(sequenceFile(4, `<ForceSuccess><Sees _onSuccess="`+c.write+`"/></ForceSuccess>`+c.read, subtree("S", scripted("n += 1"))))
			if err := g.ai.Update(time.Second); sees {
				require.NoError(t, err, c.read)
			} else {
				require.ErrorContains(t, err, "is read before anything has written it", c.read)
			}
		}
	}
}

func TestTheBakeTellsOfUnwrittenEntries(t *testing.T) {
	palette := func(models string) string { return "<TreeNodesModel>" + models + "</TreeNodesModel>" }
	others := []string{
		subtree("Fight", `<ScriptCondition code="ammo > 0"/>`), subtree("Aim", `<Point at="{foe}"/>`), subtree("Say", `<Log v="{text}"/>`),
		palette(`<Action ID="Point"><input_port name="at"/></Action><Action ID="Find"><output_port name="to" type="int"/></Action>`),
	}
	for _, c := range []struct {
		severity   bake.Severity
		body, want string
	}{
		{bake.Warning, scripted("n += 1"), `"n" is read before the tree has written it; it counts as 0`},
		{bake.Warning, `<A _skipIf="done" _onSuccess="done := true"/>`, `"done" is read before`},
		{bake.Warning, `<ForceSuccess><A _onSuccess="seen := true"/></ForceSuccess><B _skipIf="seen"/>`, `"seen" may be read before`},
		{bake.Warning, `<ForceSuccess><Find to="{k}"/></ForceSuccess><B _skipIf="k > 1"/>`, `"k" may be read before`},
		{bake.Warning, switchOver("k", "0", "1", `<Find to="{k}"/>`), "would match nothing"},
		{bake.Warning, scripted("ammo := 3") + `<SubTree ID="Fight"/>`, `this call does not pass "ammo"`},
		{bake.Warning, `<SubTree ID="Aim"/>`, `this call does not pass "foe"`},
		{bake.Note, `<SubTree ID="Say"/>`, `this call does not pass "text"`},
		{bake.Note, `<A _skipIf="asleep"/>`, `does not write "asleep" before this, so the game must set it`},
	} {
		r := Files{"t": sequenceFile(4, c.body, others...)}.Load("t")
		Main(t, r)
		assert.Contains(t, Messages(r, c.severity), c.want, c.body)
	}

	declared := palette(`<SubTree ID="M"><input_port name="n"/></SubTree>`)
	assert.Empty(t, Files{"t": sequenceFile(4, scripted("n += 1"), declared)}.Load("t").Problems)
}

func TestEntriesThatAreWrittenInTimeCostNothing(t *testing.T) {
	const read = `<ScriptCondition code="k == 0"/>`
	write := scripted("k := 0")
	for _, body := range []string{
		write + switchOver("k", "0", "1", ""),
		switchOver("k", "1", "2", write),
		"<RunOnce>" + write + "</RunOnce>" + read,
		`<ForceSuccess><A _onSuccess="k := 1" _onFailure="k := 0"/></ForceSuccess>` + read,
		"<Fallback><Sequence><A/>" + write + "</Sequence>" + write + "</Fallback>" + read,
		"<IfThenElse><A/>" + write + write + "</IfThenElse>" + read,
		"<Parallel>" + write + read + "</Parallel>",
		"<Parallel><A/><Sequence><A/>" + write + "</Sequence></Parallel>" + read,
		"<Mine>" + write + read + "</Mine>",
		`<A out="{k}"/>` + read,
		`<LoopInt queue="1;2" value="{k}">` + read + "</LoopInt>",
		`<SubTree ID="S" j="{k}"/>` + read,
	} {
		r := Files{"t": sequenceFile(4, body, subtree("S", scripted("j := 0")))}.Load("t")
		tree := Main(t, r)
		assert.Empty(t, r.Problems, body)
		assert.NotContains(t, Outline(tree), "2147483648", body)
		assert.Zero(t, tree.Variables()[len(tree.Variables())-1].Default.Int, body)
	}
}

// TestNoUnwrittenReadGoesUntold runs random trees in which leaves beside the
// scripts keep track of whether the entry has been written.
func TestNoUnwrittenReadGoesUntold(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 8))
	parents := []string{"Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "SequenceWithMemory", "Parallel", "ParallelAll", "IfThenElse", "WhileDoElse", "TryCatch"}
	decorators := []string{"Inverter", "ForceSuccess", "ForceFailure", "RunOnce", "KeepRunningUntilFailure", `Timeout msec="100"`, `Repeat num_cycles="2"`}
	var node func(depth int) string
	node = func(depth int) string {
		switch pick := random.IntN(10); {
		case depth > 0 && pick < 6:
			name := parents[random.IntN(len(parents))]
			return "<" + name + ">" + node(depth-1) + node(depth-1) + "</" + name + ">"
		case depth > 0 && pick < 8:
			tag := decorators[random.IntN(len(decorators))]
			return "<" + tag + ">" + node(depth-1) + "</" + strings.Fields(tag)[0] + ">"
		}
		return []string{"<Roll/>", "<Sequence><Wrote/>" + scripted("k := 0") + "</Sequence>", `<Sequence><Reads/><ScriptCondition code="k == 0"/></Sequence>`}[random.IntN(3)]
	}
	faults := 0
	for range 300 {
		file := sequenceFile(4, node(3))
		r := Files{"t": file}.Load("t")
		require.NoError(t, r.Problems.Err(), file)
		if strings.Contains(r.Problems.Error(), `"k"`) {
			continue
		}
		g, written, early := newGame(t), false, false
		g.leaves.Action("Roll", func(bt.Agent) bt.Status { return []bt.Status{bt.Success, bt.Failure, bt.Running}[random.IntN(3)] })
		g.leaves.Action("Wrote", func(bt.Agent) bt.Status { written = true; return bt.Success })
		g.leaves.Action("Reads", func(bt.Agent) bt.Status { early = early || !written; return bt.Success })
		require.NoError(t, g.add(r.Store.Named("M")))
		for tick := 0; tick < 6 && !early; tick++ {
			err := g.ai.Update(100 * time.Millisecond)
			require.Equal(t, early, err != nil, "%s\n%v", file, err)
		}
		if early {
			faults++
		}
	}
	require.Greater(t, faults, 5)
}

func TestADelayOfNothingStillWaitsATick(t *testing.T) {
	for _, ms := range []string{"0", "{ms}"} {
		g := typedGame(t)
		g.start(sequenceFile(4, scripted("ms := 0")+`<Delay delay_msec="`+ms+`"><Text in="now"/></Delay>`))
		assert.Equal(t, []string{"", "now"}, []string{g.tick(), g.tick()})
	}
}

func TestRareDifferencesAreToldToTheFilesThatMeetThem(t *testing.T) {
	say := subtree("S", `<Say text="{p}"/>`) + `<TreeNodesModel><Action ID="Say"><input_port name="text" type="std::string"/></Action></TreeNodesModel>`
	retry := func(n string) string {
		return `<RetryUntilSuccessful num_attempts="` + n + `"><A/></RetryUntilSuccessful>`
	}
	for want, files := range map[string][2]string{
		"takes text as the number": {sequenceFile(4, scripted("a := '5' * 2")), sequenceFile(4, scripted("a := 5 * 2"))},
		"starts as a whole number": {sequenceFile(4, scripted("a := 0; a += 0.5")), sequenceFile(4, scripted("a := 0.0; a += 0.5"))},
		"stays exact":              {sequenceFile(4, scripted("a := 9007199254740993")), sequenceFile(4, scripted("a := 9007199254740992"))},
		"more than 1000 rounds":    {sequenceFile(3, retry("-1")), sequenceFile(3, retry("1000"))},
		"stops the clock":          {sequenceFile(3, `<Timeout msec="5"><A/></Timeout>`), sequenceFile(4, `<Timeout msec="5"><A/></Timeout>`)},
		"turns it into 1.100000":   {sequenceFile(4, `<SubTree ID="S" p="1.10"/>`, say), sequenceFile(4, `<SubTree ID="S" p="v1.10"/>`, say)},
	} {
		assert.Contains(t, Files{"t": files[0]}.Load("t").Problems.Error(), want)
		assert.Empty(t, Files{"t": files[1]}.Load("t").Problems)
	}
}
