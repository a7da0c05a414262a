package vm

import "math"

// Semaphore counts the permits that are out, for each key. It is a hash table
// of its own because a Go map allocates as keys come and go.
type Semaphore struct {
	Name string
	Max  int64

	// buckets is probed linearly and kept at most half full.
	buckets []permits
	keys    int
}

type permits struct {
	key uint64
	// out is 0 in an empty bucket.
	out int64
}

// Held reports whether any permit is out.
func (s *Semaphore) Held() bool { return s.keys > 0 }

// Out returns the number of permits that are out, over all keys.
func (s *Semaphore) Out() (n int) {
	for _, bucket := range s.buckets {
		n += int(bucket.out)
	}
	return n
}

// Clear forgets all permits.
func (s *Semaphore) Clear() {
	clear(s.buckets)
	s.keys = 0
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

func (s *Semaphore) take(key uint64, limit int64) bool {
	if 2*(s.keys+1) > len(s.buckets) {
		s.grow()
	}
	bucket := &s.buckets[s.slot(key)]
	if bucket.out >= limit {
		return false
	}
	s.keys += one(bucket.out == 0)
	*bucket = permits{key: key, out: bucket.out + 1}
	return true
}

// force takes a permit whatever the limit, and returns how many are then out.
func (s *Semaphore) force(key uint64) int64 {
	s.take(key, math.MaxInt64)
	return s.buckets[s.slot(key)].out
}

func (s *Semaphore) give(key uint64) {
	hole := s.slot(key)
	s.buckets[hole].out--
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
