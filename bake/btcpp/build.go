package btcpp

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
)

const (
	success = "success"
	failure = "failure"
)

func opposite(result string) string {
	if result == success {
		return failure
	}
	return success
}

func parent(kind string, children ...*bake.Node) *bake.Node {
	return &bake.Node{Kind: kind, Children: children}
}

// foreign returns one of the parents that package internal/runtime/foreign runs.
func foreign(name string, children ...*bake.Node) *bake.Node {
	return &bake.Node{Kind: "custom", Value: "btcpp." + name, Children: children}
}

func check(expression string) *bake.Node { return &bake.Node{Kind: "check", Value: expression} }

// holds is a check of one variable, which stands for the %s of format.
func holds(format, variable string, args ...any) *bake.Node {
	return check(fmt.Sprintf(format, append([]any{bake.Var(variable)}, args...)...))
}

func set(variable, expression string) *bake.Node {
	return (&bake.Node{Kind: "set"}).With(variable, expression)
}

// all is a sequence of any number of nodes.
func all(nodes ...*bake.Node) *bake.Node {
	switch len(nodes) {
	case 0:
		return authored.Always(success)
	case 1:
		return nodes[0]
	}
	return parent("sequence", nodes...)
}

// after gives n's result, having run the nodes for that result. Those must succeed at once.
func after(n *bake.Node, onSuccess, onFailure []*bake.Node) *bake.Node {
	n = all(slices.Concat([]*bake.Node{n}, onSuccess)...)
	if len(onFailure) == 0 || infallible(n) {
		return n
	}
	return parent("selector", n, parent("force_failure", all(onFailure...)))
}

// infallible keeps after from making a branch that the baker would call unreachable.
func infallible(n *bake.Node) bool {
	switch n.Kind {
	case "set", "wait", "force_success":
		return true
	case "sequence":
		return !slices.ContainsFunc(n.Children, func(child *bake.Node) bool { return !infallible(child) })
	}
	return n.Kind == "always" && n.Value == success
}

// await runs until a test succeeds.
func await(test *bake.Node) *bake.Node { return authored.Node("retry", "forever", test) }
