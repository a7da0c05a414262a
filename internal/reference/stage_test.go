package reference_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
)

type (
	weapon int8
	symbol string
	point  struct{ X, Y float64 }

	unit struct {
		HP     float32
		N      int
		Pause  time.Duration
		Weapon weapon
		Tree   symbol
		Friend reference.Entity
		Seen   []reference.Entity
		Steps  []int
		Points [2]point
	}
	weather struct{ Night bool }
)

var unindent = strings.NewReplacer("\n\t\t\t\t{", "\n {", "\n\t\t\t\tdo", "\n do", "\t", "")

func (s symbol) String() string { return string(s) }

// stage is a world in which entity 1 is the agent. Entities without a unit are dead.
type stage struct {
	me      *unit
	units   map[reference.Entity]*unit
	squad   reference.Entity
	weather *weather

	system  *reference.System
	tree    *blob.Tree
	program *reference.Program
	slot    reference.Slot
	body    *reference.Body
	events  []string
	step    time.Duration
	// delta and elapsed are what the last action saw.
	delta, elapsed time.Duration
}

// newStage adds all trees, and gives the agent the one named main. The action
// Go takes two ticks, Stay never ends, and Do succeeds. Each logs its parameter n.
func newStage(t *testing.T, source string) *stage {
	store, err := load.Bytes("main.bt.yaml", []byte(unindent.Replace(source)))
	require.NoError(t, err)
	s := &stage{me: &unit{}, step: time.Second, system: reference.NewSystem(1)}
	s.units = map[reference.Entity]*unit{1: s.me, 2: {HP: 5, Friend: 3}, 3: {HP: 9}, 4: {HP: 9}}
	if machine := store.Machine("body"); machine != nil {
		s.body = reference.NewBody(machine, func(hook string) { s.events = append(s.events, hook) })
	}
	for _, tree := range store.Trees() {
		p, err := s.system.Add(tree, reference.Host{Leaf: s.leaf, World: s.world(), Body: func(*reference.Agent) *reference.Body { return s.body }})
		require.NoError(t, err)
		if tree.Name() == "main" {
			s.tree, s.program, s.slot = tree, p, p.Spawn(1)
		}
	}
	return s
}

func (s *stage) world() reference.World {
	return reference.World{
		Components: map[string]reflect.Type{"Unit": reflect.TypeFor[unit](), "MemberOf": reflect.TypeFor[struct{}]()},
		Resources:  map[string]reflect.Type{"Weather": reflect.TypeFor[weather]()},
		Enums:      map[reflect.Type]map[string]int64{reflect.TypeFor[weapon](): {"fists": 0, "sword": 1, "bow": 2}},
		EntityType: reflect.TypeFor[reference.Entity](), SymbolType: reflect.TypeFor[symbol](),
		Entity: func(e any) reference.Entity { return e.(reference.Entity) },
		Alive:  func(e reference.Entity) bool { return s.units[e] != nil },
		Component: func(e reference.Entity, name string) any {
			if name == "Unit" {
				return s.units[e]
			} else if e == 1 && s.squad != 0 {
				return &struct{}{}
			}
			return nil
		},
		Target:   func(reference.Entity, string) reference.Entity { return s.squad },
		Resource: func(string) any { return s.weather },
	}
}

func (s *stage) leaf(_ *reference.Program, name string, args []blob.Arg) (reference.Leaf, error) {
	log := func(a *reference.Agent, mark string) {
		n, bound := a.Bound("n")
		if !bound {
			n, bound = a.Passed("n")
		}
		if !bound {
			n.Int = args[0].Value.Const.Int
		}
		s.events = append(s.events, fmt.Sprint(mark, n.Int))
	}
	return reference.Leaf{
		Params: map[string]reflect.Type{"n": reflect.TypeFor[int]()},
		Timed:  true,
		Act: func(a *reference.Agent) reference.Status {
			log(a, map[bool]string{true: "+"}[a.Starting()])
			s.delta, s.elapsed = a.Delta(), a.Elapsed()
			if name == "Stay" || name == "Go" && a.Starting() {
				return reference.Running
			}
			return reference.Success
		},
		End: func(a *reference.Agent, why reference.Status) {
			if why == reference.Halted {
				log(a, "-")
			}
		},
	}, nil
}

func (s *stage) agent() *reference.Agent { return s.program.Agent(s.slot) }

// tick lets a step pass, and returns what happened: "+1" for the start of an
// action with the parameter 1, "1" for another tick, "-1" for a halt, and the root's result.
func (s *stage) tick() string {
	s.system.Advance(s.step)
	status := s.program.Tick(s.slot)
	s.system.Commit()
	if s.body != nil {
		s.agent().UpdateBody(s.body)
	}
	line := strings.Join(append(s.events, letters[status:][:1]), " ")
	s.events = nil
	return line
}
