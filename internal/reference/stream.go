package reference

import "math/bits"

// Stream is an agent's SplitMix64 generator.
type Stream uint64

// NewStream returns the stream that an entity starts with.
func NewStream(seed uint64, e Entity) Stream { return Stream(scramble(seed ^ scramble(uint64(e)))) }

// Uint64 draws 64 bits.
func (s *Stream) Uint64() uint64 {
	const golden = 0x9E3779B97F4A7C15
	*s += golden
	return scramble(uint64(*s))
}

// Float64 draws from [0, 1).
func (s *Stream) Float64() float64 { return float64(s.Uint64()>>11) * 0x1p-53 }

// Between draws from [low, high].
func (s *Stream) Between(low, high int64) int64 {
	offset, _ := bits.Mul64(s.Uint64(), uint64(high-low)+1)
	return low + int64(offset)
}

func scramble(z uint64) uint64 {
	z ^= z >> 30
	z *= 0xBF58476D1CE4E5B9
	z ^= z >> 27
	z *= 0x94D049BB133111EB
	return z ^ z>>31
}
