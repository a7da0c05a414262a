// Package workload holds the benchmarks: worlds of agents, and engines that
// must all take them to the same checksum.
//
//   - To see what there is: [Workloads], [Engines].
//   - To measure: [Measure].
//   - To measure another library too: [New] and [NewWith], then [Race].
package workload

import (
	"fmt"
	"slices"
	"time"

	"github.com/thicket/thicket/internal/base/suggest"
)

// frameTime is the step of the clock.
const frameTime = time.Second / 60

// plan describes a workload. Its functions take an agent's number, from 1.
type plan struct {
	name    string
	engines []string
	sources []string
	// depth is that of the ladders, for the engine "hand".
	depth       int
	treeOf      func(agent int) int
	archetypeOf func(agent int) int
	// spread is the number of frames before the first, over which the agents of
	// tree 1 start.
	spread int
	churns bool
}

func plans() []*plan {
	const mixedTrees, mixedArchetypes = 64, 16
	all := []string{"query", "hand", "recursive", "each", "batch", "expr"}
	trees := slices.Delete(slices.Clone(all), 1, 2)
	first := func(int) int { return 0 }
	return []*plan{
		{name: "wolf", engines: all, sources: ladders(1, 1), depth: 1, treeOf: first, archetypeOf: first},
		{name: "deep", engines: all, sources: ladders(1, 3), depth: 3, treeOf: first, archetypeOf: first},
		{
			name: "mixed", engines: all, sources: ladders(mixedTrees, 1), depth: 1,
			treeOf:      func(agent int) int { return agent % mixedTrees },
			archetypeOf: func(agent int) int { return agent / mixedTrees % mixedArchetypes },
		},
		{name: "soldier", engines: trees, sources: []string{soldierSource}, treeOf: first, archetypeOf: first},
		{
			name: "asleep", engines: trees, sources: append(ladders(1, 1), sleeperSource), spread: int(2 * time.Second / frameTime),
			treeOf: func(agent int) int { return min(agent%100, 1) }, archetypeOf: first,
		},
		{name: "churn", engines: trees, sources: []string{soldierSource}, treeOf: first, archetypeOf: first, churns: true},
	}
}

// Workloads returns the names of the workloads.
func Workloads() (names []string) {
	for _, p := range plans() {
		names = append(names, p.name)
	}
	return names
}

// Engines returns the names of the engines that can run a workload.
func Engines(workload string) ([]string, error) {
	p, err := planNamed(workload)
	if err != nil {
		return nil, err
	}
	return p.engines, nil
}

// Extras returns the engines of a workload that run only on request. They are
// "batch", but time a Snapshot or a Rollback in place of the Update.
func Extras(workload string) []string {
	if workload == "soldier" {
		return []string{"snapshot", "rollback"}
	}
	return nil
}

func planNamed(name string) (*plan, error) {
	for _, p := range plans() {
		if p.name == name {
			return p, nil
		}
	}
	return nil, fmt.Errorf("unknown workload %q%s; there are %q", name, suggest.Hint(name, Workloads()), Workloads())
}
