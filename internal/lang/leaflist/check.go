package leaflist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Problem is an error that adding a tree or a machine to the game would give.
type Problem struct {
	Position blob.Position
	Message  string
}

// Check reports the names that the game has not bound, and the parameters that its leaves do not take.
func Check(l *catalog.List, s *blob.Store) []Problem {
	byName := map[string][]catalog.Leaf{}
	for _, leaf := range l.Leaves {
		byName[leaf.Name] = append(byName[leaf.Name], leaf)
	}
	var problems []Problem
	report := func(at blob.Position, format string, args ...any) {
		problems = append(problems, Problem{Position: at, Message: fmt.Sprintf(format, args...)})
	}
	for _, use := range Uses(s) {
		what, named := use.Kinds[0], byName[use.Name]
		if len(use.Kinds) > 2 {
			what = "leaf"
		}
		switch i := slices.IndexFunc(named, use.fits); {
		case i >= 0:
			for _, arg := range use.Args {
				if err := checkArg(named[i], arg, use.Variables); err != nil {
					report(use.Position, "%s %q: %v", what, use.Name, err)
				}
			}
		case len(named) > 0:
			report(use.Position, "%q is used as %s, but the game binds it as %s", use.Name, what, named[0].Kind)
		default:
			report(use.Position, "unknown %s %q%s", what, use.Name, hint(l, use))
		}
	}
	return problems
}

func (u Use) fits(leaf catalog.Leaf) bool { return slices.Contains(u.Kinds, leaf.Kind) }

func hint(l *catalog.List, use Use) string {
	var names []string
	for _, leaf := range l.Leaves {
		if use.fits(leaf) {
			names = append(names, leaf.Name)
		}
	}
	return suggest.Hint(use.Name, names)
}

func checkArg(leaf catalog.Leaf, arg blob.Arg, vars []blob.Variable) error {
	if leaf.Open {
		return nil
	}
	var names []string
	for _, p := range leaf.Params {
		if suggest.Fold(p.Name) != suggest.Fold(arg.Name) {
			names = append(names, p.Name)
		} else if err := checkParam(p, arg.Value, vars); err != nil {
			return fmt.Errorf("the parameter %q: %w", arg.Name, err)
		} else {
			return nil
		}
	}
	return fmt.Errorf("unknown parameter %q%s", arg.Name, suggest.Hint(arg.Name, names))
}

func checkParam(p catalog.Param, x blob.Expr, vars []blob.Variable) error {
	want := blob.Type(max(slices.Index(syntax.TypeNames(), p.Type), 0)) // "any" is auto
	if x.Op == blob.OpVar {
		i, _ := slices.BinarySearchFunc(vars, x.Name, func(v blob.Variable, name string) int { return cmp.Compare(v.Name, name) })
		if got := vars[i].Default.Type; !want.Accepts(got) || p.Out && !got.Accepts(want) {
			return fmt.Errorf("want the type %v, but %s has the type %v", want, syntax.Var(x.Name), got)
		}
		return nil
	}
	if p.Out {
		return errors.New("the leaf writes it, so it takes a variable")
	}
	return checkConstant(x, want)
}

func checkConstant(x blob.Expr, want blob.Type) error {
	switch axes := syntax.Axes(blob.Value{Type: want}); {
	case want == blob.TypeAuto:
		return nil
	case x.Op == blob.OpConst:
		_, err := syntax.Parse(syntax.Plain(x.Const), want)
		return err
	case x.Op != blob.OpList || len(x.Args) != len(axes) || axes == nil:
		return fmt.Errorf("want the type %v, not %.60s", want, syntax.Format(x))
	}
	for _, item := range x.Args {
		if err := checkConstant(item, blob.TypeFloat); err != nil {
			return err
		}
	}
	return nil
}
