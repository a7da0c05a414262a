package engine

func (b *Block) guard(o *op, rows []Row, s, f *list) {
	test, body := o.children[0], o.children[1]
	passed := b.list(len(rows))
	if o.shields && !o.force {
		exposed := b.list(len(rows))
		for _, r := range rows {
			shielded := b.shielded(o, r)
			passed.pushIf(r, shielded)
			exposed.pushIf(r, !shielded)
		}
		rows = exposed.rows()
	}
	failed := f.n
	if o.value.given {
		b.testEvery(o, rows, &passed, f)
	} else {
		b.tick(test, rows, &passed, f)
	}
	if body.rests {
		b.haltSpan(o, f.since(failed), body.span)
	}
	b.tick(body, passed.rows(), s, f)
}

// testEvery answers a guard's test from the last result, while that is fresh.
func (b *Block) testEvery(o *op, rows []Row, s, f *list) {
	stale := b.list(len(rows))
	for _, r := range rows {
		expiry := *field[int64](b, r, o.at)
		switch {
		case expiry <= b.Now:
			stale.push(r)
			continue
		case *field[bool](b, r, o.extra):
			s.push(r)
		default:
			f.push(r)
		}
		b.wakeAt(r, expiry)
	}
	passed, failed := s.n, f.n
	// Whatever the test reads, its result now stands until it expires.
	muted := b.muted
	b.muted = true
	b.tick(o.children[0], stale.rows(), s, f)
	b.muted = muted
	b.keepResult(o, s.since(passed), true)
	b.keepResult(o, f.since(failed), false)
}

func (b *Block) keepResult(o *op, rows []Row, passed bool) {
	for _, r := range rows {
		expiry := later(b.Now, b.integer(&o.value, r))
		*field[int64](b, r, o.at), *field[bool](b, r, o.extra) = expiry, passed
		b.wakeAt(r, expiry)
	}
}
