package engine

// The decorators here decide, when they start, whether their child may run.

// splitRunning puts the rows for which o runs in admitted, and returns the others.
func (b *Block) splitRunning(o *op, rows []Row, admitted *list) []Row {
	if !o.rests {
		return rows
	}
	starting := b.list(len(rows))
	splitSpan(rows, o.span, admitted, &starting)
	return starting.rows()
}

// cooldownEnd returns when o lets its child start again.
func (b *Block) cooldownEnd(o *op, r Row) int64 {
	last := *field[int64](b, r, o.memory.Offset)
	if last == never {
		return never
	}
	return later(last, b.integer(&o.value, r))
}

func (b *Block) cooldown(o *op, rows []Row, s, f *list) {
	admitted := b.list(len(rows))
	starting := b.splitRunning(o, rows, &admitted)
	running := admitted.n
	for _, r := range starting {
		end := b.cooldownEnd(o, r)
		admitted.pushIf(r, end <= b.Now)
		f.pushIf(r, end > b.Now)
		if b.drowsy && end > b.Now {
			b.wakeAt(r, end)
		}
	}
	if o.fromStart {
		b.stamp(o, admitted.since(running))
	}
	succeeded := s.n
	b.tick(o.children[0], admitted.rows(), s, f)
	if !o.fromStart {
		b.stamp(o, s.since(succeeded))
	}
}

func (b *Block) stamp(o *op, rows []Row) {
	b.stir(rows)
	for _, r := range rows {
		*field[int64](b, r, o.memory.Offset) = b.Now
	}
}

func (b *Block) limit(o *op, rows []Row, s, f *list) {
	admitted := b.list(len(rows))
	for _, r := range b.splitRunning(o, rows, &admitted) {
		open := *field[int64](b, r, o.memory.Offset) < b.integer(&o.value, r)
		admitted.pushIf(r, open)
		f.pushIf(r, !open)
	}
	succeeded, failed := s.n, f.n
	b.tick(o.children[0], admitted.rows(), s, f)
	for _, finished := range [...][]Row{s.since(succeeded), f.since(failed)} {
		b.stir(finished)
		for _, r := range finished {
			*field[int64](b, r, o.memory.Offset)++
		}
	}
}

func (b *Block) reset(o *op, rows []Row, s *list) {
	b.stir(rows)
	for _, cell := range o.resets {
		for _, r := range rows {
			*field[int64](b, r, cell.Offset) = cell.initial
		}
	}
	s.add(rows)
}

func (b *Block) chance(o *op, rows []Row, s, f *list) {
	admitted := b.list(len(rows))
	starting := b.splitRunning(o, rows, &admitted)
	b.stir(starting)
	for _, r := range starting {
		lucky := b.state(r).Random.Float64() < b.number(&o.value, r)
		admitted.pushIf(r, lucky)
		f.pushIf(r, !lucky)
	}
	b.tick(o.children[0], admitted.rows(), s, f)
}
