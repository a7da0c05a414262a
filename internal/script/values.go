package script

import (
	"cmp"
	"fmt"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// defaultDigit is the value of a setting that has no script.
const defaultDigit = '1'

// Scripted is the component that ties an agent to its script. Expressions of the
// stand-in trees read it by name, in place of the game's data.
type Scripted struct {
	Agent int
	// Values has an element for each part, which is empty where there is no value.
	Values []scriptedValue
}

type scriptedValue struct {
	// Digit and List have one element, or none for the letter F.
	Digit []int
	List  [][]int
}

func valueOf(letter byte) scriptedValue {
	if letter == 'F' {
		return scriptedValue{}
	}
	digit := int(cmp.Or(letter, defaultDigit) - '0')
	return scriptedValue{Digit: []int{digit}, List: [][]int{[]int{1, 2, 3, 4, 5, 6, 7, 8, 9}[:digit]}}
}

// elementName is the variable that takes the elements of scripted lists.
const elementName = "scripted.element"

// settings lets scripts give the values of a node's settings that need the game.
func (s *standIn) settings(n *blob.NodeSpec) {
	row, d := kinds.Of(n.Type), n.Data
	for _, setting := range row.Own {
		if !setting.Computed() {
			continue
		}
		s.setting(n, setting, kinds.At[blob.Expr](d, setting.Slot))
		if setting.Ranged() {
			s.setting(n, setting, &d.Upper)
		}
	}
}

func (s *standIn) setting(n *blob.NodeSpec, setting *kinds.Setting, x *blob.Expr) {
	if !s.needsGame(*x) || x.Op == blob.OpVar && !s.fromGame[x.Name] && setting.Gives != kinds.Scalar {
		return
	}
	name := s.nameOf(*x)
	index := s.enter(name, figure, n)
	digit := blob.Expr{Op: blob.OpField, Name: fmt.Sprintf("Scripted.Values[%d].Digit[0]", index)}
	times := func(unit blob.Value) blob.Expr {
		return blob.Expr{Op: blob.OpMul, Args: []blob.Expr{digit, syntax.Const(unit)}}
	}
	meaning := "its value"
	*x = digit
	switch {
	case setting.Gives == kinds.Elements:
		meaning = "the number of elements"
		*x, n.Data.As = blob.Expr{Op: blob.OpField, Name: fmt.Sprintf("Scripted.Values[%d].List[0]", index)}, elementName
	case len(n.Data.Cases) > 0:
		meaning = "the child to pick, counted from 1"
		for i := range n.Data.Cases {
			n.Data.Cases[i] = []blob.Value{syntax.Int(int64(i + 1))}
		}
	case setting.Type == kinds.Fraction:
		meaning, *x = "tenths", times(syntax.Float(0.1))
	case blob.Type(setting.Want()) == blob.TypeDuration:
		meaning, *x = "seconds", times(syntax.Duration(time.Second))
	}
	s.parts[index].meaning = meaning
}
