// Package workload holds the benchmarks: worlds of agents, and engines that
// must all take them to the same checksum. Only arche.go and ark.go know an ECS.
//
//   - To see what there is: [Workloads], [Shapes], [Engines].
//   - To measure: [Measure].
//   - To measure another library too: [New] and [NewWith], then [Race].
package workload

import (
	"fmt"
	"slices"
	"time"

	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/test/workload/trees"
)

const (
	// frameTime is the step of the clock.
	frameTime = time.Second / 60
	// seed is that of every engine's random streams.
	seed = 1
)

// workload says which trees the agents run, and what happens to them.
type workload struct {
	name string
	// shapes are those that it can take. The first is the default.
	shapes []shape
	// trees spells that many distinct trees.
	trees func(count int) []trees.Tree
	// soldiers says that they are all that the agents run.
	soldiers bool
	// depth is that of the ladders, if they are all that the agents run.
	depth int
	// spread is the number of frames before the first, over which the agents of
	// tree 1 start.
	spread int
	// turnover, if set, removes and adds agents in the timed part of each frame.
	turnover func(*Runner) error
}

func workloads() []*workload {
	sleepers := shape{name: solo.name, trees: 2, placeOf: func(agent int) place { return place{tree: min(agent%100, 1)} }}
	return []*workload{
		{name: "wolf", shapes: allShapes, trees: trees.Wolves, depth: 1},
		{name: "deep", shapes: allShapes, trees: trees.Deep, depth: 3},
		{name: "mixed", shapes: []shape{mixed.countedFromOne()}, trees: trees.Wolves, depth: 1},
		{name: "soldier", shapes: allShapes, trees: trees.Soldiers, soldiers: true},
		{
			name: "asleep", shapes: []shape{sleepers.countedFromOne()}, spread: int(2 * time.Second / frameTime),
			trees: func(int) []trees.Tree { return append(trees.Wolves(1), trees.Sleeper) },
		},
		{name: "churn", shapes: allShapes, trees: trees.Soldiers, soldiers: true, turnover: (*Runner).churn},
		{name: "wipe", shapes: []shape{squads}, trees: trees.Wolves, depth: 1, turnover: (*Runner).wipe},
	}
}

func (w *workload) engines() []string {
	all := append([]string{"query", "hand", "recursive"}, styleNames(styles)...)
	return slices.DeleteFunc(all, func(engine string) bool { return engine == "hand" && w.depth == 0 && !w.soldiers })
}

// plan is a workload in one of its shapes.
type plan struct {
	*workload
	shape   shape
	sources []trees.Tree
}

func planOf(s Setup) (*plan, error) {
	w, err := workloadNamed(s.Workload)
	if err != nil {
		return nil, err
	}
	shape, err := w.shapeNamed(s.Shape)
	if err != nil {
		return nil, err
	}
	return &plan{workload: w, shape: shape, sources: w.trees(shape.trees)}, nil
}

func (p *plan) treeOf(agent int) int { return p.shape.placeOf(agent).tree }

// Workloads returns the names of the workloads.
func Workloads() (names []string) {
	for _, w := range workloads() {
		names = append(names, w.name)
	}
	return names
}

// Shapes returns the names of the shapes that a workload can take, its default first.
func Shapes(workload string) ([]string, error) {
	w, err := workloadNamed(workload)
	if err != nil {
		return nil, err
	}
	return namesOf(w.shapes), nil
}

// Engines returns the names of the engines that can run a workload. Those of Thicket
// that end in "-together" use Workers, and the others tick in order.
func Engines(workload string) ([]string, error) {
	w, err := workloadNamed(workload)
	if err != nil {
		return nil, err
	}
	return w.engines(), nil
}

func workloadNamed(name string) (*workload, error) {
	for _, w := range workloads() {
		if w.name == name {
			return w, nil
		}
	}
	return nil, fmt.Errorf("unknown workload %q%s; there are %q", name, suggest.Hint(name, Workloads()), Workloads())
}
