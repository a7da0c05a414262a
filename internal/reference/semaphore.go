package reference

import (
	"math"

	"github.com/thicket/thicket/blob"
)

// semaphore is the bound form of a semaphore node. The node's two cells say
// whether it holds a permit, and for which value of per.
type semaphore struct {
	per     setting
	permits *permits
	// peers are the nodes that draw on the same permits of the agent's own.
	peers []*node
}

func (p *Program) bindSemaphore(n *node) (err error) {
	n.semaphore.per, err = p.setting(n.data.Per, blob.TypeAuto)
	if !n.data.AgentScope {
		n.semaphore.permits = p.system.semaphore(n.data.Name)
		return err
	}
	for i := range p.nodes {
		if peer := &p.nodes[i]; peer.kind == blob.KindSemaphore && peer.data.AgentScope && peer.data.Name == n.data.Name {
			n.semaphore.peers = append(n.semaphore.peers, peer)
		}
	}
	return err
}

func (a *Agent) withPermit(n *node) Status {
	if !a.running(n) {
		per, ok := n.semaphore.per.read(a)
		if !ok {
			return Failure
		}
		subject := per.Int
		if n.semaphore.per.typ == blob.TypeFloat {
			// Adding zero makes -0 and 0 one value.
			subject = int64(math.Float64bits(per.X + 0))
		}
		if most, ok := n.value.integer(a); !ok || a.holders(&n.semaphore, subject) >= most {
			return Failure
		}
		a.cells[n.cell], a.cells[n.cell+1] = 1, subject
		n.semaphore.count(subject, 1)
	}
	status := a.tick(n.children[0])
	if status != Running {
		a.returnPermit(n)
	}
	return status
}

func (a *Agent) returnPermit(n *node) {
	a.cells[n.cell] = 0
	n.semaphore.count(a.cells[n.cell+1], -1)
}

func (a *Agent) holders(s *semaphore, subject int64) (holders int64) {
	switch {
	case s.permits == nil:
		for _, peer := range s.peers {
			if a.cells[peer.cell+1] == subject {
				holders += a.cells[peer.cell]
			}
		}
		return holders
	case subject == 0:
		return s.permits.held
	}
	return s.permits.per[subject]
}

func (s *semaphore) count(subject, change int64) {
	switch {
	case s.permits == nil:
	case subject == 0:
		s.permits.held += change
	case s.permits.per[subject]+change == 0:
		delete(s.permits.per, subject)
	default:
		s.permits.per[subject] += change
	}
}
