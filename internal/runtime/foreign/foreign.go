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
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

var parents = map[string]func(*settings) *vm.Leaf{
	"btcpp.AsyncSequence":        async(value.Success),
	"btcpp.AsyncFallback":        async(value.Failure),
	"btcpp.SequenceWithMemory":   sequenceWithMemory,
	"btcpp.SequenceStar":         sequenceStar,
	"btcpp.IfThenElse":           ifThenElse,
	"btcpp.WhileDoElse":          whileDoElse,
	"btcpp.Parallel":             parallel,
	"btcpp.RecountingParallel":   recountingParallel,
	"btcpp.ParallelAll":          parallelAll,
	"btcpp.Repeat":               loop("num_cycles", value.Success),
	"btcpp.RetryUntilSuccessful": loop("num_attempts", value.Failure),
	"btcpp.Unwritten":            unwritten,
	"behavior3.Repeater":         repeater,
	"behavior3.MaxTime":          maxTime,
}

// Reserved reports whether a custom parent's name belongs to this package.
func Reserved(name string) bool {
	return strings.HasPrefix(name, "btcpp.") || strings.HasPrefix(name, "behavior3.")
}

// Bind returns the code for one node whose name is [Reserved].
func Bind(name string, args []resolve.Arg) (*vm.Leaf, error) {
	build := parents[name]
	if build == nil {
		return nil, fmt.Errorf("there is no built-in parent %q", name)
	}
	s := &settings{unread: slices.Clone(args)}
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
	unread   []resolve.Arg
	problems []error
}

func (s *settings) take(name string) (arg resolve.Arg) {
	if i := slices.IndexFunc(s.unread, func(arg resolve.Arg) bool { return arg.Name == name }); i >= 0 {
		arg, s.unread = s.unread[i], slices.Delete(slices.Clone(s.unread), i, i+1)
	}
	return arg
}

// required stands in place of a default.
const required = math.MinInt64

// number is an int setting: a variable, or else a constant.
type number struct {
	constant int64
	variable *value.Variable
}

func (s *settings) number(name string, otherwise int64) number {
	switch arg := s.take(name); {
	case arg.Name == "" && otherwise != required:
		return number{constant: otherwise}
	case arg.Variable != nil && blob.TypeFloat.Accepts(arg.Variable.Type):
		return number{variable: arg.Variable}
	case arg.Value.Op == blob.OpConst && arg.Value.Const.Type == blob.TypeInt:
		return number{constant: arg.Value.Const.Int}
	}
	s.problems = append(s.problems, fmt.Errorf("%s needs a whole number, or a variable that holds a number", name))
	return number{}
}

func (s *settings) flag(name string) bool {
	arg := s.take(name)
	if arg.Name != "" && (arg.Value.Op != blob.OpConst || arg.Value.Const.Type != blob.TypeBool) {
		s.problems = append(s.problems, fmt.Errorf("%s needs true or false", name))
	}
	return arg.Value.Const.Int != 0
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
func counters(n uint32) value.Shape {
	shape := value.Shape{Size: 4 * n, Align: 4}
	for i := range n {
		shape.Fields = append(shape.Fields, value.Field{Offset: 4 * i, Size: 4, Class: value.Unsigned})
	}
	return shape
}

func counter(c vm.Children) *uint32 { return (*uint32)(c.Memory()) }

func counterPair(c vm.Children) (first, second *uint32) {
	pair := (*[2]uint32)(c.Memory())
	return &pair[0], &pair[1]
}
