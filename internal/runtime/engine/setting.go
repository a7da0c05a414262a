package engine

import (
	"errors"

	"github.com/thicket/thicket/blob"
)

// setting is a node's number: a constant or a variable.
type setting struct {
	given    bool
	constant int64
	real     float64
	variable *Variable
}

// settings gives a node its Value and Upper.
func (c *compiler) settings(n *node, data blob.Data, want blob.Type) error {
	return errors.Join(c.setting(&n.value, data.Value, want), c.setting(&n.upper, data.Upper, want))
}

func (c *compiler) setting(s *setting, e blob.Expr, want blob.Type) error {
	*s = setting{given: e.Op != blob.OpNone, constant: e.Const.Int, real: e.Const.Float[0]}
	switch e.Op {
	case blob.OpNone, blob.OpConst:
		return nil
	case blob.OpVar:
	default:
		return errors.New("the setting must be a constant or a variable")
	}
	s.variable = c.watch(e.Name)
	return nil
}

// integer returns a setting of type int or duration.
func (b *Block) integer(s *setting, r Row) int64 {
	if s.variable == nil {
		return s.constant
	}
	return *(*int64)(s.variable.Address(b.Record(r)))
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
