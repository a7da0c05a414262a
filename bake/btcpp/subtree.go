package btcpp

import (
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

// maxLinks bounds the entries that all calls pass together, since a call that
// shares its blackboard passes every entry of its callee.
const maxLinks = 4 * blob.MaxNodes

// callee returns the name of the tree that e calls, if it calls one.
func (p *project) callee(e *element) (name string, calls bool) {
	name, _ = typeOf(e)
	if e.tag == "SubTree" || e.tag == "SubTreePlus" || e.tag == "Subtree" && e.value("ID") != "" {
		return e.value("ID"), true
	}
	if _, builtin := builtins[name]; builtin || len(e.children) > 0 {
		return "", false
	}
	// Format 3 lets an action name a tree, but never the one that holds it.
	t := p.trees[name]
	return name, t != nil && t.doc.version == 3 && (p.models[name] == nil || p.models[name].category == "SubTree")
}

// calleesFirst returns roots and every tree that they reach, each after those it calls.
func (p *project) calleesFirst(roots []*tree) []*tree {
	var ordered []*tree
	var chain []string
	done := map[*tree]bool{}
	var visit func(*tree)
	var search func(*element)
	visit = func(t *tree) {
		if !done[t] {
			chain = append(chain, t.name)
			for _, root := range t.element.children {
				search(root)
			}
			chain, done[t], ordered = chain[:len(chain)-1], true, append(ordered, t)
		}
	}
	failed := false
	search = func(e *element) {
		if name, calls := p.callee(e); calls && p.trees[name] != nil && !failed {
			if i := slices.Index(chain, name); i >= 0 {
				p.errorf(e.pos, "subtrees form a cycle: %s -> %s", strings.Join(chain[i:], " -> "), name)
				failed = true
			} else if len(chain) >= blob.MaxDepth {
				p.errorf(e.pos, "subtrees nest beyond the depth limit of %d", blob.MaxDepth)
				failed = true
			} else {
				p.trees[name].called = true
				visit(p.trees[name])
			}
		}
		for _, child := range e.children {
			search(child)
		}
	}
	for _, t := range roots {
		visit(t)
	}
	return ordered
}

func (l *lowering) subtree(e *element, name string, s skip) *bake.Node {
	if name == "" {
		return l.refuse(e.pos, "<%s> needs an ID", e.tag)
	}
	if len(e.children) > 0 {
		return l.refuse(e.pos, "the call of subtree %q cannot have children", name)
	}
	l.checkSharing(e)
	call := &bake.Node{Kind: "subtree", Value: name}
	callee := l.project.trees[name]
	if callee == nil {
		return l.distantSubtree(e, call)
	}
	if l.project.links > maxLinks {
		return authored.Always(failure)
	}
	if l.project.links += l.project.linkCost(callee); l.project.links > maxLinks {
		return l.refuse(callee.element.pos, "the subtree calls pass more than the limit of %d blackboard entries", maxLinks)
	}
	for _, key := range slices.Sorted(maps.Keys(callee.entries)) {
		if value, linked := l.link(e, callee, key); linked {
			call.Args = append(call.Args, bake.Field{Name: key, Value: value})
		}
	}
	return l.relay(e, s, success, 1, func(inner skip) *bake.Node {
		if inner.counter != "" {
			call.With(callee.skipCounter(), bake.Var(inner.counter))
		}
		return call
	})
}

// checkSharing warns of a way to share the blackboard that belongs to another format or element.
func (l *lowering) checkSharing(e *element) {
	valid := "_autoremap"
	if l.format3() && e.tag == "SubTreePlus" {
		valid = "__autoremap"
	} else if l.format3() {
		valid = "__shared_blackboard"
	}
	for _, name := range []string{"_autoremap", "__autoremap", "__shared_blackboard"} {
		if a, _ := e.attr(name); name != valid && l.flag(e, name, false) {
			l.warn(a.pos, "%s shares the blackboard here; on a <%s> of format %d, BehaviorTree.CPP knows only %s", name, e.tag, l.tree.doc.version, valid)
		}
	}
}

// linkCost counts the entries that a call may pass, and long text as several.
func (p *project) linkCost(callee *tree) (cost int) {
	const bytesPerLink = 64
	m := p.models[callee.name]
	cost = len(callee.name) / bytesPerLink
	for key := range callee.entries {
		cost += 1 + len(key)/bytesPerLink
		if m != nil && m.ports[key] != nil {
			cost += len(m.ports[key].value("default")) / bytesPerLink
		}
	}
	return cost
}

// distantSubtree leaves it to the baker to find a tree among the other files of the call.
func (l *lowering) distantSubtree(e *element, call *bake.Node) *bake.Node {
	if l.flag(e, "_autoremap", false) || l.flag(e, "__autoremap", false) || l.flag(e, "__shared_blackboard", false) {
		return l.refuse(e.pos, "subtree %q is not defined here; to share the blackboard with it, <include> its file", call.Value)
	}
	for _, a := range ports(e) {
		value := bake.Text(a.value)
		if key, ok := l.linkedKey(e, a); ok {
			value = bake.Var(l.entry(key).note(bound | written | leafWrites).name)
		}
		if a.value != "" {
			call.Args = append(call.Args, bake.Field{Name: a.name, Value: value, Position: a.pos})
		}
	}
	return call
}

// link returns what a call passes for an entry of its callee.
func (l *lowering) link(e *element, callee *tree, key string) (value any, linked bool) {
	inner := callee.entries[key]
	alias := func(key string) (any, bool) {
		outer := l.lookup(key)
		if inner.generic() {
			outer.add(inner.root().evidence)
		} else {
			outer.join(inner.class)
		}
		return bake.Var(outer.name), !l.project.isEnum(inner)
	}
	if strings.HasPrefix(key, "@") || l.flag(e, "__shared_blackboard", false) {
		return alias(key)
	}
	autoremap := l.flag(e, "_autoremap", false) || l.flag(e, "__autoremap", false)
	a, given := e.attr(key)
	if given = given && isPort(a); !given && autoremap && (l.format3() || !strings.HasPrefix(key, "_")) {
		return alias(key)
	}
	if m := l.project.models[callee.name]; !given && !l.format3() && m != nil && m.ports[key] != nil {
		if a.value = m.ports[key].value("default"); a.value == "" && !inner.has(written) {
			l.warn(e.pos, "subtree %.80q declares the port %.80q, which this call omits; it starts empty", callee.name, key)
		}
	} else if !given {
		return nil, false
	}
	if a.value == "" {
		return nil, false
	}
	l.project.assigned[key] = true
	if outer, ok := l.linkedKey(e, a); ok {
		return alias(l.entry(outer).name)
	}
	// Format 4 stores a number where the text is one.
	number := interpret(a.value)
	stored := !l.format3() && isNumber(number.Type) && strings.Trim(a.value, "+ ") == a.value && !inner.has(queued)
	if stored && number.Type == blob.TypeInt && spell(number) != a.value && (inner.generic() || inner.typ() == blob.TypeSymbol) {
		l.warn(a.pos, "%s=%q keeps its spelling here; on a subtree, BehaviorTree.CPP 4.10 turns it into %s", a.name, a.value, spell(number))
	}
	if inner.generic() {
		return bake.Text(a.value), true
	}
	inner.note(evidenceOfText(a.value) | written)
	if stored {
		l.observeAssigned(inner.class, &term{value: number})
	} else {
		l.types.hold(inner.class, a.value)
	}
	return l.constant(a, inner.typ()), true
}

// linkedKey is like key, but knows that a plain SubTree of format 3 takes bare names.
func (l *lowering) linkedKey(e *element, a attribute) (string, bool) {
	key, ok := l.key(a)
	if ok && a.value == "=" {
		l.warn(a.pos, `%s="=" is read as the entry %q; on a subtree, BehaviorTree.CPP would take it literally`, a.name, key)
	}
	if !l.format3() || e.tag == "SubTreePlus" || a.value == "" {
		return key, ok
	}
	if !ok {
		return a.value, true
	}
	if a.value != "=" {
		l.warn(a.pos, "%s=%q is read as the entry %q; format 3 would keep the braces in its name", a.name, a.value, key)
	}
	return key, true
}
