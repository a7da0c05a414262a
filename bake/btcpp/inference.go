package btcpp

import (
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
)

// inference holds the questions that can be answered only once every use of
// every entry has been seen.
type inference struct {
	// pending are answered in order, so that an operation follows its operands.
	pending []func()
	// spelt are the classes that hold text or are compared with it.
	spelt []*class
	// flows say which classes are computed from which.
	flows [][2]*class
}

func (in *inference) later(answer func()) { in.pending = append(in.pending, answer) }

func (in *inference) flow(from, to *class) { in.flows = append(in.flows, [2]*class{from, to}) }

// hold records that c is given a text.
func (in *inference) hold(c *class, text string) {
	c.add(holdsText)
	c.add(evidenceOfConstant(textValue(text)))
	in.spell(c, text)
	c.root().texts[text] = true
}

func evidenceOfConstant(v blob.Value) evidence {
	switch number, _ := numberIn(v); number {
	case 0:
		return mayBeZero
	case 1:
		return 0
	}
	return beyondBool
}

// spell records a text that c holds or is compared with.
func (in *inference) spell(c *class, text string) {
	root := c.root()
	if root.texts == nil {
		root.texts = map[string]bool{}
		in.spelt = append(in.spelt, root)
	}
	if _, known := root.texts[text]; !known {
		root.texts[text] = false
	}
	if capitalised.MatchString(text) {
		c.add(namesEnums)
	}
}

func (in *inference) settle() {
	for _, answer := range in.pending {
		answer()
	}
	decided := map[*class]bool{}
	for _, c := range in.spelt {
		if root := c.root(); !decided[root] {
			decided[root] = true
			root.decideText()
		}
	}
	in.spread(isReal, func(c *class) bool { return c.typ() == blob.TypeFloat || c.open() })
	in.spread(mayBeNaN, func(c *class) bool { return c.has(mayBeNaN) })
	*in = inference{}
}

// decideText keeps a class as text if a use could tell its texts from the
// numbers that they look like. Otherwise a number does as well, and is faster.
func (c *class) decideText() {
	typ := c.typ()
	changes := func(text string) bool {
		v, ok := convert(textValue(text), typ)
		return !ok || spell(v) != text
	}
	switch {
	case typ == blob.TypeSymbol, c.has(declared), !c.has(exact | bound):
	case !slices.ContainsFunc(slices.Collect(maps.Keys(c.texts)), changes):
	case c.has(holdsNumber), c.has(ordered|tested) && !c.closed():
		if c.has(holdsText) {
			c.add(respelt)
		}
	default:
		c.add(keptText)
	}
}

// spread gives evidence to whatever is computed from a class that has a property.
func (in *inference) spread(ev evidence, property func(*class) bool) {
	next := map[*class][]*class{}
	var pending []*class
	for _, f := range in.flows {
		from, to := f[0].root(), f[1].root()
		if from != to {
			next[from] = append(next[from], to)
		}
		if property(from) {
			pending = append(pending, from)
		}
	}
	for len(pending) > 0 {
		from := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], next[from]...)
		for _, to := range next[from] {
			to.add(ev)
		}
		delete(next, from)
	}
}

// observe records what a term shows about the types of its entries, and returns its class.
func (l *lowering) observe(t *term) *class {
	switch {
	case t.name != "":
		e := l.lookup(t.name)
		if !l.project.assigned[e.name] && capitals.MatchString(e.name) {
			e.add(enumLike | namesEnums)
		}
		return e.class
	case t.port:
		return &class{evidence: evidenceOfText(t.value.Text)}
	case t.op == "":
		return &class{evidence: evidenceOf(t.value)}
	}
	if t.op == isWritten {
		return &class{evidence: isBool}
	}
	o := observed{term: t, classes: make([]*class, len(t.args)), result: &class{}}
	for i, arg := range t.args {
		o.classes[i] = l.observe(arg)
	}
	switch t.op {
	case "?":
		o.classes[0].add(tested)
		o.classes[1].join(o.classes[2])
		for _, branch := range t.args[1:] {
			if branch.isConstant() {
				l.observeAssigned(o.classes[1], branch)
			}
		}
		return o.classes[1]
	case "==", "!=", "=", matches:
		l.observeEquality(o)
	case "!", "&&", "||", "&", "|", "^", "~":
		o.result.add(isBool)
		o.mark(tested)
	case "<", ">", "<=", ">=":
		o.result.add(isBool)
		o.mark(used)
		l.types.later(o.settleOrder)
	case "..":
		o.result.add(isText)
	default:
		o.mark(used)
		l.types.later(func() { o.settleArithmetic(l.types) })
	}
	return o.result
}

