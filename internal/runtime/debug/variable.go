package debug

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// SetVariable sets an agent's variable from text, which is spelt as a frame shows it.
func SetVariable(s *sim.System, e value.Entity, name, text string) error {
	a, err := s.Agent(e)
	if err != nil {
		return err
	}
	v, stored, err := parseVariable(s, a.Program, name, text)
	if err == nil {
		s.Registry().Variables.Store(e, a.Record(), v, stored)
	}
	return err
}

// SetVariableOnAll is [SetVariable] for all agents in a tree, be it their own or one that they have called. It counts them.
func SetVariableOnAll(s *sim.System, t *trees.Tree, name, text string) (agents int, err error) {
	v, stored, err := parseVariable(s, t.Current().Program, name, text)
	if err != nil {
		return 0, err
	}
	s.Census.LookAtAll(func(a sim.Agent, isNew bool) {
		if isNew && a.Of == t {
			_, _ = s.Agent(a.State.Owner) // it needs a record of its own
		}
	})
	var last value.Entity
	eachStay(s, func(a *sim.View, _ bool) {
		// An agent may still be on an earlier version of the tree.
		if own := a.Variable(name); a.Of == t && own != nil && own.Type == v.Type {
			s.Registry().Variables.Store(a.State.Owner, a.Record, own, stored)
			agents, last = agents+value.One(a.State.Owner != last), a.State.Owner
		}
	})
	return agents, nil
}

func parseVariable(s *sim.System, p *program.Program, name, text string) (*value.Variable, value.Storage, error) {
	v := p.Variable(name)
	if v == nil {
		return nil, value.Storage{}, fmt.Errorf("tree %q has no variable %q", p.Tree.Name(), name)
	}
	text = strings.TrimSpace(text)
	if number, named := v.Enum.Number(text); named {
		text = strconv.FormatInt(number, 10)
	}
	stored, err := parseValue(s, v.Type, text)
	if err != nil {
		err = fmt.Errorf("variable %q: %w", name, err)
	}
	return v, stored, err
}

var vectorExamples = map[blob.Type][]string{blob.TypeVec2: {"1", "2"}, blob.TypeVec3: {"1", "2", "3"}}

func parseValue(s *sim.System, typ blob.Type, text string) (stored value.Storage, err error) {
	parts := []string{text}
	switch typ {
	case blob.TypeEntity:
		vm.Recast[value.Entity](stored[:1])[0], err = parseEntity(s, text)
		return stored, err
	case blob.TypeSymbol:
		if unquoted, err := strconv.Unquote(text); err == nil {
			parts[0] = unquoted
		}
	case blob.TypeVec2, blob.TypeVec3:
		parts = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[], ", r) })
		if example := vectorExamples[typ]; len(parts) != len(example) {
			return stored, fmt.Errorf("got %q, want %d numbers such as [%s]", text, len(example), strings.Join(example, ", "))
		}
	}
	return s.Registry().Types.Parse(typ, parts)
}

var entityText = regexp.MustCompile(`^(?:#|entity )?(\d+)(?: \(generation (\d+)\))?$`)

// maxGeneration bounds the search for the entity that has an ID now.
const maxGeneration = 1 << 20

// parseEntity takes a bare ID for the living entity that has it.
func parseEntity(s *sim.System, text string) (e value.Entity, err error) {
	if text == "nil" || text == e.String() {
		return e, nil
	}
	parts := entityText.FindStringSubmatch(text)
	if parts == nil {
		return e, fmt.Errorf("got %q, want an entity's ID such as 12, or nil", text)
	}
	_, err = fmt.Sscan(strings.TrimLeft(parts[1], "0"), &e.ID)
	if err == nil && parts[2] != "" {
		_, err = fmt.Sscan(parts[2], &e.Generation)
		return e, err
	}
	for ; err == nil && e.Generation < maxGeneration; e.Generation++ {
		if s.Registry().World.Alive(e) {
			return e, nil
		}
	}
	return e, fmt.Errorf("no living entity has the ID %s", parts[1])
}

// Spell returns a value as text that [SetVariable] takes.
func Spell(v blob.Value) string {
	switch v.Type {
	case blob.TypeEntity:
		return "nil"
	case blob.TypeSymbol:
		return strconv.Quote(v.Text)
	case blob.TypeVec2:
		return fmt.Sprintf("[%v, %v]", v.Float[0], v.Float[1])
	case blob.TypeVec3:
		return fmt.Sprintf("[%v, %v, %v]", v.Float[0], v.Float[1], v.Float[2])
	}
	return fmt.Sprint(params.Plain(blob.Expr{Op: blob.OpConst, Const: v}))
}
