package btcpp

import (
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

var scriptAttributes = []string{
	"_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post",
}

func (l *lowering) hook(e *element, name string) []*bake.Node {
	if a, given := port(e, name); given {
		return l.effects(a)
	}
	return nil
}

// hooked translates an element with the scripts that follow its result.
func (l *lowering) hooked(e *element, s skip) *bake.Node {
	post := l.hook(e, "_post")
	hooks := map[string][]*bake.Node{
		success: slices.Concat(l.hook(e, "_onSuccess"), post),
		failure: slices.Concat(l.hook(e, "_onFailure"), post),
	}
	if len(hooks[s.result]) == 0 || !l.maySkip(e) {
		return after(l.guarded(e, s), hooks[success], hooks[failure])
	}
	// No hook runs for a skip.
	counter := l.helper("skips", blob.TypeInt)
	wasSkipped := holds("%s > 0", counter)
	if s.counter != "" {
		wasSkipped = all(wasSkipped, s.count())
	}
	hooks[s.result] = []*bake.Node{parent("selector", wasSkipped, all(hooks[s.result]...))}
	return all(set(counter, "0"), after(l.guarded(e, skip{s.result, counter}), hooks[success], hooks[failure]))
}

// guarded translates an element with the scripts that decide whether it runs.
func (l *lowering) guarded(e *element, s skip) *bake.Node {
	n := l.core(e, s)
	if onHalted := l.hook(e, "_onHalted"); len(onHalted) > 0 {
		n = l.whenHalted(n, all(onHalted...))
	}
	if a, given := port(e, "_while"); given {
		n = foreign("WhileDoElse", l.test(a, true), n, s.node())
	}
	for _, guard := range []string{"_skipIf", "_successIf", "_failureIf"} {
		if a, given := port(e, guard); given {
			instead := s
			if guard != "_skipIf" {
				instead = skip{result: strings.TrimSuffix(guard[1:], "If")}
			}
			n = l.unless(a, instead, n)
		}
	}
	return n
}

// unless runs n if a script is false on its start.
func (l *lowering) unless(a attribute, instead skip, n *bake.Node) *bake.Node {
	switch {
	case instead.counter != "":
		return foreign("IfThenElse", l.test(a, true), instead.node(), n)
	case instead.result == success:
		return parent("selector", l.test(a, true), n)
	}
	return all(l.test(a, false), n)
}

// whenHalted gives n's result, and ticks cleanUp once if n is halted.
func (l *lowering) whenHalted(n, cleanUp *bake.Node) *bake.Node {
	finished := l.helper("finished", blob.TypeBool)
	finish := []*bake.Node{set(finished, "true")}
	return parent("finally",
		all(set(finished, "false"), after(n, finish, finish)),
		parent("selector", holds("%s", finished), cleanUp))
}
