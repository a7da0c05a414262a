package live

import (
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/workbench/internal/picture"
)

type watched struct {
	*debug.Watch
	entity value.Entity
	// session tells this recording from earlier ones.
	session int

	chronicle *picture.Chronicle
	// changes are by the serial of their frame. The chronicle has had the frames up to chronicled.
	changes    map[uint64][]picture.Change
	chronicled uint64
}

// catchUp must come between any two frames, and after each reload. Nobody may be watched.
func (w *watched) catchUp() {
	if w == nil {
		return
	}
	for _, f := range w.Since(w.chronicled) {
		w.chronicled++
		delete(w.changes, w.chronicled-keptFrames)
		if changes := w.chronicle.Take(f); changes != nil {
			w.changes[w.chronicled] = changes
		}
	}
	w.chronicle.Look(w.Present)
}
