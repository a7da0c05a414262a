package workload

import (
	_ "embed" // for the soldier's tree
	"fmt"
	"regexp"
	"strconv"
	"strings"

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

// offsetOf returns what a tree adds to every action's number, so that no two trees are equal.
func offsetOf(tree int) int { return 4 * tree }

// ladders returns distinct trees of one depth.
func ladders(count, depth int) (sources []string) {
	for t := range count {
		sources = append(sources, fmt.Sprintf("{name: ladder%d, root: %s}", t, ladder(depth, new(offsetOf(t)))))
	}
	return sources
}

const sleeperSource = `{name: sleeper, root: {guard: {condition: Below, with: {sense: 0, limit: 256}}, every: 2s, do: {wait: 1h}}}`

//go:embed soldier.bt.yaml
var soldierSource string

var actionNumber = regexp.MustCompile(`\b(k|gait): \d+`)

// soldiers returns distinct trees, of which the first is the file as it stands.
func soldiers(count int) []string {
	sources := []string{soldierSource}
	for t := 1; t < count; t++ {
		source := strings.Replace(soldierSource, "name: soldier", fmt.Sprint("name: soldier", t), 1)
		sources = append(sources, actionNumber.ReplaceAllStringFunc(source, func(setting string) string {
			key, digits, _ := strings.Cut(setting, ": ")
			k, _ := strconv.Atoi(digits) // the pattern has matched a number
			return fmt.Sprintf("%s: %d", key, k+offsetOf(t))
		}))
	}
	return sources
}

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
