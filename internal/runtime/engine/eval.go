package engine

import "github.com/thicket/thicket/blob"

// voids returns a cleared flag for each of n rows, for [Block.eval].
func (b *Block) voids(n int) []bool {
	void := take[bool](b, n)
	clear(void)
	return void
}

// eval returns a word for each row, or for a vector all X, then all Y, then all
// Z. The words lie on the stack, and the caller may change them. It sets void
// for the rows at which it read an entity that is gone.
func (b *Block) eval(x *expr, rows []Row, void []bool) []uint64 {
	n := len(rows)
	switch x.op {
	case blob.OpConst, blob.OpVar, blob.OpField, blob.OpSelf, blob.OpList:
		words := take[uint64](b, n*width(x.typ))
		top := b.stack.top
		b.load(x, rows, void, words)
		b.stack.top = top
		return words
	case blob.OpAnd, blob.OpOr, blob.OpCond:
		return b.choose(x, rows, void)
	}
	words := b.eval(x.args[0], rows, void)
	switch len(x.args) {
	case 1:
		return b.unary(x, words, n)
	case 2:
		return binary(x, words, b.eval(x.args[1], rows, void), n)
	}
	arithmetic(blob.OpMax, x.typ, words, b.eval(x.args[1], rows, void))
	arithmetic(blob.OpMin, x.typ, words, b.eval(x.args[2], rows, void))
	return words
}

func (b *Block) load(x *expr, rows []Row, void []bool, words []uint64) {
	if x.op == blob.OpField && len(x.args) > 0 {
		x.member.lookUp(b.eval(x.args[0], rows, void), void, words)
		return
	}
	for axis := range width(x.typ) {
		out := words[axis*len(rows):][:len(rows)]
		switch x.op {
		case blob.OpConst:
			fill(out, x.constant[axis])
		case blob.OpVar:
			b.loadVariable(x.variable, axis, rows, out)
		case blob.OpField:
			x.member.Parts[axis].gather(b.Columns[x.member.Column], x.member.Stride, rows, out)
		case blob.OpList:
			copy(out, b.eval(x.args[axis], rows, void))
		default:
			for i, r := range rows {
				out[i] = b.state(r).Owner.Bits()
			}
		}
	}
}

func (b *Block) loadVariable(v *Variable, axis int, rows []Row, out []uint64) {
	switch {
	case v.Shared != nil:
		fill(out, v.word(nil, axis))
	case v.size() >= 8 && v.Type != blob.TypeEntity:
		offset := v.Offset + 8*uint32(axis)
		for i, r := range rows {
			out[i] = *field[uint64](b, r, offset)
		}
	default:
		for i, r := range rows {
			out[i] = v.word(b.Record(r), axis)
		}
	}
}

// lookUp reads the member of each entity.
func (m *Member) lookUp(entities []uint64, void []bool, words []uint64) {
	clear(words)
	var first [1]Row
	for i, entity := range entities {
		component := m.Find(entityOf(entity))
		if component == nil {
			void[i] = true
			continue
		}
		for axis, part := range m.Parts {
			part.gather(component, 0, first[:], words[axis*len(entities)+i:])
		}
	}
}

// choose evaluates and, or and the conditional. It computes every side for all
// rows, but a side that a row does not take cannot make it void.
func (b *Block) choose(x *expr, rows []Row, void []bool) []uint64 {
	test := b.eval(x.args[0], rows, void)
	side := func(arg *expr, when uint64) []uint64 {
		if !arg.fallible {
			return b.eval(arg, rows, void)
		}
		own := b.voids(len(rows))
		words := b.eval(arg, rows, own)
		for i := range rows {
			void[i] = void[i] || own[i] && test[i] == when
		}
		return words
	}
	switch x.op {
	case blob.OpAnd:
		for i, word := range side(x.args[1], 1) {
			test[i] &= word
		}
		return test
	case blob.OpOr:
		for i, word := range side(x.args[1], 0) {
			test[i] |= word
		}
		return test
	}
	then, otherwise := side(x.args[1], 1), side(x.args[2], 0)
	for start := 0; start < len(then); start += len(rows) {
		for i, taken := range test {
			then[start+i] = then[start+i]&-taken | otherwise[start+i]&^-taken
		}
	}
	return then
}

func (b *Block) unary(x *expr, words []uint64, n int) []uint64 {
	const sign = 1 << 63
	switch floating := isFloat(x.typ); {
	case x.op == blob.OpAxis:
		return words[x.axis*n:][:n]
	case x.op == opWiden:
		toFloats(words)
	case x.op == blob.OpNot:
		apply(words, func(w uint64) uint64 { return w ^ 1 })
	case x.op == blob.OpAlive:
		apply(words, func(w uint64) uint64 { return uint64(one(b.Program.alive(entityOf(w)))) })
	case x.op == blob.OpNeg && floating:
		apply(words, func(w uint64) uint64 { return w ^ sign })
	case x.op == blob.OpNeg:
		apply(words, func(w uint64) uint64 { return -w })
	case floating:
		apply(words, func(w uint64) uint64 { return w &^ sign })
	default:
		apply(words, func(w uint64) uint64 { return uint64(max(int64(w), -int64(w))) })
	}
	return words
}

func apply(words []uint64, fn func(uint64) uint64) {
	for i, word := range words {
		words[i] = fn(word)
	}
}

func fill[T any](s []T, v T) {
	for i := range s {
		s[i] = v
	}
}

func isFloat(t blob.Type) bool { return t == blob.TypeFloat || width(t) > 1 }
