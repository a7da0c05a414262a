package btcpp_test

import (
	"testing"

	"github.com/thicket/thicket/bake/btcpp"
	"github.com/thicket/thicket/test/importtest"
)

func FuzzRead(f *testing.F) {
	files := sample(f)
	f.Add(files["sentry.xml"])
	f.Add(document(3, `<BlackboardCheckInt value_A="{a}" value_B="1"><SubTree ID="S" b="a"/></BlackboardCheckInt>`,
		tree("S", `<SequenceStar><SetBlackboard output_key="b" value="2"/></SequenceStar>`)))
	f.Add(document(4, `<TryCatch catch_on_halt="true"><RunOnce><A _while="a" _onHalted="b := 1"/></RunOnce>
		<Switch2 variable="{b}" case_1="1" case_2="2"><Parallel success_count="1"><A _skipIf="b"/></Parallel>
		<LoopInt queue="1;2" value="{v}"><Sleep msec="{v}"/></LoopInt>
		<Precondition if="v > 1" else="SKIPPED"><WasEntryUpdated entry="v"/></Precondition></Switch2></TryCatch>`))
	f.Fuzz(func(t *testing.T, text string) { importtest.Fuzz(t, files, "sentry.xml", text, btcpp.Format{}) })
}

func FuzzScript(f *testing.F) {
	f.Add("a := 1.5; b := a > 0x1 && !c ? 'x' : 'y'; a *= -(2 + d) / 3; 1 < a <= 2")
	f.Fuzz(func(t *testing.T, code string) {
		text := document(4, `<ScriptCondition code="`+code+`"/>`)
		importtest.Fuzz(t, nil, "t.xml", text, btcpp.Format{})
	})
}
