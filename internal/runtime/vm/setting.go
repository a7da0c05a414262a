package vm

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// setting is a node's number: a constant or a variable. An expression is
// computed into a hidden variable first; see lowering.readSettings.
type setting struct {
	given    bool
	constant int64
	real     float64
	variable *Variable
}

// settings gives a node its Value and Upper.
func (c *compiler) settings(n *node, data blob.Data, want blob.Type) error {
	return errors.Join(c.setting(n, &n.value, data.Value, want), c.setting(n, &n.upper, data.Upper, want))
}

func (c *compiler) setting(n *node, s *setting, e blob.Expr, want blob.Type) (err error) {
	*s = setting{given: e.Op != blob.OpNone, constant: e.Const.Int, real: e.Const.Float[0]}
	if e.Op != blob.OpNone && e.Op != blob.OpConst {
		s.variable, err = c.variableFor(n, e, want)
	}
	return err
}

// variableFor returns the variable from which n reads a setting.
func (c *compiler) variableFor(n *node, e blob.Expr, want blob.Type) (*Variable, error) {
	if e.Op == blob.OpVar {
		return c.watch(e.Name), nil
	}
	v, err := c.hide(n, e, want)
	if err != nil {
		return nil, err
	}
	c.scratch(v)
	return v, nil
}

// readSettings stands before the moment at which n reads its settings or its bound
// parameters, and computes those that are expressions. Agents for which one has no
// value go to void. Constants and variables need no instruction.
func (l *lowering) readSettings(n *node, next, void address) address {
	if n.hidden == nil {
		return next
	}
	entry := l.decide(n, func(b *Block, r Row) bool { return b.assign(n.hidden, r) }, next, l.explainVoid(n, void))
	if slices.ContainsFunc(n.hidden, func(a assignment) bool { return a.value.worldly }) {
		return l.keepAwake(n, entry)
	}
	return entry
}

// readAtStart is readSettings for the agents for which n is not running.
func (l *lowering) readAtStart(n *node, next, void address) address {
	if n.hidden == nil {
		return next
	}
	return l.unlessRunning(n, next, l.readSettings(n, next, void))
}

// integer returns a setting of type int or duration.
func (b *Block) integer(s *setting, r Row) int64 {
	if s.variable == nil {
		return s.constant
	}
	return *(*int64)(s.variable.Address(b.Record(r)))
}

// integerIn is Block.integer for a record.
func (s *setting) integerIn(record unsafe.Pointer) int64 {
	if s.variable == nil {
		return s.constant
	}
	return *(*int64)(s.variable.Address(record))
}

// number returns a setting of type float.
func (b *Block) number(s *setting, r Row) float64 {
	switch {
	case s.variable == nil:
		return s.real
	case s.variable.Type == blob.TypeInt:
		return float64(b.integer(s, r))
	}
	return *(*float64)(s.variable.Address(b.Record(r)))
}
