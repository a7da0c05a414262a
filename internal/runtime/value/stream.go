package value

import "math/bits"

// Stream is the state of a SplitMix64 generator. Saves store it, so the draws
// below must never change.
type Stream uint64

// NewStream derives an agent's stream from the system's seed.
func NewStream(seed uint64, e Entity) Stream {
	return Stream(mix(seed ^ mix(e.Bits())))
}

// Uint64 draws 64 bits.
func (s *Stream) Uint64() uint64 {
	*s += 0x9E3779B97F4A7C15
	return mix(uint64(*s))
}

// Float64 draws a number from 0 up to, but without, 1.
func (s *Stream) Float64() float64 { return float64(s.Uint64()>>11) / (1 << 53) }

// Below draws a number from 0 up to, but without, n.
func (s *Stream) Below(n uint64) uint64 {
	high, _ := bits.Mul64(s.Uint64(), n)
	return high
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// Bits returns both numbers as one.
func (e Entity) Bits() uint64 { return uint64(e.Generation)<<32 | uint64(e.ID) }

// EntityOf is the reverse of [Entity.Bits].
func EntityOf(word uint64) Entity { return Entity{uint32(word), uint32(word >> 32)} }
