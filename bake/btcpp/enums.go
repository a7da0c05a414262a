package btcpp

import (
	"regexp"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// A script looks a name up among the application's enums first, and then on the
// blackboard, so a file cannot tell the two apart. A name that nothing writes
// becomes text where the file shows that only its identity counts. Any other
// stays a variable, which Add fills in if the game has an enum of that name.

var (
	capitals    = regexp.MustCompile(`^[A-Z][A-Z0-9_]+$`)
	capitalised = regexp.MustCompile(`^[A-Z]\w*$`)
	word        = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// mayBeValue records that a term stands where a value does: right of := or ==.
func (p *project) mayBeValue(t *term) {
	if t.name != "" {
		p.values[t.name] = true
	}
}

// mayBeEnum says whether a name is spelt and used like an enum.
func (p *project) mayBeEnum(name string) bool {
	return !p.assigned[name] && (capitals.MatchString(name) || p.values[name] && capitalised.MatchString(name))
}

// isEnum says whether a name can stand for its own text.
func (p *project) isEnum(e *entry) bool {
	if p.assigned[e.name] || e.typ() != blob.TypeSymbol {
		return false
	}
	_, spelt := e.root().texts[e.name]
	return spelt && p.values[e.name] || p.mayBeEnum(e.name) && e.has(namesEnums) && !e.has(isText)
}

func (tr *translator) name(name string) code {
	e := tr.lookup(name)
	if tr.project.isEnum(e) {
		tr.problems.Addf(bake.Note, tr.source.pos, "%s is taken for one of the application's enums, and becomes the text %[1]q", name)
		if e.has(looksWhole) {
			tr.warn(tr.source.pos, "%s is compared by its name, so it matches no case that gives its number", name)
		}
		return constantCode(textValue(name))
	}
	if tr.project.mayBeEnum(e.name) {
		tr.problems.Addf(bake.Note, tr.source.pos, "nothing writes %s, so the game must register it as an enum or set it as a variable", name)
	}
	return code{text: bake.Var(e.name), typ: e.typ(), class: e.class, mayBeNaN: e.has(mayBeNaN)}
}

func (tr *translator) warnOfEnumText(text string) {
	tr.warn(tr.source.pos, "the text %.80q equals no number here; if it names an enum, BehaviorTree.CPP would compare that enum's number", text)
}

// caseOf returns the term that a Switch compares its variable with. A word
// beside a number can only be an enum.
func (l *lowering) caseOf(variable *term, a attribute) *term {
	t := l.operand(a)
	if variable.name == "" || !t.isText() {
		return t
	}
	e, meant := l.lookup(variable.name), interpret(a.value)
	switch {
	case !l.settled || !e.has(holdsNumber|declared):
	case meant.Type == blob.TypeBool && e.typ() == blob.TypeBool:
		l.warn(a.pos, "%s=%q matches a bool here; BehaviorTree.CPP compares it with the text 0 or 1, and never matches", a.name, a.value)
	case l.format3() && e.typ() == blob.TypeFloat:
		l.warn(a.pos, "%s=%q is compared as a number here; format 3 compares it with a text of six decimals", a.name, a.value)
	case !l.format3() && meant.Type == blob.TypeSymbol && isNumber(e.typ()) && word.MatchString(a.value):
		l.warn(a.pos, "%s=%q is compared with a number, so the game must register it as an enum; otherwise it counts as 0", a.name, a.value)
		return &term{name: a.value}
	}
	return t
}
