package btcpp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/test/importtest"
)

// TestBehavior covers the nodes that neither the recorded traces nor the model do.
func TestBehavior(t *testing.T) {
	// sensed sets x to 1 or 0 by the letter of X, in every tick, before it runs xml.
	sensed := func(xml string) string {
		return `<ReactiveSequence><ForceSuccess><Condition ID="X" _onSuccess="x := 1" _onFailure="x := 0"/></ForceSuccess>` + xml + `</ReactiveSequence>`
	}
	for _, c := range []struct {
		version int
		xml     string
		letters script.Script
		want    string
	}{
		{3, `<SequenceStar><A/><B/></SequenceStar>`, script.Script{"A": "S", "B": "FSS"},
			"F A:start:S B:start:F | S B:start:S | S A:start:S B:start:S"},
		{3, `<ReactiveSequence><Condition ID="C"/><SequenceStar><A/><B/></SequenceStar></ReactiveSequence>`, script.Script{"A": "S", "B": "FRRR", "C": "SSFS"},
			"F C:S A:start:S B:start:F | R C:S B:start:R | F C:F B:halt | R C:S A:start:S B:start:R"},
		{3, `<Sequence><SetBlackboard output_key="n" value="2"/><Repeat num_cycles="{n}"><A/></Repeat></Sequence>`, script.Script{"A": "S"},
			"S A:start:S A:start:S"},
		{3, sensed(`<BlackboardCheckInt value_A="{x}" value_B="1" return_on_mismatch="SUCCESS"><A/></BlackboardCheckInt>`), script.Script{"X": "SF", "A": "R"},
			"R X:S A:start:R | S X:F A:halt"},
		{4, `<Sequence><Script code="ms := 200"/><Timeout msec="{ms}"><A/></Timeout></Sequence>`, script.Script{"A": "RRR"},
			"R A:start:R | R A:run:R | F A:halt"},
		{4, `<Sequence><Sleep msec="100"/><Delay delay_msec="100"><A/></Delay></Sequence>`, script.Script{"A": "SSS"},
			"R | R | S A:start:S"},
		{4, `<TryCatch><A/><B/><Catch/></TryCatch>`, script.Script{"A": "S", "B": "FSS", "Catch": "RS"},
			"R A:start:S B:start:F Catch:start:R | F Catch:run:S | S A:start:S B:start:S"},
		{4, `<Timeout msec="100"><TryCatch catch_on_halt="true"><A/><Catch/></TryCatch></Timeout>`, script.Script{"A": "RR", "Catch": "S"},
			"R A:start:R | F A:halt Catch:start:S"},
		{4, `<LoopInt queue="4;5;6" value="{v}"><A _successIf="v == 5"/></LoopInt>`, script.Script{"A": "RSSSS"},
			"R A:start:R | R A:run:S | R | R A:start:S | S"},
		{4, sensed(`<Precondition if="x" else="RUNNING"><A/></Precondition>`), script.Script{"X": "FSF", "A": "RRS"},
			"R X:F | R X:S A:start:R | S X:F A:run:S"},
		{4, sensed(`<SkipUnlessUpdated entry="x"><A/></SkipUnlessUpdated>`), script.Script{"X": "SSF", "A": "F"},
			"F X:S A:start:F | S X:S | F X:F A:start:F"},
		{4, sensed(`<Parallel success_count="2"><A _skipIf="x"/><B/></Parallel>`), script.Script{"X": "SFF", "A": "SSS", "B": "S"},
			"R X:S B:start:S | S X:F A:start:S | S X:F A:start:S B:start:S"},
	} {
		tree := importtest.Main(t, read(document(c.version, c.xml)))
		assert.Equal(t, c.want, strings.Join(importtest.Play(t, tree, c.letters), " | "), c.xml)
	}
}
