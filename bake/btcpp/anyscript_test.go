package btcpp_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/thicket/thicket/bake/btcpp"
	"github.com/thicket/thicket/test/importtest"
)

// Fuzzing by bytes seldom reaches a script that parses but mixes its types.
func TestAnyScriptIsImportedOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var term func(depth int) string
	term = func(depth int) string {
		switch form := random.IntN(8); {
		case depth == 0 || form < 2:
			return choose(random, "a b MAX Low 0 2 1.5 true 'x' '07' 'Low' ''")
		case form == 2:
			return fmt.Sprintf("(%s%s)", choose(random, "- ! ~"), term(depth-1))
		case form == 3:
			return fmt.Sprintf("(%s ? %s : %s)", term(depth-1), term(depth-1), term(depth-1))
		}
		operator := choose(random, "+ - * / .. == != < >= && || ^")
		return fmt.Sprintf("(%s %s %s)", term(depth-1), operator, term(depth-1))
	}
	for range 1000 {
		xml := fmt.Sprintf(`<Sequence><Script code="%s %s %s"/><Switch2 variable="{%s}" case_1="Low" case_2="2">
			<ScriptCondition code="%s"/><A port="{%s}"/><B/></Switch2></Sequence>`,
			choose(random, "a b"), choose(random, ":= += /="), term(2), choose(random, "a b MAX"), term(2), choose(random, "a b c"))
		t.Run(xml, func(t *testing.T) { importtest.Fuzz(t, nil, "t.xml", document(4, xml), btcpp.Format{}) })
	}
}
