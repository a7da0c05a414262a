package engine

import "unsafe"

// A semaphore node's storage is never shared with other nodes, so that the
// permits of an agent that has vanished can be read from its record alone:
// op.extra says whether it holds one, and op.at for which value of op.per.

func (b *Block) semaphore(o *op, rows []Row, s, f *list) {
	wave := b.list(len(rows))
	starting := b.splitRunning(o, rows, &wave)
	b.stir(starting)
	// Holders go first, so that a permit they return is there for the others.
	b.runWave(o, &wave, s, f)
	for _, r := range starting {
		record := b.Record(r)
		if o.per != nil {
			copy(bytesAt(record, o.at, o.per.size()), bytesAt(o.per.Address(record), 0, o.per.size()))
		}
		limit := b.integer(&o.value, r)
		if !b.Program.acquire(o, record, limit, b.wave) {
			// A child that finishes at once passes its permit on.
			if wave.n == 0 || o.ownScope || !o.semaphore.grantedIn(o.permitKey(record), b.wave) {
				f.push(r)
				continue
			}
			if b.runWave(o, &wave, s, f); !b.Program.acquire(o, record, limit, b.wave) {
				f.push(r)
				continue
			}
		}
		wave.push(r)
	}
	b.runWave(o, &wave, s, f)
}

// runWave ticks the child for rows that hold a permit, and empties the list.
func (b *Block) runWave(o *op, wave, s, f *list) {
	succeeded, failed := s.n, f.n
	b.tick(o.children[0], wave.rows(), s, f)
	for _, finished := range [...][]Row{s.since(succeeded), f.since(failed)} {
		for _, r := range finished {
			o.release(b.Record(r))
		}
	}
	wave.n = 0
	b.wave++
}

func (o *op) holds(record unsafe.Pointer) *bool { return within[bool](record, o.extra) }

func (o *op) permitKey(record unsafe.Pointer) uint64 {
	if o.per == nil {
		return 0
	}
	return loadWord(unsafe.Add(record, o.at), o.per.Type, 0)
}

// acquire takes a permit for o unless limit are out. A constant limit is the
// semaphore's, which a reload of any tree can change.
func (p *Program) acquire(o *op, record unsafe.Pointer, limit int64, wave uint64) bool {
	o.release(record)
	key := o.permitKey(record)
	if o.ownScope {
		for _, other := range p.semaphores {
			if other.semaphore == o.semaphore && *other.holds(record) && other.permitKey(record) == key {
				limit--
			}
		}
		*o.holds(record) = limit > 0
		return limit > 0
	}
	if o.value.variable == nil {
		limit = o.semaphore.Max
	}
	*o.holds(record) = o.semaphore.take(key, limit, wave)
	return *o.holds(record)
}

func (o *op) release(record unsafe.Pointer) {
	if held := o.holds(record); *held {
		*held = false
		if !o.ownScope {
			o.semaphore.give(o.permitKey(record))
		}
	}
}

// ReleasePermits returns the permits of an agent that is gone.
func (p *Program) ReleasePermits(record unsafe.Pointer) {
	for _, o := range p.semaphores {
		o.release(record)
	}
}

// ClaimPermits enters the permits that a restored record holds in their
// semaphores. It reports whether that kept each within its limit.
func (p *Program) ClaimPermits(record unsafe.Pointer) (fits bool) {
	fits = true
	for _, o := range p.semaphores {
		if *o.holds(record) && !o.ownScope {
			limit := o.semaphore.Max
			if o.value.variable != nil {
				limit = int64(o.value.variable.word(record, 0))
			}
			fits = o.semaphore.force(o.permitKey(record)) <= limit && fits
		}
	}
	return fits
}
