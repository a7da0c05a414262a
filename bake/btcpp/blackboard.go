package btcpp

import (
	"regexp"
	"strings"

	"github.com/thicket/thicket/blob"
)

// A blackboard entry has no declared type, while a variable needs one. So each
// use of an entry leaves evidence, and entries that are linked, copied or
// compared for equality pool theirs in one class.

type evidence uint16

const (
	isText evidence = 1 << iota
	isReal
	isWhole
	isBool
	// A port's text converts to any type, so its looks count for less.
	looksText
	looksReal
	looksWhole
	looksBool

	// ordered is compared with < or >, or used in arithmetic.
	ordered
	tested
	// declared has its type from the palette, or is a built-in's count.
	declared
	// bound is a port of one of the game's nodes.
	bound
	written
	// enumLike has a name in capitals, and no script or port writes it.
	enumLike
)

// class is a set of entries and values of one type.
type class struct {
	parent   *class
	evidence evidence
}

func (c *class) root() *class {
	for c.parent != nil {
		if c.parent.parent != nil {
			c.parent = c.parent.parent
		}
		c = c.parent
	}
	return c
}

func (c *class) has(e evidence) bool { return c.root().evidence&e != 0 }

func (c *class) add(e evidence) { c.root().evidence |= e }

func (c *class) join(other *class) {
	if a, b := c.root(), other.root(); a != b {
		a.evidence, b.parent = a.evidence|b.evidence, a
	}
}

// typ returns the type that scripts treat the class as.
func (c *class) typ() blob.Type {
	number := blob.TypeInt
	if c.has(isReal|looksReal) || c.has(ordered) && !c.has(written|declared) {
		number = blob.TypeFloat
	}
	switch {
	case c.has(isText):
		return blob.TypeSymbol
	case c.has(isReal | isWhole | ordered):
		return number
	case c.has(isBool):
		return blob.TypeBool
	case c.has(looksText):
		return blob.TypeSymbol
	case c.has(looksReal | looksWhole):
		return number
	case c.has(looksBool | tested):
		return blob.TypeBool
	case c.has(enumLike):
		return blob.TypeSymbol
	}
	return blob.TypeAuto
}

// open says that only the game's node can tell whether a number is whole.
func (c *class) open() bool {
	return isNumber(c.typ()) && c.has(bound) && !c.has(declared|isReal|looksReal)
}

// generic says that the class only passes through to the game's nodes, so that
// each call of its tree may give it another type.
func (c *class) generic() bool { return !c.has(^bound) }

// entry is a key of one tree's blackboard.
type entry struct {
	*class
	name string
	pos  blob.Position
}

func (e *entry) note(ev evidence) *entry {
	e.add(ev)
	return e
}

var capitals = regexp.MustCompile(`^[A-Z][A-Z0-9_]+$`)

// mayBeEnum guesses that a name is one of the application's enums, which a file
// cannot tell from an entry.
func (p *project) mayBeEnum(name string) bool { return !p.assigned[name] && capitals.MatchString(name) }

// isEnum says whether such a name can stand for its own text.
func (p *project) isEnum(e *entry) bool {
	return p.mayBeEnum(e.name) && e.typ() == blob.TypeSymbol && !e.has(isText)
}

// inference holds which classes are computed from which.
type inference struct{ flows [][2]*class }

func (in *inference) flow(from, to *class) { in.flows = append(in.flows, [2]*class{from, to}) }

// settle makes real whatever is computed from a number that may be real.
func (in *inference) settle() {
	next := map[*class][]*class{}
	var pending []*class
	for _, f := range in.flows {
		from, to := f[0].root(), f[1].root()
		if from != to {
			next[from] = append(next[from], to)
		}
		if from.typ() == blob.TypeFloat || from.open() {
			pending = append(pending, from)
		}
	}
	for len(pending) > 0 {
		from := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], next[from]...)
		for _, to := range next[from] {
			to.add(isReal)
		}
		delete(next, from)
	}
	in.flows = nil
}

func evidenceOf(v blob.Value) evidence {
	switch v.Type {
	case blob.TypeBool:
		return isBool
	case blob.TypeInt:
		return isWhole
	case blob.TypeFloat:
		return isReal
	}
	if looks := evidenceOfText(v.Text); looks != looksText {
		return looks
	}
	return isText
}

func evidenceOfText(text string) evidence {
	switch interpret(text).Type {
	case blob.TypeBool:
		return looksBool
	case blob.TypeInt:
		return looksWhole
	case blob.TypeFloat:
		return looksReal
	}
	return looksText
}

var wholeType = regexp.MustCompile(`^(unsigned ?)?(int|long|short|long long|u?int\d+_t|size_t)?$`)

// evidenceOfType reads the C++ type that the palette gives a port.
func evidenceOfType(name string) evidence {
	switch name = strings.TrimPrefix(name, "std::"); {
	case name == "bool":
		return isBool | declared
	case name == "double" || name == "float":
		return isReal | declared
	case name != "" && len(name) <= len("unsigned long long") && wholeType.MatchString(name):
		return isWhole | declared
	}
	// A string port takes a value of any type, and so says nothing.
	return 0
}
