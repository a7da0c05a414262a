package value

import "math"

// Semaphore counts the permits that are out, for each key. It is a hash table
// of its own because a Go map allocates as keys come and go.
type Semaphore struct {
	Name string
	Max  int64

	// buckets is probed linearly and kept at most half full.
	buckets   []permits
	keys, out int
}

type permits struct {
	key uint64
	// out is 0 in an empty bucket.
	out int64
}

// Out returns the number of permits that are out, over all keys.
func (s *Semaphore) Out() int { return s.out }

// Clear forgets all permits.
func (s *Semaphore) Clear() {
	clear(s.buckets)
	s.keys, s.out = 0, 0
}

func (s *Semaphore) home(key uint64) int { return int(mix(key)>>33) & (len(s.buckets) - 1) }

// slot returns the key's bucket, or the empty one where it would go.
func (s *Semaphore) slot(key uint64) int {
	i := s.home(key)
	for s.buckets[i].out != 0 && s.buckets[i].key != key {
		i = (i + 1) & (len(s.buckets) - 1)
	}
	return i
}

// Take takes a permit for a key, unless limit are out, and reports whether it could.
func (s *Semaphore) Take(key uint64, limit int64) bool {
	if 2*(s.keys+1) > len(s.buckets) {
		s.grow()
	}
	bucket := &s.buckets[s.slot(key)]
	if bucket.out >= limit {
		return false
	}
	s.keys += One(bucket.out == 0)
	s.out++
	*bucket = permits{key: key, out: bucket.out + 1}
	return true
}

// Force takes a permit whatever the limit, and returns how many are then out.
func (s *Semaphore) Force(key uint64) int64 {
	s.Take(key, math.MaxInt64)
	return s.buckets[s.slot(key)].out
}

// Give returns a permit.
func (s *Semaphore) Give(key uint64) {
	hole := s.slot(key)
	s.buckets[hole].out--
	s.out--
	if s.buckets[hole].out > 0 {
		return
	}
	s.keys--
	// Later buckets move up, so that no probe ends early at the hole.
	mask := len(s.buckets) - 1
	for i := (hole + 1) & mask; s.buckets[i].out != 0; i = (i + 1) & mask {
		if (i-s.home(s.buckets[i].key))&mask >= (i-hole)&mask {
			s.buckets[hole], s.buckets[i].out = s.buckets[i], 0
			hole = i
		}
	}
}

func (s *Semaphore) grow() {
	old := s.buckets
	s.buckets = make([]permits, max(16, 2*len(old)))
	for _, bucket := range old {
		if bucket.out != 0 {
			s.buckets[s.slot(bucket.key)] = bucket
		}
	}
}

// OutFor returns the number of permits that are out for a key.
func (s *Semaphore) OutFor(key uint64) int64 {
	if s.out == 0 {
		return 0
	}
	return s.buckets[s.slot(key)].out
}
