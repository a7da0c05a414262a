package vm

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
)

// route says what becomes of the nodes that run in one lane, given its cursor.
type route struct {
	// obstacle says why they cannot go on, or is "".
	obstacle string
	// legs lead from the top of the new lane down to the cursor's partner.
	legs []leg
}

// leg is a node that runs in the new tree. from is nil if it did not run in the
// old one: it is a new wrapper, or the cursor's partner has been moved into it.
type leg struct{ from, to *node }

// routeFrom returns the route of a cursor, whose opener must have a partner.
func (p *Plan) routeFrom(cursor uint16) *route {
	if p.routes[cursor] == nil {
		legs, obstacle := p.findRoute(&p.From.nodes[cursor])
		p.routes[cursor] = &route{legs: legs, obstacle: obstacle}
	}
	return p.routes[cursor]
}

func (p *Plan) blame(n *node, why string) string {
	return fmt.Sprintf("tree %q: %s %s", p.From.Tree.Name(), p.From.title(n), why)
}

func (p *Plan) findRoute(cursor *node) (legs []leg, obstacle string) {
	partner, opener := p.partners[cursor.index], cursor.opener()
	switch {
	case partner == nil:
		return nil, p.blame(cursor, "is gone")
	case !partner.canBeCursor():
		return nil, p.blame(cursor, "can no longer be running")
	}
	var top *node
	if opener != nil {
		top = p.partners[opener.index]
		if partner == top || !top.contains(partner.index) {
			return nil, p.blame(cursor, "has left "+p.From.title(opener))
		}
	}
	wrapped := false
	for n := partner; n != top; n = n.parent {
		origin := p.origins[n.index]
		switch {
		case n.parent != nil && n.parent.aside == n:
			return nil, p.blame(cursor, "now stands where nothing stays running")
		case origin != nil && origin.contains(cursor.index) && (opener == nil || origin.index > opener.index):
			if why := p.changeObstacle(origin, n); why != "" {
				return nil, p.blame(origin, why)
			}
			legs = append(legs, leg{from: origin, to: n})
		case !n.canBeJoined():
			return nil, p.blame(cursor, fmt.Sprintf("now stands under a %s, which has to start first", n.kind))
		default:
			legs, wrapped = append(legs, leg{to: n}), wrapped || origin == nil
		}
	}
	for n := cursor; n != opener; n = n.parent {
		decorates := len(n.children) == 1 || n.kind == blob.KindGuard || n.kind == blob.KindService
		switch {
		case slices.ContainsFunc(legs, func(l leg) bool { return l.from == n }):
		// A decorator that is gone has unwrapped its child, unless another has taken its place.
		case p.partners[n.index] == nil && (!decorates || wrapped || n.onHalt != nil):
			return nil, p.blame(n, "is gone")
		case n.onHalt != nil:
			return nil, p.blame(cursor, "has left "+p.From.title(n))
		}
	}
	slices.Reverse(legs)
	return legs, ""
}

// changeObstacle says why a running node's partner cannot take over from it, or "".
func (p *Plan) changeObstacle(n, partner *node) string {
	switch {
	case n.leaf != nil:
		return p.memoryObstacle(n, partner)
	case n.kind == blob.KindRestartOn && n.test.typ != partner.test.typ:
		return "watches a value of another type now"
	case n.kind != blob.KindSemaphore:
	case n.ownScope != partner.ownScope, (n.per == nil) != (partner.per == nil), n.per != nil && n.per.Type != partner.per.Type:
		return "counts its permits differently now"
	}
	return ""
}

// canBeJoined reports whether n can count as started without a tick, which takes
// the game's code and expressions.
func (n *node) canBeJoined() bool {
	switch n.kind {
	case blob.KindCustom, blob.KindForEach, blob.KindRestartOn:
		return false
	case blob.KindTimeout, blob.KindTimer, blob.KindSemaphore:
		return n.hidden == nil
	}
	return true
}
