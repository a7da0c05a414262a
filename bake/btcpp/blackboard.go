package btcpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
)

// A blackboard entry has no declared type, while a variable needs one. So each
// use of an entry leaves evidence, and entries that are linked, copied or
// compared for equality pool theirs in one class.

type evidence uint32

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
	// namesEnums meets words that are spelt like enums.
	namesEnums
	// used is an operand or a loop's item, of a type that is settled later.
	used
	queued

	// What the entries are given, as against what they are compared with.
	holdsText
	holdsNumber
	// beyondBool is given a port or a text that is neither 0 nor 1.
	beyondBool
	mayBeZero
	mayBeNaN
	// leafWrites is a port that is not known to be an input.
	leafWrites
	// exact has a use that tells 007 from 7.
	exact
	// keptText stays text although it looks like numbers; respelt could not.
	keptText
	respelt
)

// class is a set of entries and values of one type.
type class struct {
	parent   *class
	evidence evidence
	// texts are those that the class is compared with, and as true, those that it is given.
	texts map[string]bool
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
	a, b := c.root(), other.root()
	if a == b {
		return
	}
	if len(a.texts) < len(b.texts) {
		a, b = b, a
	}
	for text, held := range b.texts {
		a.texts[text] = a.texts[text] || held
	}
	a.evidence, b.parent, b.texts = a.evidence|b.evidence, a, nil
}

// held returns the texts that the class is given, in order.
func (c *class) held() (texts []string) {
	for text, held := range c.root().texts {
		if held {
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return texts
}

// closed says that the class holds nothing but texts that stand in the file.
func (c *class) closed() bool { return c.has(holdsText) && !c.has(holdsNumber|declared|leafWrites) }

// typ returns the type that scripts treat the class as.
func (c *class) typ() blob.Type {
	number := blob.TypeInt
	if c.has(isReal|looksReal) || c.has(ordered) && !c.has(written|declared) {
		number = blob.TypeFloat
	}
	switch {
	case c.has(isText | keptText):
		return blob.TypeSymbol
	case c.has(isReal | isWhole | ordered):
		return number
	case c.has(isBool) && !c.has(beyondBool):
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
func (c *class) generic() bool { return !c.has(^(bound | leafWrites | exact)) }

// entry is a key of one tree's blackboard.
type entry struct {
	*class
	name string
	pos  blob.Position
	// startsWhole says that the first script which has assigned it gives it a whole number.
	assigned, startsWhole bool
}

func (e *entry) note(ev evidence) *entry {
	e.add(ev)
	return e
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
	case isStringType(name):
		return exact // it takes a value of any type
	}
	return 0
}

func isStringType(name string) bool {
	name = strings.TrimPrefix(name, "std::")
	return name == "string" || strings.HasPrefix(name, "__cxx11::basic_string") || strings.HasPrefix(name, "basic_string")
}
