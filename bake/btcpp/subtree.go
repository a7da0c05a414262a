package btcpp

import (
	"iter"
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

// callee returns the name of the tree that an element of t calls, if it calls one.
func (t *tree) callee(e *element) (name string, calls bool) {
	name, _ = typeOf(e)
	if isSubtree(e) {
		return e.value("ID"), true
	}
	if _, builtin := builtins[name]; builtin || len(e.children) > 0 {
		return "", false
	}
	// Format 3 lets an action name a tree.
	named, m := t.project.find(name), t.project.model(name)
	return name, named != nil && named.doc.version == 3 && (named.project == t.project || t.doc.version == 3) &&
		(m == nil || m.category == "SubTree")
}

func isSubtree(e *element) bool {
	return e.tag == "SubTree" || e.tag == "SubTreePlus" || e.tag == "Subtree" && e.value("ID") != ""
}

// calls yields the elements of t that call an XML tree, each with that tree.
func (t *tree) calls() iter.Seq2[*element, *tree] {
	return func(yield func(*element, *tree) bool) {
		var search func(parent *element) bool
		search = func(parent *element) bool {
			for _, e := range parent.children {
				name, calls := t.callee(e)
				if callee := t.project.find(name); calls && callee != nil && !yield(e, callee) || !search(e) {
					return false
				}
			}
			return true
		}
		search(t.element)
	}
}

// calleesFirst returns roots and every tree that they reach, each after those it calls.
func calleesFirst(roots []*tree) (ordered []*tree, ok bool) {
	var chain []*tree
	done := map[*tree]bool{}
	var visit func(*tree) bool
	visit = func(t *tree) bool {
		if done[t] {
			return true
		}
		chain = append(chain, t)
		for e, callee := range t.calls() {
			if i := slices.Index(chain, callee); i >= 0 {
				var cycle []string
				for _, caller := range chain[i:] {
					cycle = append(cycle, caller.name)
				}
				t.project.errorf(e.pos, "subtrees form a cycle: %s -> %s", strings.Join(cycle, " -> "), callee.name)
				return false
			} else if len(chain) >= blob.MaxDepth {
				t.project.errorf(e.pos, "subtrees nest beyond the depth limit of %d", blob.MaxDepth)
				return false
			}
			callee.calledAtHome = callee.calledAtHome || callee.doc == t.doc
			if callee.called, t.callees = true, append(t.callees, callee); !visit(callee) {
				return false
			}
		}
		chain, done[t], ordered = chain[:len(chain)-1], true, append(ordered, t)
		return true
	}
	for _, t := range roots {
		if !visit(t) {
			return nil, false
		}
	}
	return ordered, true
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
	callee := l.project.find(name)
	if callee == nil {
		return l.distantSubtree(e, name, call)
	}
	if callee.project != l.project && !isSubtree(e) {
		l.problems.Addf(bake.Note, e.pos, "%.80q is taken for a call of the tree at %s; if it is a leaf, list it in the palette", name, callee.element.pos)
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
		} else if l.tree.startsUnset[slot{e, key}] {
			call.Args = append(call.Args, bake.Field{Name: key, Value: noNumber})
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
	cost = len(callee.name) / bytesPerLink
	for key := range callee.entries {
		cost += 1 + len(key)/bytesPerLink
		if port := p.subtreePort(callee, key); port != nil {
			cost += len(port.value("default")) / bytesPerLink
		}
	}
	return cost
}

// distantSubtree leaves it to the baker to find a tree among the files of other formats.
func (l *lowering) distantSubtree(e *element, name string, call *bake.Node) *bake.Node {
	if others := l.project.workspace.trees[name]; len(others) > 1 {
		return l.refuse(e.pos, "subtree %q is defined both at %s and at %s; <include> the file that is meant", name, others[0].element.pos, others[1].element.pos)
	}
	if l.flag(e, "_autoremap", false) || l.flag(e, "__autoremap", false) || l.flag(e, "__shared_blackboard", false) {
		return l.refuse(e.pos, "no XML file of this bake defines subtree %q; to share the blackboard with it, bake or <include> its file", name)
	}
	for _, a := range ports(e) {
		value := bake.Text(a.value)
		if key, ok := l.linkedKey(e, a); ok {
			value = bake.Var(l.record(binds, a, l.entry(key).note(bound|written|leafWrites)).name)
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
	passes := func(outer *entry) {
		if !l.settled {
			l.tree.passed[slot{e, key}] = outer
		}
	}
	alias := func(key string) (any, bool) {
		outer := l.lookup(key)
		passes(outer)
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
	if port := l.project.subtreePort(callee, key); !given && !l.format3() && port != nil {
		if a.value = port.value("default"); a.value == "" && !inner.has(written) {
			l.warn(e.pos, "subtree %.80q declares the port %.80q, which this call omits; it starts empty", callee.name, key)
			passes(nil) // so that there is no second warning
		}
	} else if !given {
		return nil, false
	}
	if a.value == "" {
		if given && (inner.generic() || inner.typ() == blob.TypeSymbol) {
			passes(nil)
		}
		return nil, false
	}
	passes(nil)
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
	if stored && number.Type == blob.TypeFloat && inner.generic() && inner.has(exact) {
		l.warn(a.pos, "%s=%q keeps its spelling here; on a subtree, BehaviorTree.CPP 4.10 turns it into %s", a.name, a.value, joined(&term{value: number}))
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
