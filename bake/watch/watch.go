// Package watch bakes tree files anew whenever they are saved, for hot reload.
//
//   - Start watching: [New]. Stop: [Watcher.Close].
//   - Between frames: [Watcher.Poll], whose trees go to the system's Reload.
package watch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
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

// The last bake's footprint is checked at least a pause apart, and so seldom that
// checking takes at most one part in idleShare of a core.
const (
	pause     = 250 * time.Millisecond
	idleShare = 20
)

// maxAttempts ends a bake whose folders keep changing under it.
const maxAttempts = 8

// Watcher bakes in the background. Any goroutine may call its methods.
type Watcher struct {
	notifier *fsnotify.Watcher
	news     atomic.Pointer[load.Result]
	done     chan struct{}

	// The rest belongs to the goroutine that bakes.
	loader    load.Loader
	paths     []string
	mappings  []mappingFile
	scope     scope
	footprint *footprint
	// watched says which folder each of the notifier's paths led to when it was added.
	watched map[string]fs.FileInfo
	// last is the outcome that was offered last, in a form that can be compared.
	last []byte
}

// New bakes files and folders as loader.Load does, and again whenever one of
// them changes, or anything else that went into the bake: an included file, a
// link on the way, Unity's .meta files, or the file of an xNode mapping.
//
// The loader must have no FS, and is used on another goroutine. Problems in the
// files, a missing file among them, are no error here: [Watcher.Poll] reports them.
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
	w := &Watcher{
		notifier: notifier, done: make(chan struct{}),
		loader: loader, paths: slices.Clone(paths), mappings: mappingFiles(loader.Formats), watched: map[string]fs.FileInfo{},
	}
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
	check := time.NewTimer(pause)
	defer check.Stop()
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
		case <-check.C:
			start := time.Now()
			outdated := settled == nil && w.footprint.outdated()
			check.Reset(max(pause, idleShare*time.Since(start)))
			if !outdated {
				continue
			}
		case <-settled:
			due = true
		case <-overdue:
			due = true
		}
		if due {
			settled, overdue = nil, nil
			w.rebake()
			continue
		}
		settled = time.After(settle)
		if overdue == nil {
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
		result, seen := w.load()
		w.scope = newScope(w.paths, append(seen, result.Read...))
		grown, err := w.scope.subscribe(w.notifier, w.watched)
		if !grown || err != nil || attempt == maxAttempts {
			return result, err
		}
	}
}

// load bakes once, and takes its footprint. It also names the files that it has
// seen, with those that it skipped for not being trees yet.
func (w *Watcher) load() (result *load.Result, seen []string) {
	w.footprint = &footprint{paths: map[string]*sighting{}}
	loader := w.loader
	loader.Formats = slices.Clone(loader.Formats)
	for _, file := range w.mappings {
		w.footprint.others = append(w.footprint.others, sight(file.stat))
		format, problems := file.read()
		if problems != nil {
			return &load.Result{Problems: problems}, nil
		}
		loader.Formats[file.format] = format
	}
	loader.Progress = func(name string, done, total int) {
		seen = append(seen, name)
		if w.loader.Progress != nil {
			w.loader.Progress(name, done, total)
		}
	}
	loader.Visit = func(path string, listed bool) {
		w.footprint.visit(path, listed)
		if w.loader.Visit != nil {
			w.loader.Visit(path, listed)
		}
	}
	result = loader.Load(w.paths...)
	return result, seen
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
