package reference

import "github.com/thicket/thicket/blob"

// key names something of an agent that several nodes share, also across run nodes.
type key struct {
	kind blob.Kind
	name string
	// draw says that it is the last draw of a cooldown, and not its time.
	draw bool
}

// shared is a keyed cooldown or limit, or a signal.
type shared struct {
	// number is a cooldown's or a signal's time, or a limit's count.
	number int64
	raised bool
	// typ is auto for a signal without a value.
	typ   blob.Type
	value Value
}

func fresh(k blob.Kind) shared {
	if k == blob.KindCooldown {
		return shared{number: never}
	}
	return shared{}
}

func (a *Agent) sharedAs(k key) *shared {
	if a.shared == nil {
		a.shared = map[key]*shared{}
	}
	if a.shared[k] == nil {
		a.shared[k] = new(fresh(k.kind))
	}
	return a.shared[k]
}

// keeps says whether an agent of the tree has a use for something shared.
func (p *Program) keeps(k key) bool { return p.keys[k] || p.calls }

func (p *Program) bindSignal(n *node) error {
	n.key = key{kind: blob.KindSignal, name: n.data.Name}
	p.keys[n.key] = true
	return nil
}

// Raise gives the agent a signal without a value.
func (a *Agent) Raise(signal string) { a.Send(signal, blob.TypeAuto, Value{}) }

// Send gives the agent a signal, in place of any of that name.
func (a *Agent) Send(signal string, t blob.Type, value Value) {
	if k := (key{kind: blob.KindSignal, name: signal}); a.root.keeps(k) {
		*a.sharedAs(k) = shared{number: a.now, raised: true, typ: t, value: value}
	}
}

// consume takes n's signal. It gives Running if there is none or it was too
// old, and Failure, with the signal left in place, if within has no value.
func (a *Agent) consume(n *node) Status {
	signal := a.sharedAs(n.key)
	if !signal.raised {
		return Running
	}
	within, ok := n.value.integer(a)
	if !ok {
		return Failure
	}
	signal.raised = false
	// A rate must not age a signal, so it is judged as of the first frame that the agent skipped.
	if n.value.given && min(a.now, after(a.lastTick, a.step())) > after(signal.number, within) {
		return Running
	}
	return Success
}

// receive puts the value of the signal that n has consumed in its variable.
func (a *Agent) receive(n *node) {
	if signal := a.sharedAs(n.key); n.as != nil && signal.typ != blob.TypeAuto {
		n.as.Set(a, widen(signal.value, signal.typ, n.as.Type))
	}
}

func (a *Agent) waitFor(n *node) Status {
	status := a.consume(n)
	if status == Success {
		a.receive(n)
	}
	return status
}

func (a *Agent) signal(n *node) Status { return statusOf(a.waitFor(n) == Success) }

func (a *Agent) onSignal(n *node) Status {
	child := n.children[0]
	if !a.running(n) {
		if a.signal(n) == Failure {
			return Failure
		}
	} else if n.data.Restart && !a.shielded(n) {
		switch a.consume(n) {
		case Success:
			a.halt(child)
			a.receive(n)
		case Failure:
			return a.fail(n)
		}
	}
	return a.tick(child)
}

func (p *Program) bindKey(n *node) error {
	if n.data.Name == "" {
		n.cell = p.reserve(1, fresh(n.kind).number)
		return nil
	}
	n.key = key{kind: n.kind, name: n.data.Name}
	p.keys[n.key] = true
	return nil
}

// counter returns the time of a cooldown or the count of a limit.
func (a *Agent) counter(n *node) *int64 {
	if n.data.Name == "" {
		return &a.cells[n.cell]
	}
	return &a.sharedAs(n.key).number
}

func (p *Program) bindReset(n *node) error {
	for i := range p.nodes {
		if other := &p.nodes[i]; other.kind == blob.KindResumable && other.data.Name == n.data.Name {
			n.resets = append(n.resets, other)
		}
	}
	return nil
}

func (a *Agent) reset(n *node) Status {
	for _, k := range [...]blob.Kind{blob.KindCooldown, blob.KindLimit} {
		*a.sharedAs(key{kind: k, name: n.data.Name}) = fresh(k)
	}
	for _, resumable := range n.resets {
		a.forget(resumable.children[0])
		*a.wasReset(resumable) = 1
	}
	return Success
}
