package btcpp

import (
	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

func fixed(result string) translation {
	return func(*lowering, *element, skip) *bake.Node { return authored.Always(result) }
}

func script(l *lowering, e *element, _ skip) *bake.Node {
	code, _ := e.attr("code")
	return all(l.effects(code)...)
}

func scriptCondition(l *lowering, e *element, _ skip) *bake.Node {
	code, _ := e.attr("code")
	return l.test(code, true)
}

func sleep(l *lowering, e *element, _ skip) *bake.Node {
	return l.timed(l.required(e, "msec"), inMilliseconds, func(d any) *bake.Node {
		return &bake.Node{Kind: "wait", Value: d}
	})
}

func setBlackboard(l *lowering, e *element, _ skip) *bake.Node {
	value, given := e.attr("value")
	if !given {
		return l.refuse(e.pos, "SetBlackboard needs a value")
	}
	target, _ := e.attr("output_key")
	if key, braced := l.key(target); braced {
		l.warn(target.pos, "output_key=%q writes the entry %q, not one whose name is stored there", target.value, key)
	}
	source := &term{value: textValue(value.value), port: true}
	if value.value != "=" { // which only this node takes for text
		source = l.operand(value)
	}
	return l.assign(value, l.targetKey(e, "output_key"), source)
}

func unsetBlackboard(l *lowering, e *element, _ skip) *bake.Node {
	entry := l.record(peeks, attribute{pos: e.pos}, l.entry(l.targetKey(e, "key")))
	zero := blob.Value{Type: entry.typ()}
	if zero.Type == blob.TypeAuto {
		l.warn(e.pos, "UnsetBlackboard leaves %q as it is: a variable always has a value, and only the game knows this one's type", entry.name)
		return authored.Always(success)
	}
	l.warn(e.pos, "UnsetBlackboard sets %q to %s, since a variable always has a value", entry.name, spell(zero))
	return set(entry.name, spell(zero))
}

// wasEntryUpdated compares the entry with a copy, since variables do not count their writes.
func wasEntryUpdated(l *lowering, e *element, _ skip) *bake.Node {
	entry := l.record(peeks, attribute{pos: e.pos}, l.entry(l.targetKey(e, "entry")))
	name, _ := typeOf(e)
	l.warn(e.pos, "%s notices a change of %q, but not a write of the value that it already had", name, entry.name)
	typ := entry.typ()
	if entry.open() {
		typ = blob.TypeAuto
	}
	seen := l.helper("seen", typ)
	return all(holds("%s != %s", seen, bake.Var(entry.name)), set(seen, bake.Var(entry.name)))
}
