package reference

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/thicket/thicket/blob"
)

func (p *Program) bindCases(n *node) error {
	for _, constants := range n.data.Cases {
		matches, err := p.matcher(n.value.expression, constants)
		if err != nil {
			return err
		}
		if len(constants) == 0 {
			matches = func(Value) bool { return true }
		}
		n.cases = append(n.cases, matches)
	}
	return nil
}

// choose is the rule of switch.
func (a *Agent) choose(n *node) Status {
	i := a.place(n)
	if i < 0 || n.data.Reactive && !a.shielded(n) {
		value, ok := n.value.read(a)
		i = slices.IndexFunc(n.cases, func(matches func(Value) bool) bool { return ok && matches(value) })
		if current := a.current(n); current >= 0 && current != i {
			a.halt(n.children[current])
		}
	}
	if i < 0 {
		return a.settle(n, 0, Failure)
	}
	return a.settle(n, i, a.tick(n.children[i]))
}

func (p *Program) bindRestartOn(n *node) error {
	n.kept = p.reserve(valueCells, 0)
	if x := n.data.Value; x.Op == blob.OpVar && (p.variables[x.Name].shared == nil || p.hasFinally(n.index)) {
		n.pinned = p.variables[x.Name]
	}
	return nil
}

func (p *Program) hasFinally(index int) bool {
	n := p.tree.Node(index)
	found := n.Type == blob.KindFinally
	for child := n.ChildStart; child != blob.None; child = p.tree.Node(int(child)).NextSibling {
		found = found || p.hasFinally(int(child))
	}
	return found
}

// pin gives a variable a value at once, even a shared one with workers.
func (a *Agent) pin(v *Variable, value Value) {
	if v.shared == nil {
		v.Set(a, value)
	} else {
		v.shared.value = value
	}
}

func (a *Agent) restartOn(n *node) Status {
	if !a.shielded(n) {
		value, ok := n.value.read(a)
		if !ok {
			return a.fail(n)
		}
		if !a.running(n) || !same(value, a.load(n.kept)) {
			a.haltChildren(n)
			a.store(n.kept, value)
		}
	}
	return a.tick(n.children[0])
}

// same is equality, except that NaN is the same as itself.
func same(v, w Value) bool {
	return v.Int == w.Int && cmp.Or(cmp.Compare(v.X, w.X), cmp.Compare(v.Y, w.Y), cmp.Compare(v.Z, w.Z)) == 0
}

// elements is the list of a for_each, a best or a claim.
type elements struct {
	length evaluator
	// element reads the one at [Agent.index], in the type of the node's variable.
	element   evaluator
	where, by setting
}

// element compiles the element at [Agent.index] of a list.
func (p *Program) element(list blob.Expr) (expression, error) {
	at, err := p.locate(list)
	if err == nil {
		at, err = elementOf(at, func(a *Agent) Value { return Value{Int: a.index} })
	}
	if err != nil {
		return expression{}, err
	}
	return p.read(at)
}

func (p *Program) bindElements(n *node) error {
	element, err := p.element(n.data.Value)
	if err != nil {
		return err
	}
	if !n.as.Type.Accepts(element.typ) {
		return fmt.Errorf("a %v cannot hold a %v", n.as.Type, element.typ)
	}
	n.list.element = func(a *Agent) Value { return widen(element.eval(a), element.typ, n.as.Type) }
	var errs [3]error
	n.list.length, errs[0] = p.length(n.data.Value)
	n.list.where, errs[1] = p.setting(n.data.Where, blob.TypeBool)
	n.list.by, errs[2] = p.setting(n.data.By, blob.TypeFloat)
	return errors.Join(errs[:]...)
}

// fetch reads element i of n's list as it is now.
func (a *Agent) fetch(n *node, i int64) Value {
	a.index = i
	value, _ := a.evaluate(n.list.element) // the caller has read the length
	return value
}

func (a *Agent) forEach(n *node) Status {
	next, child := &a.cells[n.cell], n.children[0]
	if a.place(n) < 0 {
		*next = 0
	}
	for again := false; ; again = true {
		if !a.running(child) {
			length, ok := a.evaluate(n.list.length)
			switch {
			case !ok || *next >= length.Int:
				return statusOf(ok)
			case again && (!n.data.SameTick || !a.spendRepeat()):
				return Running
			}
			n.as.Set(a, a.fetch(n, *next))
		}
		if status := a.tick(child); status != Success {
			return status
		}
		*next++
	}
}

func (a *Agent) best(n *node) Status {
	return statusOf(a.pick(n, func(*node, Value) bool { return true }, func(Value) bool { return false }))
}

// pick leaves the best eligible element in n's variable, and reports whether there was one.
func (a *Agent) pick(n *node, eligible func(*node, Value) bool, preferred func(Value) bool) bool {
	length, ok := a.evaluate(n.list.length)
	if !ok {
		return false
	}
	// The list may depend on the variable, so it is read before that changes.
	candidates := make([]Value, length.Int)
	for i := range candidates {
		candidates[i] = a.fetch(n, int64(i))
	}
	winner, highest := n.as.Get(a), math.NaN()
	for _, candidate := range candidates {
		n.as.Set(a, candidate)
		if passes, ok := n.list.where.integer(a); !ok || n.list.where.given && passes == 0 {
			continue
		}
		if preferred(candidate) && eligible(n, candidate) {
			return true
		}
		if score, ok := n.list.by.float(a); ok && !math.IsNaN(score) && eligible(n, candidate) && beats(score, highest) {
			winner, highest = candidate, score
		}
	}
	n.as.Set(a, winner)
	return !math.IsNaN(highest)
}
