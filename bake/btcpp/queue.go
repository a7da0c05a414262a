package btcpp

import (
	"fmt"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

// loopOver translates LoopInt and its like, which run their child for each item of a list.
func loopOver(typ string) translation {
	return func(l *lowering, e *element, s skip) *bake.Node {
		a, given := e.attr("queue")
		if !given {
			return l.refuse(e.pos, "Loop%s needs a queue", typ)
		}
		key, shared := l.key(a)
		if !shared {
			return l.loop(e, s, typ, nil, []string{a.value})
		}
		queue := l.record(peeks, a, l.entry(key).note(queued))
		if !l.settled {
			l.observeQueue(e, typ, queue)
			return l.child(e, skip{result: success})
		}
		if !queue.closed() {
			l.warn(a.pos, "a variable cannot hold a queue that the game fills, so Loop%s is left for the game to bind as a custom parent", typ)
			return l.gameNode(e)
		}
		return l.loop(e, s, typ, queue, queue.held())
	}
}

// observeQueue settles later whether the tree gives a queue all its lists, as text.
func (l *lowering) observeQueue(e *element, typ string, queue *entry) {
	value := &entry{class: &class{}}
	a, _ := e.attr("value")
	if key, ok := l.key(a); ok {
		value = l.record(writes, a, l.entry(key).note(used))
	}
	l.types.later(func() {
		if !queue.closed() {
			queue.add(bound | leafWrites)
			value.add(bound | leafWrites)
			return
		}
		queue.add(keptText)
		if !l.spend(a.pos, len(queue.root().texts)) {
			return
		}
		for _, list := range queue.held() {
			if l.spend(a.pos, len(list)) {
				l.observeItems(value, typ, splitList(list))
			}
		}
	})
}

func (l *lowering) observeItems(value *entry, typ string, items []string) {
	value.add(typeEvidence[typ] | written)
	if typ != "String" {
		value.add(holdsNumber | mayBeZero)
		return
	}
	for _, item := range items {
		l.types.hold(value.class, item)
	}
}

func splitList(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, ";"), ";")
}

// loop goes through the one of lists that queue holds at the start, or without a queue, the only one.
func (l *lowering) loop(e *element, s skip, typ string, queue *entry, lists []string) *bake.Node {
	a, _ := e.attr("queue")
	var items []string
	ends := make([]int, len(lists))
	for i, list := range lists {
		if !l.spend(a.pos, len(list)+len(a.value)*min(i, 1)) {
			return authored.Always(failure)
		}
		items = append(items, splitList(list)...)
		ends[i] = len(items)
	}
	key := "_" // an entry that nothing reads
	if _, given := port(e, "value"); given {
		key = l.targetKey(e, "value")
	}
	index, value := l.helper("index", blob.TypeInt), l.entry(key)
	l.record(writes, a, value)
	l.observeItems(value, typ, items)
	for i, item := range items {
		items[i] = l.expression(a, &term{value: textValue(item)}, value.typ())
	}
	if len(items) == 0 {
		items = []string{bake.Var(value.name)}
	}

	// The items of all lists are numbered through, so a list is a range of them.
	// The last round only finds the list empty.
	start, end, rounds := set(index, "0"), fmt.Sprint(ends[0]), any(ends[0]+1)
	if queue != nil {
		var first, last, length strings.Builder
		for i, from := 0, 0; i < len(lists); from, i = ends[i], i+1 {
			test := bake.Var(queue.name) + " == " + spell(textValue(lists[i]))
			fmt.Fprintf(&first, "%s ? %d : ", test, from)
			fmt.Fprintf(&last, "%s ? %d : ", test, ends[i])
			fmt.Fprintf(&length, "%s ? %d : ", test, ends[i]-from+1)
		}
		stop, count := l.helper("end", blob.TypeInt), l.helper("rounds", blob.TypeInt)
		start = set(index, first.String()+"0").With(stop, last.String()+"0").With(count, length.String()+"1")
		end, rounds = bake.Var(stop), bake.Var(count)
	}
	pop := set(value.name, pick(bake.Var(index), items, 0)).With(index, bake.Var(index)+" + 1")
	round := parent("selector", holds("%s >= %s", index, end), all(pop, l.child(e, skip{result: success})))
	return all(start, authored.Node("repeat", rounds, round), s.give(l.status(e, "if_empty", success)))
}

// pick returns an expression for the item at an index, where items starts at first.
func pick(index string, items []string, first int) string {
	half := len(items) / 2
	if half == 0 {
		return items[0]
	}
	return fmt.Sprintf("(%s < %d ? %s : %s)", index, first+half, pick(index, items[:half], first), pick(index, items[half:], first+half))
}
