// Package trees spells the trees of the benchmarks, each as a YAML source with the tree first.
package trees

import (
	_ "embed" // for the soldier's tree
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Variants is the number of distinct trees of each kind.
const Variants = 64

// Limits are the thresholds of the three conditions on each level of a ladder.
var Limits = [3]float32{64, 85, 128}

// Tree is a source, and the name of its first tree.
type Tree struct{ Name, Source string }

// Offset returns what a variant adds to every action's number, so that no two are equal.
func Offset(variant int) int { return 4 * variant }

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

func ladders(kind string, depth, count int) (all []Tree) {
	for variant := range count {
		name := fmt.Sprint(kind, variant)
		all = append(all, Tree{Name: name, Source: fmt.Sprintf("{name: %s, root: %s}", name, ladder(depth, new(Offset(variant))))})
	}
	return all
}

// Wolves returns ladders of depth 1.
func Wolves(count int) []Tree { return ladders("wolf", 1, count) }

// Deep returns ladders of depth 3.
func Deep(count int) []Tree { return ladders("deep", 3, count) }

// Sleeper wakes every two seconds.
var Sleeper = Tree{
	Name:   "sleeper",
	Source: `{name: sleeper, root: {guard: {condition: Below, with: {sense: 0, limit: 256}}, every: 2s, do: {wait: 1h}}}`,
}

//go:embed soldier.bt.yaml
var soldier string

var actionNumber = regexp.MustCompile(`\b(k|gait): \d+`)

// Soldiers returns variants of soldier.bt.yaml, of which the first is the file as it stands.
func Soldiers(count int) []Tree {
	all := []Tree{{Name: "soldier", Source: soldier}}
	for variant := 1; variant < count; variant++ {
		name := fmt.Sprint("soldier", variant)
		source := strings.NewReplacer("name: soldier", "name: "+name, ": advance", fmt.Sprint(": advance", variant)).Replace(soldier)
		all = append(all, Tree{Name: name, Source: actionNumber.ReplaceAllStringFunc(source, func(setting string) string {
			key, digits, _ := strings.Cut(setting, ": ")
			k, _ := strconv.Atoi(digits) // the pattern has matched a number
			return fmt.Sprintf("%s: %d", key, k+Offset(variant))
		})})
	}
	return all
}

// All returns every tree that a workload can run.
func All() []Tree {
	return slices.Concat(Wolves(Variants), Deep(Variants), Soldiers(Variants), []Tree{Sleeper})
}

var belowCondition = regexp.MustCompile(`condition: Below, with: \{sense: (\d), limit: (\d+)\}`)

// WithChecks returns the source with expressions in place of its conditions.
func (t Tree) WithChecks() string {
	return belowCondition.ReplaceAllString(t.Source, `check: "Senses.V[$1] < $2"`)
}
