package kinds

import (
	"reflect"
	"slices"
)

// Type says what a setting takes.
type Type string

// The types of settings. A count, a number, a fraction or a duration may be an
// expression too.
const (
	Name      Type = "name"
	Bool      Type = "bool"
	Choice    Type = "choice" // one of Words
	Count     Type = "count"  // a whole number from 1, or one of Words
	Number    Type = "number" // from 0
	Fraction  Type = "fraction"
	Duration  Type = "duration"   // or one of Words
	Span      Type = "span"       // a duration, or a range: a list of the least and the most
	CountSpan Type = "count_span" // the same for a count
	Variable  Type = "variable"   // one that the node writes
	Expr      Type = "expr"
	Assign    Type = "assign"    // a mapping of variables to expressions
	Score     Type = "score"     // an expression, a scorer's name, or {scorer, with}
	Values    Type = "constants" // a constant, or a list of them
)

// What an expression may have to give, beside the name of a variable type.
const (
	// Scalar is any type but a vector.
	Scalar = "scalar"
	// Elements is an array or a slice in a component or a resource.
	Elements = "list"
)

// The words that stand for a count or a duration.
const (
	Forever = "forever" // is baked as a missing value
	AllOf   = "all"     // is baked as the number of children
	AnyOf   = "any"     // is baked as 1
)

// The words for what a limit counts, beside its default.
const (
	Starts    = "starts"
	Successes = "successes"
)

// Setting describes a key of a node, or the value of its kind key.
type Setting struct {
	Key   string   `json:"key"`
	Type  Type     `json:"type"`
	Words []string `json:"words,omitempty"`
	// Default is spelt as in a file. It is empty if there is none.
	Default  string `json:"default,omitempty"`
	Required bool   `json:"required,omitempty"`
	// Gives is what an Expr must give, or a Variable hold: a type's name, Scalar or Elements. Empty allows any type.
	Gives string `json:"gives,omitempty"`
	Help  string `json:"help"`
	// Slot is where the setting is baked to. A range also fills SlotUpper. A Choice
	// leaves its slot zero for its default.
	Slot Slot `json:"-"`
	// ZeroIsNone says that a constant 0 is baked as a missing value.
	ZeroIsNone bool `json:"-"`
}

// Quantity says whether the setting is an amount, whose constants have a range.
func (s *Setting) Quantity() bool { return quantityTypes[s.Type] != "" }

var quantityTypes = map[Type]string{Count: "int", CountSpan: "int", Number: "float", Fraction: "float", Duration: "duration", Span: "duration"}

// Ranged says whether the setting may be a range to draw from.
func (s *Setting) Ranged() bool { return s.Type == Span || s.Type == CountSpan }

// Worded says whether the setting is a Choice that is baked as its word. One of two words is baked as a flag.
func (s *Setting) Worded() bool { return s.Type == Choice && len(s.Words) > 2 }

// Computed says whether the setting is baked as one expression, or for a range, as two.
func (s *Setting) Computed() bool { return s.Type == Expr || s.Quantity() }

// Want returns the blob.Type of a computed setting, which is auto if several will do.
func (s *Setting) Want() uint8 {
	if s.Quantity() {
		return TypeNumber(quantityTypes[s.Type])
	}
	return TypeNumber(s.Gives)
}

// Takes says whether the setting may be given as that word.
func (s *Setting) Takes(word string) bool { return slices.Contains(s.Words, word) }

// Slot names a field of blob.Data.
type Slot uint8

// The slots, in the order of the fields.
const (
	NoSlot Slot = iota
	SlotName
	SlotValue
	SlotUpper
	SlotPer
	SlotArgs
	SlotScores
	SlotForce
	SlotSameTick
	SlotFromStart
	SlotAgentScope
	SlotAs
	SlotBy
	SlotWhere
	SlotBind
	SlotCases
	SlotReactive
	SlotRestart
	SlotCount
)

// Slots is a set of slots.
type Slots uint32

// Bit returns the set that holds only the slot.
func (s Slot) Bit() Slots { return 1 << s >> 1 }

// At returns a slot of a *blob.Data. Package blob stands on this one, so the
// type cannot be named here.
func At[T any](data any, slot Slot) *T {
	return reflect.ValueOf(data).Elem().Field(int(slot) - 1).Addr().Interface().(*T)
}

// slots returns those that the setting may fill, and those that it always fills.
func (s *Setting) slots() (may, must Slots) {
	may = s.Slot.Bit()
	mayBeZero := s.Type == Bool || s.Type == Choice && s.Default != ""
	if (s.Required || s.Default != "") && !mayBeZero && !s.Takes(Forever) && s.Type != Values {
		must = may
	}
	if s.Ranged() {
		may |= SlotUpper.Bit()
	}
	return may, must
}
