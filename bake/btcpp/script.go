package btcpp

import (
	"slices"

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
	statements, err := parseScript(a.value)
	if err != nil {
		l.refuse(a.pos, "the script in %s does not parse: %v", a.name, err)
		return nil
	}
	if len(statements) == 0 {
		l.refuse(a.pos, "the script in %s is missing or empty", a.name)
	}
	return statements
}

func (l *lowering) check(a attribute, t *term, want bool) *bake.Node {
	if !want {
		t = operation("!", t)
	}
	l.observe(t).add(tested)
	return check(l.expression(a, t, blob.TypeBool))
}

func (l *lowering) assignments(a attribute, statements []*term) []*bake.Node {
	var nodes []*bake.Node
	for _, t := range statements {
		if t.op == "=" {
			nodes = append(nodes, l.assign(a, t.args[0].name, t.args[1]))
		} else {
			l.warn(a.pos, "a statement in %s assigns nothing, and is left out", a.name)
		}
	}
	return nodes
}

func (l *lowering) assign(a attribute, key string, value *term) *bake.Node {
	target := l.entry(key).note(written)
	target.join(l.observe(value))
	return set(target.name, l.expression(a, value, target.typ()))
}

// observe records what a term shows about the types of its entries, and returns its class.
func (l *lowering) observe(t *term) *class {
	if t.name != "" {
		e := l.lookup(t.name)
		if l.project.mayBeEnum(e.name) {
			e.add(enumLike)
		}
		return e.class
	}
	if t.port {
		return &class{evidence: evidenceOfText(t.value.Text)}
	}
	if t.op == "" {
		return &class{evidence: evidenceOf(t.value)}
	}
	args := make([]*class, len(t.args))
	for i, arg := range t.args {
		args[i] = l.observe(arg)
	}
	result, each := &class{evidence: isBool}, ordered
	switch t.op {
	case "?":
		args[0].add(tested)
		args[1].join(args[2])
		return args[1]
	case "==", "!=", "=":
		args[0].join(args[1])
		return result
	case "!", "&&", "||", "&", "|", "^", "~":
		each = tested
	case "<", ">", "<=", ">=":
	case "/":
		result.evidence = isReal
	default:
		if t.op == ".." || slices.ContainsFunc(args, func(c *class) bool { return c.has(isText) }) {
			return &class{evidence: isText}
		}
		result.evidence = isWhole
		for _, arg := range args {
			l.types.flow(arg, result)
		}
	}
	for i, arg := range args {
		if t.args[i].name != "" {
			arg.add(each)
		}
	}
	return result
}
