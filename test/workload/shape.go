package workload

import (
	"fmt"

	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/test/workload/trees"
)

// SquadSize is the number of agents in a squad.
const SquadSize = 8

// place says which tree an agent has, and which table it lies in.
type place struct {
	tree int
	// markers has a bit for each marker component.
	markers int
	// squad counts from 1. Zero is none.
	squad int
}

// shape spreads agents over trees and tables.
type shape struct {
	name    string
	trees   int
	placeOf func(agent int) place
}

var (
	solo = shape{name: "solo", trees: 1, placeOf: func(int) place { return place{} }}
	// Each kind lies in four archetypes.
	kinds = shape{name: "kinds", trees: 8, placeOf: func(agent int) place {
		return place{tree: agent % 8, markers: agent % 32}
	}}
	// Each squad is a table of its own, with two agents of each tree.
	squads = shape{name: "squads", trees: 4, placeOf: func(agent int) place {
		return place{tree: agent % 4, squad: 1 + agent/SquadSize}
	}}
	// Each of 16 archetypes has all the trees.
	mixed = shape{name: "mixed", trees: trees.Variants, placeOf: func(agent int) place {
		return place{tree: agent % 64, markers: agent / 64 % 16}
	}}

	allShapes = []shape{solo, kinds, squads, mixed}
)

// countedFromOne gives each agent the place of the next. The workloads that use
// it owe their checksums to that.
func (s shape) countedFromOne() shape {
	placeOf := s.placeOf
	s.placeOf = func(agent int) place { return placeOf(agent + 1) }
	return s
}

// AllShapes returns the names of the shapes.
func AllShapes() []string { return namesOf(allShapes) }

func namesOf(shapes []shape) (names []string) {
	for _, s := range shapes {
		names = append(names, s.name)
	}
	return names
}

// shapeNamed returns one of a workload's shapes: by default, its first.
func (w *workload) shapeNamed(name string) (shape, error) {
	for _, s := range w.shapes {
		if s.name == name || name == "" {
			return s, nil
		}
	}
	names := namesOf(w.shapes)
	return shape{}, fmt.Errorf("%s has no shape %q%s; it has %q", w.name, name, suggest.Hint(name, names), names)
}
