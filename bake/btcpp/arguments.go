package btcpp

import (
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/params"
)

// arguments translates the ports of one of the game's nodes.
func (l *lowering) arguments(e *element, m *model) (args []bake.Field) {
	for _, a := range append(ports(e), l.defaults(e, m)...) {
		value, declaration := bake.Text(a.value), m.ports[a.name]
		if a.value == "" { // which is also how Groot saves a port that is not set
			if declaration == nil || declaration.tag != "output_port" && evidenceOfType(declaration.value("type"))&declared == 0 {
				args = append(args, bake.Field{Name: a.name, Value: params.Optional(""), Position: a.pos})
			}
			continue
		}
		key, ok := l.key(a)
		if !ok && declaration != nil && declaration.tag != "input_port" {
			key, ok = l.bareKey(a, declaration)
		}
		if ok {
			value = bake.Var(l.bindPort(a, key, declaration).name)
		}
		args = append(args, bake.Field{Name: a.name, Value: value, Position: a.pos})
	}
	return args
}

// defaults returns the omitted ports that the palette points to an entry. A
// constant default is the leaf's own to give, as it is in C++.
func (l *lowering) defaults(e *element, m *model) (omitted []attribute) {
	for _, declaration := range m.listed[:min(len(m.listed), maxAttributes)] {
		a := attribute{name: declaration.value("name"), value: declaration.value("default"), pos: e.pos}
		if _, given := e.attr(a.name); given || a.value == "" || !isPort(a) || m.ports[a.name] != declaration {
			continue
		}
		if !l.spend(e.pos, 1+len(a.value)/helperCost) {
			break
		}
		if _, isKey := l.key(a); isKey {
			omitted = append(omitted, a)
		} else if declaration.tag != "output_port" {
			name, _ := typeOf(e)
			l.project.noteOnce(declaration.pos, "where %.80s omits the port %.80q, the leaf's own default applies; the palette says that it is %.80q", name, a.name, a.value)
		}
	}
	return omitted
}

// bareKey reads a port that the leaf writes, and that has no braces. Format 3
// takes it for the entry's name.
func (l *lowering) bareKey(a attribute, declaration *element) (key string, ok bool) {
	output := declaration.tag == "output_port"
	switch {
	case output && l.format3():
		return a.value, !strings.ContainsAny(a.value, "{}")
	case output:
		l.warn(a.pos, "%s=%q is an output, which format 4 cannot write without braces: {%[2]s}", a.name, a.value)
	case l.format3() && word.MatchString(a.value) && declaration.tag == "inout_port":
		l.problems.Addf(bake.Note, a.pos, "%s=%q is a constant here; if the leaf writes the entry of that name, put it in braces", a.name, a.value)
	}
	return "", false
}

func (l *lowering) bindPort(a attribute, key string, declaration *element) *entry {
	e, kind := l.entry(key).note(bound), binds
	if declaration != nil && declaration.tag == "input_port" {
		kind = inputs
	} else if declaration != nil && declaration.tag == "output_port" {
		kind = outputs
	}
	l.record(kind, a, e)
	if declaration == nil {
		l.reportRespelling(bake.Note, a.pos, e.class)
		return e.note(leafWrites)
	}
	typ := declaration.value("type")
	e.add(evidenceOfType(typ))
	if declaration.tag != "input_port" {
		return e.note(written | leafWrites)
	}
	if isStringType(typ) {
		l.reportRespelling(bake.Warning, a.pos, e.class)
		if e.has(holdsNumber|declared) && (e.typ() == blob.TypeFloat || e.typ() == blob.TypeBool) {
			l.warn(a.pos, "%s gets %q as text such as 0.5 or true; BehaviorTree.CPP would write 0.500000 or 1", a.name, key)
		}
	}
	return e
}
