package blob

import (
	"slices"
)

func (d Data) clone() Data {
	d.Value, d.Upper, d.Per = d.Value.clone(), d.Upper.clone(), d.Per.clone()
	d.Args, d.Scores = cloneAll(d.Args, Arg.clone), cloneAll(d.Scores, Score.clone)
	d.By, d.Where = d.By.clone(), d.Where.clone()
	d.Bind, d.Cases = cloneAll(d.Bind, Arg.clone), cloneAll(d.Cases, slices.Clone)
	return d
}

func (e Expr) clone() Expr {
	e.Args = cloneAll(e.Args, Expr.clone)
	return e
}

func (a Arg) clone() Arg {
	a.Value = a.Value.clone()
	return a
}

func (s Score) clone() Score {
	s.Value, s.Args = s.Value.clone(), cloneAll(s.Args, Arg.clone)
	return s
}

func (s State) clone() State {
	s.To = append([]int32(nil), s.To...)
	return s
}

func cloneAll[T any](items []T, clone func(T) T) []T {
	if len(items) == 0 {
		return nil
	}
	clones := make([]T, len(items))
	for i, item := range items {
		clones[i] = clone(item)
	}
	return clones
}
