package live

import (
	"sync"
	"sync/atomic"
	"time"
)

// leaseSeconds is how long a pause, a watch and breakpoints outlive the last request.
const leaseSeconds = 5

// presence notices when the last page has gone. It counts seconds one by one
// and reads no clock, so any time for which a Go debugger stops the process
// counts as one.
type presence struct {
	// lapsed is set when the lease ends, for the game to clear.
	lapsed atomic.Bool

	mutex    sync.Mutex
	requests int
	// turn tells the latest countdown from those that a request has cut short.
	turn int
}

func (p *presence) arrive() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.requests++
	p.turn++
}

func (p *presence) leave() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.requests--
	if p.requests == 0 {
		p.countDown(p.turn, leaseSeconds)
	}
}

func (p *presence) countDown(turn, seconds int) {
	if seconds == 0 {
		p.lapsed.Store(true)
		return
	}
	time.AfterFunc(time.Second, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.turn == turn {
			p.countDown(turn, seconds-1)
		}
	})
}
