package blob

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/thicket/thicket/internal/lang/kinds"
)

// The runtime trusts a Tree completely, so whatever it assumes is verified here.

var errBadName = errors.New("a name is empty or not UTF-8")

func validName(name string) bool { return name != "" && utf8.ValidString(name) }

type verifier struct {
	specs []NodeSpec
	nodes []Node
	types map[string]Type
	keys  map[string]bool
	// permits holds the encoded max of each semaphore.
	permits map[string]string

	version uint32
}

// verifyTree returns the variables and the linked nodes, without data.
func verifyTree(spec *TreeSpec) (*body, error) {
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
		types: map[string]Type{}, keys: map[string]bool{}, permits: map[string]string{},
	}
	for i, variable := range spec.Variables {
		if !validName(variable.Name) {
			return nil, fmt.Errorf("variable %q: %w", variable.Name, errBadName)
		}
		if i > 0 && variable.Name <= spec.Variables[i-1].Name || !variable.Default.valid() {
			return nil, fmt.Errorf("variable %q is malformed or out of order", variable.Name)
		}
		v.types[variable.Name] = variable.Default.Type
	}
	for _, n := range spec.Nodes {
		if row := kinds.Of(n.Type); row != nil && row.Setting("key") != nil {
			v.keys[n.settings().Name] = true
		}
	}
	if err := v.link(1, false, false); err != nil {
		return nil, err
	}
	if len(v.nodes) < len(v.specs) {
		return nil, fmt.Errorf("node %d is not under the root", len(v.nodes))
	}
	return &body{nodes: v.nodes, vars: slices.Clone(spec.Variables), version: v.version}, verifyParamsAndCalls(spec)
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
	v.nodes = append(v.nodes, Node{Type: n.Type, DataID: None, ChildStart: None, ChildCount: n.ChildCount, NextSibling: None, Weight: n.Weight})
	link, total := &v.nodes[i].ChildStart, 0.0
	for c := range n.ChildCount {
		child := len(v.nodes)
		if err := v.link(depth+1, inTest || n.Type == KindGuard && c == 0, kinds.Of(n.Type).ChildSetting == &kinds.Weight); err != nil {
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
	row, d := kinds.Of(n.Type), n.settings()
	if row == nil {
		return errors.New("unknown kind; a newer release may know it")
	}
	least, more := row.Children()
	switch filled := d.filled(); {
	case depth > MaxDepth:
		return fmt.Errorf("deeper than the limit of %d", MaxDepth)
	case int(n.ChildCount) < least || int(n.ChildCount) > least && !more || n.ChildCount > MaxNodes:
		return fmt.Errorf("it cannot have %d children", n.ChildCount)
	case inTest && !row.Test && !bindsCall(n):
		return errors.New("it cannot stand in a guard's test")
	case !finite(n.Weight) || math.Signbit(n.Weight) || !drawn && n.Weight != 1:
		return fmt.Errorf("it cannot have the weight %v", n.Weight)
	case filled&row.Must != row.Must:
		return errors.New("a setting is missing")
	case filled&^row.May != 0:
		return errors.New("it has a setting of another kind")
	case !utf8.ValidString(d.Name):
		return errBadName
	}
	v.version = max(v.version, n.version(inTest))
	for _, s := range row.Own {
		if err := v.setting(s, n, d); err != nil {
			return err
		}
	}
	return v.relations(n, row, d)
}

// bindsCall says whether n is a set of only the private variables of subtree
// calls. A call with "bind" starts with one, also in a guard's test.
func bindsCall(n *NodeSpec) bool {
	return n.Type == KindSet && !slices.ContainsFunc(n.settings().Args, func(a Arg) bool { return !strings.Contains(a.Name, ".") })
}

func (v *verifier) setting(s *kinds.Setting, n *NodeSpec, d *Data) error {
	switch {
	case s.Worded() && s.Default == "":
		return unless(s.Takes(d.Name), "unknown result")
	case s.Worded():
		word := *kinds.At[string](d, s.Slot)
		return unless(word == "" || s.Takes(word) && word != s.Default, "unknown "+s.Key)
	case s.Type == kinds.Assign:
		return verifyArgs(d.Args, v.assignment)
	case s.Type == kinds.Variable:
		t, declared := v.types[d.As]
		return errors.Join(unless(declared || d.As == "", "as is an unknown variable"), unless(s.Gives != kinds.Scalar || !t.vector(), "as is a vector"))
	case s.Ranged() && d.Upper.present() && !d.Value.present():
		return errors.New("the range has only one end")
	case s.Ranged():
		reversed := d.Upper.Op == OpConst && d.Upper.Const.Int < d.Value.Const.Int
		return errors.Join(v.computed(s, n, &d.Value), v.computed(s, n, &d.Upper), unless(!reversed, "the range is reversed"))
	case s.Computed():
		return v.computed(s, n, kinds.At[Expr](d, s.Slot))
	}
	return nil
}

// computed verifies the type of a setting, and that a constant amount is in its
// range: counts from 1, and durations and floats from 0.
func (v *verifier) computed(s *kinds.Setting, n *NodeSpec, x *Expr) error {
	if !x.present() {
		return nil
	}
	got, err := v.expr(x, 1)
	switch want, c := Type(s.Want()), x.Const; {
	case err != nil:
		return err
	case !want.Accepts(got):
		return fmt.Errorf("want %v, not %v", want, got)
	case s.Gives == kinds.Scalar && got.vector():
		return fmt.Errorf("%s is a vector", s.Key)
	case s.Gives == kinds.Elements && !x.mayBeList():
		return errNoList
	case !s.Quantity() || x.Op != OpConst:
		return nil
	case c.Type != want || c.Int < 0 || c.Float[0] < 0 || want == TypeInt && (c.Int < 1 || c.Int > MaxCount):
		return errors.New("a setting is out of range, or is no constant of its type")
	case s.Type == kinds.Fraction && c.Float[0] > 1:
		return errors.New("the probability exceeds 1")
	case s.Takes(kinds.AllOf) && c.Int > int64(n.ChildCount):
		return errors.New("a threshold exceeds the child count")
	}
	return nil
}

// relations verifies how a node's data fits its children, the game's code and other nodes.
func (v *verifier) relations(n *NodeSpec, row *kinds.Kind, d *Data) error {
	switch {
	case row.With:
		return v.parameters(d)
	case row.ChildSetting == &kinds.Rating:
		return v.scores(d.Scores, n.ChildCount)
	case row.ChildSetting == &kinds.Case:
		return v.cases(d, n.ChildCount)
	case n.Type == KindReset:
		return unless(v.keys[d.Name], "no cooldown, limit or resumable has its key")
	case n.Type == KindSemaphore:
		return v.semaphore(d)
	}
	return nil
}

func (v *verifier) parameters(d *Data) error {
	given := make(map[string]bool, len(d.Args))
	for _, a := range d.Args {
		given[a.Name] = true
	}
	return errors.Join(verifyArgs(d.Args, v.parameter), verifyArgs(d.Bind, func(a *Arg) error {
		return errors.Join(v.typed(&a.Value, TypeAuto), unless(!given[a.Name], "it is given twice"))
	}))
}

func (v *verifier) cases(d *Data, children int32) error {
	if len(d.Cases) != int(children) {
		return errors.New("the cases do not match the children")
	}
	of, _ := v.expr(&d.Value, 1) // verified as a setting
	seen := map[Value]bool{}
	for i, values := range d.Cases {
		if len(values) == 0 && i < len(d.Cases)-1 {
			return errors.New("a child before the last has no case")
		}
		for _, c := range values {
			if !c.valid() || c.Type == TypeAuto || c.Type.vector() || of != TypeAuto && c.Type != of || seen[c] {
				return errors.New("a case is malformed, of another type or repeated")
			}
			seen[c] = true
		}
	}
	return nil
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
	var most encoder
	most.expr(&d.Value)
	if other, known := v.permits[d.Name]; known && other != string(most.Writer) {
		return fmt.Errorf("semaphore %q has two different max", d.Name)
	}
	v.permits[d.Name] = string(most.Writer)
	return nil
}

func unless(ok bool, complaint string) error {
	if ok {
		return nil
	}
	return errors.New(complaint)
}
