// Package foreign runs the parents of other runtimes that have no native equal.
// Imported trees name them as custom parents, such as "btcpp.IfThenElse".
package foreign

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

var parents = map[string]func(*settings) *vm.Leaf{
	"btcpp.AsyncSequence":        async(vm.Success),
	"btcpp.AsyncFallback":        async(vm.Failure),
	"btcpp.SequenceWithMemory":   sequenceWithMemory,
	"btcpp.SequenceStar":         sequenceStar,
	"btcpp.IfThenElse":           ifThenElse,
	"btcpp.WhileDoElse":          whileDoElse,
	"btcpp.Parallel":             parallel,
	"btcpp.RecountingParallel":   recountingParallel,
	"btcpp.ParallelAll":          parallelAll,
	"btcpp.Repeat":               loop("num_cycles", vm.Success),
	"btcpp.RetryUntilSuccessful": loop("num_attempts", vm.Failure),
	"behavior3.Repeater":         repeater,
	"behavior3.MaxTime":          maxTime,
}

// Reserved reports whether a custom parent's name belongs to this package.
func Reserved(name string) bool {
	return strings.HasPrefix(name, "btcpp.") || strings.HasPrefix(name, "behavior3.")
}

// Bind returns the code for one node whose name is [Reserved].
func Bind(p *vm.Program, name string, args []blob.Arg) (*vm.Leaf, error) {
	build := parents[name]
	if build == nil {
		return nil, fmt.Errorf("there is no built-in parent %q", name)
	}
	s := &settings{program: p, unread: slices.Clone(args)}
	leaf := build(s)
	for _, arg := range s.unread {
		s.problems = append(s.problems, fmt.Errorf("%s has no parameter %q", name, arg.Name))
	}
	if err := errors.Join(s.problems...); err != nil {
		return nil, err
	}
	return leaf, nil
}

// settings are a node's parameters while it is bound.
type settings struct {
	program  *vm.Program
	unread   []blob.Arg
	problems []error
}

func (s *settings) take(name string) blob.Expr {
	i := slices.IndexFunc(s.unread, func(arg blob.Arg) bool { return arg.Name == name })
	if i < 0 {
		return blob.Expr{}
	}
	value := s.unread[i].Value
	s.unread = slices.Delete(s.unread, i, i+1)
	return value
}

// required stands in place of a default.
const required = math.MinInt64

// number is an int setting: a variable, or else a constant.
type number struct {
	constant int64
	variable *vm.Variable
}

func (s *settings) number(name string, otherwise int64) number {
	switch value := s.take(name); {
	case value.Op == blob.OpNone && otherwise != required:
		return number{constant: otherwise}
	case value.Op == blob.OpConst && value.Const.Type == blob.TypeInt:
		return number{constant: value.Const.Int}
	case value.Op == blob.OpVar && blob.TypeFloat.Accepts(s.program.Variable(value.Name).Type):
		return number{variable: s.program.Variable(value.Name)}
	}
	s.problems = append(s.problems, fmt.Errorf("%s needs a whole number, or a variable that holds a number", name))
	return number{}
}

func (s *settings) flag(name string) bool {
	value := s.take(name)
	if value.Op != blob.OpNone && (value.Op != blob.OpConst || value.Const.Type != blob.TypeBool) {
		s.problems = append(s.problems, fmt.Errorf("%s needs true or false", name))
	}
	return value.Const.Int != 0
}

func (n number) of(c vm.Children) int64 {
	if n.variable == nil {
		return n.constant
	}
	at := n.variable.Address(c.Block.Record(c.Row))
	if n.variable.Type == blob.TypeInt {
		return *(*int64)(at)
	}
	// A script computes a count as a real.
	if x := *(*float64)(at); !math.IsNaN(x) {
		return int64(min(max(x, math.MinInt32), math.MaxUint32))
	}
	return 0
}

// counters is the memory of a parent that keeps n numbers for each agent.
func counters(n uint32) vm.Shape {
	shape := vm.Shape{Size: 4 * n, Align: 4}
	for i := range n {
		shape.Fields = append(shape.Fields, vm.Field{Offset: 4 * i, Size: 4, Class: vm.Unsigned})
	}
	return shape
}

func counter(c vm.Children) *uint32 { return (*uint32)(c.Memory()) }

func counterPair(c vm.Children) (first, second *uint32) {
	pair := (*[2]uint32)(c.Memory())
	return &pair[0], &pair[1]
}
