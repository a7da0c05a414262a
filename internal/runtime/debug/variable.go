package debug

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// SetVariable sets an agent's variable from text, which is spelt as a frame shows it.
func SetVariable(s *sim.System, e vm.Entity, name, text string) error {
	a, err := s.View(e)
	if err != nil {
		return err
	}
	v, value, err := parseVariable(s, a.Program, name, text)
	if err == nil {
		s.Registry().Variables.Store(e, a.Record, v, &value)
	}
	return err
}

// SetVariableOnAll is [SetVariable] for all agents of a tree, and counts them.
func SetVariableOnAll(s *sim.System, t *sim.Tree, name, text string) (agents int, err error) {
	v, value, err := parseVariable(s, t.Program(), name, text)
	if err != nil {
		return 0, err
	}
	s.EachAgent(func(a sim.View) {
		// An agent may still be on an earlier version of the tree.
		if own := a.Variable(name); a.Of == t && own != nil && own.Type == v.Type {
			s.Registry().Variables.Store(a.State.Owner, a.Record, own, &value)
			agents++
		}
	})
	return agents, nil
}

func parseVariable(s *sim.System, p *vm.Program, name, text string) (*vm.Variable, vm.Storage, error) {
	v := p.Variable(name)
	if v == nil {
		return nil, vm.Storage{}, fmt.Errorf("tree %q has no variable %q", p.Tree.Name(), name)
	}
	text = strings.TrimSpace(text)
	if number, named := v.Enum.Number(text); named {
		text = strconv.FormatInt(number, 10)
	}
	value, err := parseValue(s, v.Type, text)
	if err != nil {
		err = fmt.Errorf("variable %q: %w", name, err)
	}
	return v, value, err
}

var vectorExamples = map[blob.Type][]string{blob.TypeVec2: {"1", "2"}, blob.TypeVec3: {"1", "2", "3"}}

func parseValue(s *sim.System, typ blob.Type, text string) (value vm.Storage, err error) {
	parts := []string{text}
	switch typ {
	case blob.TypeEntity:
		vm.Recast[vm.Entity](value[:1])[0], err = parseEntity(s, text)
		return value, err
	case blob.TypeSymbol:
		if unquoted, err := strconv.Unquote(text); err == nil {
			parts[0] = unquoted
		}
	case blob.TypeVec2, blob.TypeVec3:
		parts = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[], ", r) })
		if example := vectorExamples[typ]; len(parts) != len(example) {
			return value, fmt.Errorf("got %q, want %d numbers such as [%s]", text, len(example), strings.Join(example, ", "))
		}
	}
	return s.Registry().Types.Parse(typ, parts)
}

var entityText = regexp.MustCompile(`^(?:#|entity )?(\d+)(?: \(generation (\d+)\))?$`)

// maxGeneration bounds the search for the entity that has an ID now.
const maxGeneration = 1 << 20

// parseEntity takes a bare ID for the living entity that has it.
func parseEntity(s *sim.System, text string) (e vm.Entity, err error) {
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
