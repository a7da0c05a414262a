package btcpp

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// A running tree cannot read a number out of text. But an entry that only the
// tree writes holds one of a few known texts, so an expression can list them.

// heldBy returns the texts that an entry is given, and charges for looking through them.
func (tr *translator) heldBy(c code) []string {
	if c.class == nil || !tr.spend(tr.source.pos, len(c.class.root().texts)) {
		return nil
	}
	return c.class.held()
}

// lookUp returns an expression that gives a constant for each text that c may hold.
func (tr *translator) lookUp(c code, typ blob.Type, value func(text string) (blob.Value, bool)) (_ code, ok bool) {
	if c.class == nil || !c.class.closed() {
		return c, false
	}
	var table strings.Builder
	for _, text := range tr.heldBy(c) {
		v, ok := value(text)
		if !ok || !tr.spend(tr.source.pos, len(c.text)+len(text)) {
			return c, false
		}
		table.WriteString(c.text + " == " + spell(textValue(text)) + " ? " + spell(v) + " : ")
	}
	return code{text: table.String() + spell(blob.Value{Type: typ}), typ: typ, compound: true}, true
}

// equalsNumber tests a text entry for every spelling of a number that it may
// hold. It declines if the constant's own spelling is the only one.
func (tr *translator) equalsNumber(entry, constant code) (_ code, ok bool) {
	number, isNumber := numberIn(*constant.constant)
	if !isNumber {
		return entry, false
	}
	own := tr.as(constant, blob.TypeSymbol)
	tests := []string{compound(blob.TypeBool, "%s == %s", entry, own).text}
	for _, text := range tr.heldBy(entry) {
		held, isNumber := numberIn(textValue(text))
		if capitalised.MatchString(text) && !isNumber {
			tr.warnOfEnumText(text)
		}
		if isNumber && math.Abs(held-number) <= epsilon && text != own.constant.Text && tr.spend(tr.source.pos, len(entry.text)+len(text)) {
			tests = append(tests, entry.text+" == "+spell(textValue(text)))
		}
	}
	return code{text: strings.Join(tests, " or "), typ: blob.TypeBool, compound: true}, len(tests) > 1
}

// ranks returns two texts as numbers that are in the texts' order.
func (tr *translator) ranks(a, b code) (code, code) {
	sides := []code{a, b}
	texts := slices.Concat(tr.heldBy(a), tr.heldBy(b), []string{""})
	for _, side := range sides {
		if side.constant != nil {
			texts = append(texts, side.constant.Text)
		}
	}
	slices.Sort(texts)
	rank := func(text string) (blob.Value, bool) {
		i, _ := slices.BinarySearch(texts, text)
		return intValue(int64(i)), true
	}
	for i, side := range sides {
		if side.constant != nil {
			v, _ := rank(side.constant.Text)
			sides[i] = constantCode(v)
			continue
		}
		var known bool
		if sides[i], known = tr.lookUp(side, blob.TypeInt, rank); !known {
			sides[i] = tr.unsupported("Thicket cannot put text in order unless the tree alone writes it")
		}
	}
	return sides[0], sides[1]
}

// textIsUnsure says whether two terms are sometimes both text, and sometimes not.
func (l *lowering) textIsUnsure(a, b *term) bool {
	always := func(t *term) bool { return t.isText() || t.name != "" && l.lookup(t.name).closed() }
	return l.mayBeText(a) && l.mayBeText(b) && (!always(a) || !always(b))
}

// mayBeText leaves out an entry that a port is bound to, whose type decides.
func (l *lowering) mayBeText(t *term) bool {
	if t.name != "" {
		return l.lookup(t.name).has(holdsText) && !l.lookup(t.name).has(bound|declared)
	}
	return t.isText() || t.op == "?" && (l.mayBeText(t.args[1]) || l.mayBeText(t.args[2]))
}

// joined returns the text that a constant adds to a join. Only a whole number
// that is written as one has no decimals there.
func joined(t *term) string {
	switch v := t.value; {
	case v.Type == blob.TypeSymbol:
		return v.Text
	case v.Type == blob.TypeInt && !t.negated:
		return spell(v)
	}
	number, _ := numberIn(t.value)
	return strconv.FormatFloat(number, 'f', 6, 64)
}

// reportRespelling says where an entry's text is seen after it became a number.
func (l *lowering) reportRespelling(severity bake.Severity, at blob.Position, c *class) {
	if c != nil && c.has(respelt) {
		l.problems.Addf(severity, at, "this entry is used as a number too, so its text does not keep its spelling: 007 is the same as 7")
	}
}
