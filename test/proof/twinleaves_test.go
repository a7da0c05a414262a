package proof

import (
	"reflect"
	"strings"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

var outcomes = map[reference.Status]string{reference.Success: "succeeded", reference.Failure: "failed", reference.Halted: "halted"}

var paramTypes = map[string]reflect.Type{
	"from": reflect.TypeFor[int](), "flag": reflect.TypeFor[bool](), "rage": reflect.TypeFor[float64](), "pause": reflect.TypeFor[time.Duration](),
	"prey": reflect.TypeFor[ecs.Entity](), "mood": reflect.TypeFor[bt.Symbol](), "home": reflect.TypeFor[bt.Vec2](), "aim": reflect.TypeFor[bt.Vec3](),
	"weapon": reflect.TypeFor[Weapon](),
}

// noted holds the constants that trees give Note, and what it must make of them.
var noted = map[string]struct {
	written any
	read    reference.Value
}{
	"flag": {true, truth(true)}, "rage": {0.1, reference.Value{X: 0.1}}, "pause": {"1.5s", reference.Value{Int: 1.5e9}},
	"home": {[]any{0.5, -2}, reference.Value{X: 0.5, Y: -2}}, "aim": {[]any{1, 0.25, 3}, reference.Value{X: 1, Y: 0.25, Z: 3}},
}

// site is a node that calls a leaf in the interpreter.
type site struct {
	*twin
	program *reference.Program
	args    []blob.Arg
	id      int
}

func (t *twin) site(p *reference.Program, args []blob.Arg) site {
	s := site{twin: t, program: p, args: args}
	s.id = int(s.argument("id").Const.Int)
	return s
}

func (s site) argument(name string) blob.Expr {
	for _, arg := range s.args {
		if arg.Name == name {
			return arg.Value
		}
	}
	return blob.Expr{}
}

// param returns what the leaf got at its last call.
func (s site) param(a *reference.Agent, name string) reference.Value {
	if bound, ok := a.Bound(name); ok {
		return bound
	}
	if passed, ok := a.Passed(name); ok {
		return passed
	}
	given := s.argument(name)
	if constant, known := noted[name]; known && given.Op != blob.OpNone {
		return constant.read
	} else if name == "weapon" {
		return reference.Value{Int: int64(weapons[given.Const.Text])}
	}
	return s.system.Constant(given.Const)
}

func (s site) self(a *reference.Agent) *double { return s.doubles[a.Entity] }

func (s site) show(a *reference.Agent, values ...int64) reference.Status {
	return reference.Status(s.self(a).show(s.id, a.Starting(), values...))
}

func (s site) showFrom(a *reference.Agent) { s.self(a).log(s.id, "sees", s.param(a, "from").Int) }

func (s site) test(a *reference.Agent) bool {
	s.showFrom(a)
	return s.self(a).test(s.id)
}

// stumble stands for a panic. The interpreter knows no faults, so a leaf that trips just fails.
func (s site) stumble(a *reference.Agent, status reference.Status) reference.Status {
	if s.self(a).trips(s.id) {
		a.Memory()[1] = 1
		return reference.Failure
	}
	return status
}

func (s site) end(a *reference.Agent, why reference.Status) {
	if a.Memory()[1] != 0 {
		s.self(a).end(s.id, "faulted")
	} else {
		s.self(a).end(s.id, outcomes[why])
	}
}

func (s site) endWithFrom(a *reference.Agent, why reference.Status) {
	s.showFrom(a)
	s.end(a, why)
}

// leaf gives the interpreter the game's leaves.
func (t *twin) leaf(p *reference.Program, name string, args []blob.Arg) (reference.Leaf, error) {
	registered, err := face.Behind(t.leaves).Leaves.Find(name, bind.Condition, bind.Action, bind.Parent, bind.IntentRole)
	if err != nil {
		return reference.Leaf{}, err
	}
	s, name := t.site(p, args), strings.TrimSuffix(name, "Many")
	leaf := reference.Leaf{Memory: 2, Params: paramTypes, Timed: registered.Code.Timed, Test: s.condition(name), Act: s.action(name), Parent: s.parent(name)}
	switch name {
	case "Drift", "Note", "Hold":
	case "Copy", "Rotate", "Whim":
		leaf.End = s.endWithFrom
	case "Ask":
		leaf.End = func(a *reference.Agent, why reference.Status) {
			s.self(a).log(s.id, outcomes[why], s.param(a, "from").Int)
			s.self(a).questions[a.Memory()[0]].status = why
		}
	default:
		leaf.End = s.end
	}
	return leaf, nil
}

func (s site) condition(name string) func(*reference.Agent) bool {
	switch name {
	case "Test":
		return s.test
	case "TripTest":
		return func(a *reference.Agent) bool { return !s.self(a).trips(s.id) && s.test(a) }
	case "Picky":
		return func(a *reference.Agent) bool { return s.world.Has(s.self(a).entity, s.tags[1]) && s.test(a) }
	}
	return nil
}

func (s site) action(name string) func(*reference.Agent) reference.Status {
	calls := func(a *reference.Agent) int64 {
		a.Memory()[0]++
		return a.Memory()[0]
	}
	return map[string]func(*reference.Agent) reference.Status{
		"Act":   func(a *reference.Agent) reference.Status { return s.show(a) },
		"Trip":  func(a *reference.Agent) reference.Status { return s.stumble(a, s.show(a)) },
		"Roll":  func(a *reference.Agent) reference.Status { return s.show(a, int64(a.Random.Uint64())) },
		"Count": func(a *reference.Agent) reference.Status { return s.show(a, calls(a)) },
		"Watch": func(a *reference.Agent) reference.Status {
			return s.show(a, int64(a.Elapsed()), calls(a), int64(a.Delta()))
		},
		"Drift": func(a *reference.Agent) reference.Status { return reference.Status(s.self(a).drift(s.id)) },
		"Copy":  s.copy, "Note": s.note, "Steal": s.steal, "Ask": s.ask,
	}[name]
}

func (s site) copy(a *reference.Agent) reference.Status {
	from := s.param(a, "from").Int
	s.program.Variable(s.argument("to").Name).Set(a, reference.Value{Int: (from + 1) % 5})
	return s.show(a, from)
}

func (s site) note(a *reference.Agent) reference.Status {
	home, aim, isWild := s.param(a, "home"), s.param(a, "aim"), s.param(a, "mood") == s.system.Constant(blob.Value{Type: blob.TypeSymbol, Text: "wild"})
	s.self(a).note(s.id, s.param(a, "flag").Int, bitsOf(s.param(a, "rage").X), s.param(a, "pause").Int, s.param(a, "prey").Int, truth(isWild).Int,
		bitsOf(home.X), bitsOf(home.Y), bitsOf(aim.X), bitsOf(aim.Y), bitsOf(aim.Z), s.param(a, "weapon").Int)
	return reference.Success
}

func (s site) steal(a *reference.Agent) reference.Status {
	own, target, seen := &s.self(a).purse, reference.Entity(s.param(a, "target").Int), Purse{}
	if _, alive := s.find(target); alive && s.doubles[target] != nil {
		seen = s.doubles[target].purse
		own.steal(&s.doubles[target].purse)
		tide := s.program.Variable("tide")
		tide.Set(a, reference.Value{Int: (tide.Get(a).Int + 1) % 5})
	}
	return s.show(a, int64(seen.Coins), int64(own.Coins))
}

func (s site) ask(a *reference.Agent) reference.Status {
	d := s.self(a)
	if a.Starting() {
		a.Memory()[0] = int64(len(d.questions))
		d.questions = append(d.questions, &question{id: s.id, status: running, reply: s.program.Variable(s.argument("reply").Name).SetLater(a)})
	}
	return d.questions[a.Memory()[0]].status
}

func (s site) parent(name string) func(*reference.Children) reference.Status {
	enter := func(c *reference.Children) {
		s.self(c.Agent).enter(s.id, c.Starting())
		s.showFrom(c.Agent)
	}
	switch name {
	case "Rotate":
		return func(c *reference.Children) reference.Status {
			enter(c)
			return rotate(c, &c.Memory()[0])
		}
	case "Whim":
		return func(c *reference.Children) reference.Status {
			enter(c)
			return s.stumble(c.Agent, whim(&s.self(c.Agent).actor, s.id, c))
		}
	case "Hold":
		return func(c *reference.Children) reference.Status { return c.Tick(0) }
	}
	return nil
}

func (t *twin) scorer(p *reference.Program, _ string, args []blob.Arg) (func(*reference.Agent) float64, error) {
	s := t.site(p, args)
	return func(a *reference.Agent) float64 { return s.self(a).score(s.id) }, nil
}
