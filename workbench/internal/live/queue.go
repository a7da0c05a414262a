package live

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/thicket/thicket/workbench/internal/server"
)

const (
	// queueSize also bounds the work that one frame does for all browsers.
	queueSize = 8
	// patience is how long a request waits for the game's next Update.
	patience = 5 * time.Second
)

// ErrAway says that the game took no request for a long time.
var ErrAway = server.Errorf(http.StatusServiceUnavailable, "the game is not calling Update or Poll")

// queue carries work from HTTP handlers to the game's goroutine. Only the
// handlers ever wait.
type queue chan *job

type job struct {
	work func() error
	// taken is set by the game to run the job, or by its handler to withdraw it.
	taken atomic.Bool
	done  chan error
}

// do runs work between two frames. After a timeout it has not run, and never will.
func (q queue) do(ctx context.Context, work func() error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	j := &job{work: work, done: make(chan error, 1)}
	select {
	case q <- j:
	case <-ctx.Done():
	}
	select {
	case err := <-j.done:
		return err
	case <-ctx.Done():
	}
	if j.taken.CompareAndSwap(false, true) {
		return ErrAway
	}
	return <-j.done
}

// drain runs the jobs that are waiting, and reports whether there were any.
// Only the game's goroutine receives, so it cannot block.
func (q queue) drain() bool {
	waiting := len(q)
	for range waiting {
		if j := <-q; j.taken.CompareAndSwap(false, true) {
			j.done <- j.work()
		}
	}
	return waiting > 0
}