// observed is an operation with the classes of its operands and its result.
type observed struct {
	*term
	classes []*class
	result  *class
}

// mark gives evidence to the operands that are entries.
func (o observed) mark(ev evidence) {
	for i, c := range o.classes {
		if o.args[i].name != "" {
			c.add(ev)
		}
	}
}

func (l *lowering) observeEquality(o observed) {
	o.result.add(isBool)
	c := o.classes[0]
	c.join(o.classes[1])
	l.project.mayBeValue(o.args[1])
	if name := o.args[1].name; name != "" && !capitalised.MatchString(name) {
		l.project.mayBeValue(o.args[0])
	}
	if o.op != matches && !o.args[0].isConstant() && !o.args[1].isConstant() {
		c.add(exact)
	}
	for _, arg := range o.args {
		if arg.isText() && (o.op != matches || !isNumber(interpret(arg.value.Text).Type)) {
			c.add(exact)
			l.types.spell(c, arg.value.Text)
		}
	}
}

// observeAssigned records what kind of value a class is given.
func (l *lowering) observeAssigned(c *class, value *term) {
	switch {
	case value.isText():
		l.types.hold(c, value.value.Text)
	case value.op == "?":
		l.observeAssigned(c, value.args[1])
		l.observeAssigned(c, value.args[2])
	case value.name != "":
		l.project.mayBeValue(value)
		if !l.project.assigned[value.name] {
			c.add(mayBeZero)
		}
	case value.op == "+" || value.op == "..":
		c.add(mayBeZero) // whether it is a number is settled later
	case value.op == "":
		c.add(holdsNumber | evidenceOfConstant(value.value))
	default:
		c.add(holdsNumber | mayBeZero)
	}
}

// allText says whether every operand is text while the tree runs, whatever it looks like.
func (o observed) allText() bool {
	for i, c := range o.classes {
		if !o.args[i].isText() && (o.args[i].name == "" || !c.closed()) {
			return false
		}
	}
	return true
}

func (o observed) settleArithmetic(in *inference) {
	words := slices.ContainsFunc(o.classes, func(c *class) bool { return c.has(isText) || c.has(looksText) && c.has(holdsText) })
	if o.op == "+" && (words || o.allText()) {
		o.mark(keptText)
		o.result.add(isText)
		return
	}
	o.mark(ordered)
	if !words {
		o.mark(holdsNumber)
	}
	o.result.add(holdsNumber)
	if o.op == "/" {
		o.result.add(isReal)
		if mayVanish(o.args[1], o.classes[1]) {
			o.result.add(mayBeNaN)
		}
	} else {
		o.result.add(isWhole)
	}
	for _, c := range o.classes {
		in.flow(c, o.result)
	}
}

// mayVanish says whether a divisor may be 0. An entry's class is c, which is nil for an enum's name.
func mayVanish(divisor *term, c *class) bool {
	switch {
	case divisor.name != "" && c != nil:
		return !c.has(written) || c.has(mayBeZero|leafWrites)
	case divisor.isConstant():
		return isZero(divisor.value)
	}
	return true
}

// settleOrder keeps texts as text if their order differs from that of their numbers.
func (o observed) settleOrder() {
	const mostCompared = 16
	if !o.allText() {
		o.mark(ordered)
		return
	}
	var texts []string
	for i, c := range o.classes {
		if len(c.root().texts) > mostCompared {
			o.mark(keptText)
			return
		}
		if texts = append(texts, c.held()...); o.args[i].isText() {
			texts = append(texts, o.args[i].value.Text)
		}
	}
	slices.SortFunc(texts, strings.Compare)
	texts = slices.Compact(texts)
	for i, text := range texts {
		number, ok := numberIn(textValue(text))
		if before, _ := numberIn(textValue(texts[max(i-1, 0)])); !ok || i > 0 && before >= number {
			o.mark(keptText)
			return
		}
	}
	o.mark(ordered)
}
