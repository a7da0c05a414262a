package blob

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"
)

// The runtime trusts a Tree completely, so whatever it assumes is verified here.

var errBadName = errors.New("a name is empty or not UTF-8")

func validName(name string) bool { return name != "" && utf8.ValidString(name) }

type verifier struct {
	specs   []NodeSpec
	nodes   []Node
	types   map[string]Type
	keys    map[string]bool
	permits map[string]*Expr
}

// verifyTree returns the linked nodes, without data IDs.
func verifyTree(spec *TreeSpec) ([]Node, error) {
	switch {
	case !validName(spec.Name):
		return nil, errBadName
	case len(spec.Nodes) == 0:
		return nil, errors.New("it has no nodes")
	case max(len(spec.Nodes), len(spec.Variables)) > MaxNodes:
		return nil, fmt.Errorf("more than the limit of %d nodes or variables", MaxNodes)
	}
	v := verifier{
		specs: spec.Nodes, nodes: make([]Node, 0, len(spec.Nodes)),
		types: map[string]Type{}, keys: map[string]bool{}, permits: map[string]*Expr{},
	}
	for i, variable := range spec.Variables {
		if !validName(variable.Name) || i > 0 && variable.Name <= spec.Variables[i-1].Name || !variable.Default.valid() {
			return nil, fmt.Errorf("variable %q is malformed or out of order", variable.Name)
		}
		v.types[variable.Name] = variable.Default.Type
	}
	for _, n := range spec.Nodes {
		if n.Type == KindCooldown || n.Type == KindLimit {
			v.keys[n.settings().Name] = true
		}
	}
	if err := v.link(1, false, false); err != nil {
		return nil, err
	}
	if len(v.nodes) < len(v.specs) {
		return nil, fmt.Errorf("node %d is not under the root", len(v.nodes))
	}
	return v.nodes, nil
}

// link verifies and appends the next node and all under it.
func (v *verifier) link(depth int, inTest, drawn bool) error {
	i := len(v.nodes)
	if i == len(v.specs) {
		return errors.New("the child counts exceed the nodes")
	}
	n := &v.specs[i]
	if err := v.node(n, depth, inTest, drawn); err != nil {
		return fmt.Errorf("node %d (%v): %w", i, n.Type, err)
	}
	v.nodes = append(v.nodes, Node{n.Type, None, None, n.ChildCount, None, n.Weight})
	link, total := &v.nodes[i].ChildStart, 0.0
	for c := range n.ChildCount {
		child := len(v.nodes)
		if err := v.link(depth+1, inTest || n.Type == KindGuard && c == 0, rules[n.Type].draws); err != nil {
			return err
		}
		*link, link = int32(child), &v.nodes[child].NextSibling
		total += v.nodes[child].Weight
	}
	if n.ChildCount > 0 && (total == 0 || math.IsInf(total, 0)) {
		return fmt.Errorf("node %d (%v): the weights add up to %v", i, n.Type, total)
	}
	return nil
}

func (v *verifier) node(n *NodeSpec, depth int, inTest, drawn bool) error {
	if !n.Type.valid() {
		return errors.New("unknown kind; a newer release may know it")
	}
	r, d := &rules[n.Type], n.settings()
	switch set := d.fields(); {
	case depth > MaxDepth:
		return fmt.Errorf("deeper than the limit of %d", MaxDepth)
	case n.ChildCount < r.least || n.ChildCount > r.most:
		return fmt.Errorf("it cannot have %d children", n.ChildCount)
	case inTest && !r.test:
		return errors.New("it cannot stand in a guard's test")
	case !finite(n.Weight) || math.Signbit(n.Weight) || !drawn && n.Weight != 1:
		return fmt.Errorf("it cannot have the weight %v", n.Weight)
	case set&r.needs != r.needs:
		return errors.New("a setting is missing")
	case set&^(r.needs|r.takes) != 0:
		return errors.New("it has a setting of another kind")
	case !utf8.ValidString(d.Name):
		return errBadName
	}
	if r.setting != TypeAuto {
		if err := errors.Join(v.setting(&d.Value, r.setting), v.setting(&d.Upper, r.setting)); err != nil {
			return err
		}
	}
	return v.data(n, d)
}

// data verifies what is particular to a kind.
func (v *verifier) data(n *NodeSpec, d *Data) error {
	switch n.Type {
	case KindAlways:
		return unless(d.Name == "success" || d.Name == "failure" || d.Name == "running", "unknown result")
	case KindWait:
		return unless(d.Upper.Op != OpConst || d.Upper.Const.Int >= d.Value.Const.Int, "the range is reversed")
	case KindCheck:
		return v.typed(&d.Value, TypeBool)
	case KindSet:
		return verifyArgs(d.Args, v.assignment)
	case KindReset:
		return unless(v.keys[d.Name], "no cooldown or limit has its key")
	case KindParallel:
		return unless(max(d.Value.Const.Int, d.Upper.Const.Int) <= int64(n.ChildCount), "a threshold exceeds the child count")
	case KindUtility:
		return v.scores(d.Scores, n.ChildCount)
	case KindChance:
		return unless(d.Value.Const.Float[0] <= 1, "the probability exceeds 1")
	case KindSemaphore:
		return v.semaphore(d)
	}
	return verifyArgs(d.Args, v.parameter)
}

func (v *verifier) scores(scores []Score, children int32) error {
	if len(scores) != int(children) {
		return errors.New("the scores do not match the children")
	}
	for i := range scores {
		var err error
		switch s := &scores[i]; {
		case s.Scorer == "" && len(s.Args) == 0:
			err = v.typed(&s.Value, TypeFloat)
		case validName(s.Scorer) && !s.Value.present():
			err = verifyArgs(s.Args, v.parameter)
		default:
			err = errors.New("a score is neither an expression nor a scorer")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) semaphore(d *Data) error {
	if other := v.permits[d.Name]; other != nil && (other.Const != d.Value.Const || other.Name != d.Value.Name) {
		return fmt.Errorf("semaphore %q has two different max", d.Name)
	}
	v.permits[d.Name] = &d.Value
	if !d.Per.present() {
		return nil
	}
	t, err := v.expr(&d.Per, 1)
	if err != nil {
		return err
	}
	return unless(d.Per.Op == OpVar && !t.vector(), "per is a vector, or no variable")
}

func unless(ok bool, complaint string) error {
	if ok {
		return nil
	}
	return errors.New(complaint)
}
