package workload

import (
	_ "embed" // for the soldier's tree
	"fmt"
	"regexp"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

// Limits are the thresholds of the three conditions on each level of a ladder.
var Limits = [3]float32{64, 85, 128}

// ladder spells the tree of a depth. Its actions count up from *k + 1.
func ladder(depth int, k *int) string {
	if depth == 0 {
		*k++
		return fmt.Sprintf("{action: Act, with: {k: %d}}", *k)
	}
	rungs := ""
	for i, limit := range Limits {
		rungs += fmt.Sprintf("{reactive_sequence: [{condition: Below, with: {sense: %d, limit: %v}}, %s]}, ",
			3*(depth-1)+i, limit, ladder(depth-1, k))
	}
	return "{reactive_selector: [" + rungs + ladder(depth-1, k) + "]}"
}

// ladders returns distinct trees of one shape: tree t adds 4t to every k.
func ladders(count, depth int) (sources []string) {
	for t := range count {
		sources = append(sources, fmt.Sprintf("{name: ladder%d, root: %s}", t, ladder(depth, new(4*t))))
	}
	return sources
}

const sleeperSource = `{name: sleeper, root: {guard: {condition: Below, with: {sense: 0, limit: 256}}, every: 2s, do: {wait: 1h}}}`

//go:embed soldier.bt.yaml
var soldierSource string

var belowCondition = regexp.MustCompile(`condition: Below, with: \{sense: (\d), limit: (\d+)\}`)

// bakeAll bakes the first tree of each source. With checks, the conditions
// become expressions.
func bakeAll(sources []string, checks bool) (trees []*blob.Tree, err error) {
	for _, source := range sources {
		if checks {
			source = belowCondition.ReplaceAllString(source, `check: "Senses.V[$1] < $2"`)
		}
		r := load.Loader{Overlay: map[string][]byte{"workload.bt.yaml": []byte(source)}}.Load("workload.bt.yaml")
		if err := r.Problems.Err(); err != nil {
			return nil, err
		}
		trees = append(trees, r.Store.Named(r.Main))
	}
	return trees, nil
}
