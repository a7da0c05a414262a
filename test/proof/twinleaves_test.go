package proof

import (
	"reflect"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
)

func argument(args []blob.Arg, name string) blob.Expr {
	for _, arg := range args {
		if arg.Name == name {
			return arg.Value
		}
	}
	return blob.Expr{}
}

var outcomes = map[reference.Status]string{reference.Success: "succeeded", reference.Failure: "failed", reference.Halted: "halted"}

// leaf is game.register for the interpreter.
func (t *twin) leaf(p *reference.Program, name string, args []blob.Arg) (reference.Leaf, error) {
	id := int(argument(args, "id").Const.Int)
	self := func(a *reference.Agent) *double { return t.doubles[a.Entity] }
	show := func(a *reference.Agent, values ...int64) reference.Status {
		return reference.Status(self(a).show(id, a.Starting(), values...))
	}
	source := argument(args, "from")
	from := func(a *reference.Agent) int64 {
		if bound, ok := a.Bound("from"); ok {
			return bound.Int
		}
		if source.Op == blob.OpVar {
			return p.Variable(source.Name).Get(a).Int
		}
		return source.Const.Int
	}
	enter := func(c *reference.Children) {
		self(c.Agent).enter(id, c.Starting())
		self(c.Agent).log(id, "sees", from(c.Agent))
	}
	// The interpreter knows no faults, so a leaf that trips just fails.
	faulted := false
	stumble := func(a *reference.Agent, status reference.Status) reference.Status {
		if faulted = self(a).trips(id); faulted {
			return reference.Failure
		}
		return status
	}
	leaf := reference.Leaf{Memory: 2, Params: map[string]reflect.Type{"from": reflect.TypeFor[int]()}, End: func(a *reference.Agent, why reference.Status) {
		if faulted {
			self(a).end(id, "faulted")
		} else {
			self(a).end(id, outcomes[why])
		}
		faulted = false
	}}
	switch strings.TrimSuffix(name, "Many") {
	case "Test":
		leaf.Test = func(a *reference.Agent) bool { return self(a).test(id) }
	case "TripTest":
		leaf.Test = func(a *reference.Agent) bool { return !self(a).trips(id) && self(a).test(id) }
	case "Trip":
		leaf.Act = func(a *reference.Agent) reference.Status { return stumble(a, show(a)) }
	case "Act":
		leaf.Act = func(a *reference.Agent) reference.Status { return show(a) }
	case "Roll":
		leaf.Act = func(a *reference.Agent) reference.Status { return show(a, int64(a.Random.Uint64())) }
	case "Count":
		leaf.Act = func(a *reference.Agent) reference.Status {
			a.Memory()[0]++
			return show(a, a.Memory()[0])
		}
	case "Watch":
		leaf.Timed = true
		leaf.Act = func(a *reference.Agent) reference.Status {
			a.Memory()[0]++
			return show(a, int64(a.Elapsed()), a.Memory()[0], int64(a.Delta()))
		}
	case "Copy":
		to := p.Variable(argument(args, "to").Name)
		leaf.Act = func(a *reference.Agent) reference.Status {
			value := from(a)
			to.Set(a, reference.Value{Int: (value + 1) % 5})
			return show(a, value)
		}
	case "Rotate":
		leaf.Parent = func(c *reference.Children) reference.Status {
			enter(c)
			return rotate(c, &c.Memory()[0])
		}
	case "Whim":
		leaf.Parent = func(c *reference.Children) reference.Status {
			enter(c)
			return stumble(c.Agent, whim(&self(c.Agent).actor, id, c))
		}
	case "Hold":
		return reference.Leaf{Parent: func(c *reference.Children) reference.Status { return c.Tick(0) }}, nil
	}
	return leaf, nil
}

func (t *twin) scorer(_ *reference.Program, _ string, args []blob.Arg) (func(*reference.Agent) float64, error) {
	id := int(argument(args, "id").Const.Int)
	return func(a *reference.Agent) float64 { return t.doubles[a.Entity].score(id) }, nil
}
