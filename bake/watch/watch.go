// Package watch bakes tree files anew whenever they are saved, for hot reload.
//
//   - Start watching: [New]. Stop: [Watcher.Close].
//   - Between frames: [Watcher.Poll], whose trees go to the system's Reload.
package watch

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

// One save is often several events, so a bake waits until they have settled,
// but not for ever.
const (
	settle   = 50 * time.Millisecond
	patience = time.Second
)

// maxAttempts ends a bake whose folders keep changing under it.
const maxAttempts = 8

// Watcher bakes in the background. Any goroutine may call its methods.
type Watcher struct {
	notifier *fsnotify.Watcher
	news     atomic.Pointer[load.Result]
	done     chan struct{}

	// The rest belongs to the goroutine that bakes.
	loader load.Loader
	paths  []string
	scope  scope
	// last is the outcome that was offered last, in a form that can be compared.
	last []byte
}

// New bakes files and folders as loader.Load does, and again whenever one of
// them or a file that they include changes. The loader must have no FS, and is
// used on another goroutine. Problems in the files, a missing file among them,
// are no error here: [Watcher.Poll] reports them.
func New(loader load.Loader, paths ...string) (*Watcher, error) {
	switch {
	case loader.FS != nil:
		return nil, errors.New("watch: only the operating system's files can be watched, not a loader's FS")
	case len(paths) == 0:
		return nil, errors.New("watch: there is no path to watch")
	}
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch: %w", err)
	}
	w := &Watcher{notifier: notifier, done: make(chan struct{}), loader: loader, paths: slices.Clone(paths)}
	result, err := w.bake()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("watch: %w", err), notifier.Close())
	}
	w.offer(result)
	go w.run()
	return w, nil
}

// Poll returns the newest bake, or nil if there has been none since the last
// call. It neither blocks nor allocates. The first call gives the files as New
// found them, and a save that changes nothing gives no result.
//
// After an error in any file, the result has no Store, and its Problems say why.
func (w *Watcher) Poll() *load.Result { return w.news.Swap(nil) }

// Close stops watching, and waits for a bake in progress.
func (w *Watcher) Close() error {
	err := w.notifier.Close()
	<-w.done
	return err
}

func (w *Watcher) run() {
	defer close(w.done)
	var settled, overdue <-chan time.Time
	for {
		due := false
		select {
		case event, open := <-w.notifier.Events:
			if !open {
				return
			} else if !w.scope.affectedBy(event) {
				continue
			}
		case _, open := <-w.notifier.Errors:
			// Events may have been lost, so this counts as a change.
			if !open {
				return
			}
		case <-settled:
			due = true
		case <-overdue:
			due = true
		}
		if due {
			settled, overdue = nil, nil
			w.rebake()
		} else if settled = time.After(settle); overdue == nil {
			overdue = time.After(patience)
		}
	}
}

func (w *Watcher) rebake() {
	result, err := w.bake()
	if errors.Is(err, fsnotify.ErrClosed) {
		return
	} else if err != nil {
		result.Problems.Addf(bake.Warning, blob.Position{}, "later changes may be missed: %v", err)
	}
	w.offer(result)
}

// bake loads the files and watches the folders that they lie in. A file may
// have changed before its folder was watched, so a new folder means a new bake.
func (w *Watcher) bake() (*load.Result, error) {
	for attempt := 1; ; attempt++ {
		// Progress also names the files that are skipped for not being trees yet.
		var seen []string
		loader := w.loader
		loader.Progress = func(name string, done, total int) {
			if seen = append(seen, name); w.loader.Progress != nil {
				w.loader.Progress(name, done, total)
			}
		}
		result := loader.Load(w.paths...)
		w.scope = newScope(w.paths, append(seen, result.Read...))
		if grown, err := w.scope.subscribe(w.notifier); !grown || err != nil || attempt == maxAttempts {
			return result, err
		}
	}
}

func (w *Watcher) offer(result *load.Result) {
	outcome := []byte(result.Problems.Error())
	if result.Store != nil {
		outcome = append(outcome, result.Store.Encode()...)
	}
	if !bytes.Equal(outcome, w.last) {
		w.last = outcome
		w.news.Store(result)
	}
}
