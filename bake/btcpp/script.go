package btcpp

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

// effects translates a script that runs for its assignments. The nodes all succeed.
func (l *lowering) effects(a attribute) []*bake.Node { return l.assignments(a, l.parse(a)) }

// test translates a script into a node that succeeds if its value is want.
func (l *lowering) test(a attribute, want bool) *bake.Node {
	statements := l.parse(a)
	if len(statements) == 0 {
		return authored.Always(failure)
	}
	last := len(statements) - 1
	return all(append(l.assignments(a, statements[:last]), l.check(a, statements[last], want))...)
}

func (l *lowering) parse(a attribute) []*term {
	if !l.spend(a.pos, len(a.value)) {
		return nil
	}
	if key, isKey := l.key(a); isKey && !strings.HasPrefix(a.name, "_") {
		l.refuse(a.pos, "%s takes its script from the entry %q, but Thicket translates scripts when it bakes", a.name, key)
		return nil
	}
	statements, err := parseScript(a.value)
	if err != nil {
		l.refuse(a.pos, "the script in %s does not parse: %v", a.name, err)
		return nil
	}
	if len(statements) == 0 {
		l.refuse(a.pos, "the script in %s is missing or empty", a.name)
	}
	if !utf8.ValidString(a.value) {
		l.warn(a.pos, "the script in %s is not UTF-8, so its texts lose characters; save the file as UTF-8", a.name)
	}
	return statements
}

func (l *lowering) check(a attribute, t *term, want bool) *bake.Node {
	if !want {
		t = operation("!", t)
	}
	return l.reading(a, t, l.truth(a, t))
}

func (l *lowering) truth(a attribute, t *term) *bake.Node {
	l.observe(t).add(tested)
	return check(l.expression(a, t, blob.TypeBool))
}

func (l *lowering) assignments(a attribute, statements []*term) []*bake.Node {
	var nodes []*bake.Node
	for _, t := range statements {
		nodes = append(nodes, l.statement(a, t)...)
	}
	return nodes
}

func (l *lowering) statement(a attribute, t *term) []*bake.Node {
	switch {
	case t.op == "=" && t.args[1].op == "=": // a := b := 1
		return append(l.statement(a, t.args[1]), l.assign(a, t.args[0].name, t.args[1].args[0]))
	case t.op == "=":
		return []*bake.Node{l.assign(a, t.args[0].name, t.args[1])}
	case t.op == "?" && t.assigns():
		test := l.check(a, t.args[0], true)
		l.choices++
		defer func() { l.choices-- }()
		return []*bake.Node{foreign("IfThenElse", test, all(l.statement(a, t.args[1])...), all(l.statement(a, t.args[2])...))}
	case t.assigns():
		return []*bake.Node{parent("force_success", l.check(a, t, true))} // which is refused
	case t.name != "":
		l.warn(a.pos, "%q stands alone in %s, and is left out; is an operator missing?", t.name, a.name)
	case t.op != "":
		l.problems.Addf(bake.Note, a.pos, "a statement in %s assigns nothing, and is left out", a.name)
	}
	return nil
}

func (l *lowering) assign(a attribute, key string, value *term) *bake.Node {
	target := l.entry(key).note(written)
	target.join(l.observe(value))
	l.observeAssigned(target.class, value)
	l.noteFraction(a, target, value)
	n := set(target.name, l.expression(a, value, target.typ()))
	if value.name == "" || l.lookup(value.name) != target { // key := @key only says that the game has set it
		n = l.reading(a, value, n)
	}
	l.record(writes, a, target)
	return n
}

// noteFraction says where an entry that a script created as a whole number is given a fraction.
func (l *lowering) noteFraction(a attribute, target *entry, value *term) {
	if !l.settled && !target.assigned {
		target.assigned, target.startsWhole = true, value.value.Type == blob.TypeInt && !value.negated
	}
	if target.startsWhole && value.hasFraction() {
		l.problems.Addf(bake.Note, a.pos, "%.80q starts as a whole number, and is a real here; BehaviorTree.CPP would throw if it is given a fraction", target.name)
	}
}

func (t *term) hasFraction() bool {
	switch t.op {
	case "", "+", "-", "*":
		return t.value.Float[0] != math.Trunc(t.value.Float[0]) || slices.ContainsFunc(t.args, (*term).hasFraction)
	}
	return false
}
