package importtest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/conformance"
)

// replay compares each recorded case with the real system, after normalize.
func replay(t *testing.T, file string, normalize func(words []string) []string) {
	cases, err := conformance.Read("../../testdata/traces/" + file)
	require.NoError(t, err)
	for _, c := range cases {
		if strings.HasSuffix(c.Name, "-latched") {
			continue // these show BehaviorTree.CPP failing to reset an action
		}
		t.Run(c.Name, func(t *testing.T) {
			// The longest script sets the number of ticks, and some trees have no leaf.
			c.Scripts["Unused"] = strings.Repeat("S", len(c.Ticks))
			got := Play(t, Main(t, Files{"t": c.Source}.Load("t")), c.Scripts)
			require.Len(t, got, len(c.Ticks))
			for i, tick := range c.Ticks {
				want := append([]string{tick.Status}, tick.Events...)
				require.Equal(t, normalize(want), normalize(strings.Fields(got[i])), "tick %d of\n%s", i, c.Source)
			}
		})
	}
}

// XML such as <C0/> does not say that the leaf is a condition.
var conditionAsAction = regexp.MustCompile(`^(C\d+):start:`)

func TestBehaviorTreeCPPTraces(t *testing.T) {
	replay(t, "btcpp.jsonl", func(words []string) []string {
		for i, word := range words {
			words[i] = conditionAsAction.ReplaceAllString(word, "$1:")
		}
		return words
	})
}

// Behavior3 closes an interrupted action only when the tick is over.
func TestBehavior3Traces(t *testing.T) {
	isHalt := func(word string) int { return strings.Count(word, ":halt") }
	replay(t, "behavior3.jsonl", func(words []string) []string {
		slices.SortStableFunc(words, func(a, b string) int { return isHalt(a) - isHalt(b) })
		return words
	})
}
