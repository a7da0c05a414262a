package vm

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/value"
)

func TestSieveAgreesWithItsScalarLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	gates := Gates{Awake: Gate(9, 0), Asleep: Gate(9, 8), Beat: 65530, Phases: &[256]uint8{2: 1}}
	for n := range 300 {
		states, entities := make([]value.State, n), make([]value.Entity, n)
		for i := range states {
			s := &states[i]
			*s = value.State{System: 9, Flags: value.Asleep * value.Flags(rng.IntN(2)), Wake: uint16(65531 + rng.IntN(99))}
			s.Tree, s.Node, s.Slot, s.Phase = uint16(rng.Uint32()), uint16(rng.Uint32()), rng.Uint32N(3), uint8(rng.IntN(2))
			entities[i] = value.Entity{ID: rng.Uint32(), Generation: rng.Uint32()}
			s.Owner = entities[i]
			switch rng.IntN(120) {
			case 5:
				s.Owner.ID++
			case 6:
				s.Owner.Generation++
			case 1:
				s.System++
			case 2:
				s.Flags |= 1
			case 3:
				s.Period = 2
			case 4:
				s.Wake = gates.Beat - uint16(rng.IntN(2))
			}
		}
		fast, plain := NewSieve(n), NewSieve(n)
		fast.Gates, plain.Gates = gates, gates
		for i := 0; i < n; i++ {
			want := plain.sift(states, entities, 512, i)
			i = fast.Sift(states, entities, 512, i)
			require.Equal(t, want, i)
		}
		require.Equal(t, plain.Rows[:plain.Due], fast.Rows[:fast.Due])
		require.Equal(t, plain.Trees[:plain.Due], fast.Trees[:fast.Due])
		require.Equal(t, plain.Slots, fast.Slots)
		for _, tree := range plain.Trees[:plain.Due] {
			require.LessOrEqual(t, tree, min(plain.Highest, fast.Highest))
		}
	}
}
