package patch

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/internal/runtime/program"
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
type leg struct{ from, to *program.Node }

// routeFrom returns the route of a cursor, whose opener must have a partner.
func (p *Plan) routeFrom(cursor uint16) *route {
	if p.routes[cursor] == nil {
		legs, obstacle := p.findRoute(&p.From.Nodes[cursor])
		p.routes[cursor] = &route{legs: legs, obstacle: obstacle}
	}
	return p.routes[cursor]
}

func (p *Plan) blame(n *program.Node, why string) string {
	return fmt.Sprintf("tree %q: %s %s", p.From.Tree.Name(), p.From.Title(n), why)
}

func (p *Plan) findRoute(cursor *program.Node) (legs []leg, obstacle string) {
	partner, opener := p.partners[cursor.Index], cursor.Opener()
	switch {
	case partner == nil:
		return nil, p.blame(cursor, "is gone")
	case !partner.Stays:
		return nil, p.blame(cursor, "can no longer be running")
	}
	var top *program.Node
	if opener != nil {
		top = p.partners[opener.Index]
		if partner == top || !top.Contains(partner.Index) {
			return nil, p.blame(cursor, "has left "+p.From.Title(opener))
		}
	}
	wrapped := false
	for n := partner; n != top; n = n.Parent {
		origin := p.origins[n.Index]
		switch {
		case n.Parent != nil && n.Parent.Aside == n:
			return nil, p.blame(cursor, "now stands where nothing stays running")
		case origin != nil && origin.Contains(cursor.Index) && (opener == nil || origin.Index > opener.Index):
			if why := p.changeObstacle(origin, n); why != "" {
				return nil, p.blame(origin, why)
			}
			legs = append(legs, leg{from: origin, to: n})
		case n.Join == program.JoinNever:
			return nil, p.blame(cursor, fmt.Sprintf("now stands under a %s, which has to start first", n.Kind))
		default:
			legs, wrapped = append(legs, leg{to: n}), wrapped || origin == nil
		}
	}
	for n := cursor; n != opener; n = n.Parent {
		switch {
		case slices.ContainsFunc(legs, func(l leg) bool { return l.from == n }):
		// A decorator that is gone has unwrapped its child, unless another has taken its place.
		case p.partners[n.Index] == nil && (!n.Decorates || wrapped || n.Duty != program.NoDuty):
			return nil, p.blame(n, "is gone")
		case n.Duty != program.NoDuty:
			return nil, p.blame(cursor, "has left "+p.From.Title(n))
		}
	}
	slices.Reverse(legs)
	return legs, ""
}

// changeObstacle says why a running node's partner cannot take over from it, or "".
func (p *Plan) changeObstacle(n, partner *program.Node) string {
	sameNoted := (n.Noted == nil) == (partner.Noted == nil) && (n.Noted == nil || n.Noted.Type == partner.Noted.Type)
	switch {
	case n.Leaf != nil:
		return p.memoryObstacle(n, partner)
	case n.Held != 0 && (!sameNoted || (n.Semaphore == nil) != (partner.Semaphore == nil)):
		return "counts its permits differently now"
	case !sameNoted:
		return "watches a value of another type now"
	}
	return ""
}
