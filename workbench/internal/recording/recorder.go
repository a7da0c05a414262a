package recording

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/workbench/internal/picture"
)

const (
	writePeriod = time.Second
	// hurry is the number of waiting frames that starts a write ahead of time.
	hurry = 2048
	// smallestFrame is less than any frame takes in a file.
	smallestFrame = 100
)

// Recorder copies frames on the game's goroutine, and writes them on its own.
type Recorder struct {
	system *sim.System
	// probes is nil once the recorder is closed.
	probes map[value.Entity]*sim.Probe

	mutex   sync.Mutex
	waiting []entry
	// wake asks for a write, and is closed for the last one.
	wake chan struct{}
	done chan error

	// file belongs to the writing goroutine, but its limit never changes.
	file *file
}

type entry struct {
	agent   value.Entity
	frame   debug.Frame
	changes []picture.Change
}

// Start begins a file that keeps the latest frames that fit the limit.
func Start(system *sim.System, to Target, limit int) (*Recorder, error) {
	f, err := create(to, limit)
	if err != nil {
		return nil, err
	}
	r := &Recorder{
		system: system, probes: map[value.Entity]*sim.Probe{}, file: f,
		wake: make(chan struct{}, 1), done: make(chan error, 1),
	}
	go r.keepWriting()
	return r, nil
}

// Add records an agent until it is gone or removed.
func (r *Recorder) Add(agent value.Entity) error {
	if r.probes == nil {
		return errors.New("the recorder is closed")
	}
	if r.probes[agent] != nil {
		return nil
	}
	glance, err := debug.NewWatch(r.system, agent, 1)
	if err != nil {
		return err
	}
	chronicle := picture.NewChronicle(r.system, agent, glance.Present())
	glance.Stop()
	probe, err := debug.Follow(r.system, agent, func(frame debug.Frame) {
		r.hold(entry{agent: agent, frame: frame, changes: chronicle.TakeAtEnd(frame)})
		if frame.Gone {
			r.Remove(agent)
		}
	})
	if err == nil {
		r.probes[agent] = probe
	}
	return err
}

// Remove stops recording an agent.
func (r *Recorder) Remove(agent value.Entity) {
	if probe := r.probes[agent]; probe != nil {
		probe.Stop()
		delete(r.probes, agent)
	}
}

// Close waits for the last write.
func (r *Recorder) Close() error {
	if r.probes == nil {
		return nil
	}
	for agent := range r.probes {
		r.Remove(agent)
	}
	r.probes = nil
	close(r.wake)
	return errors.Join(<-r.done, r.file.finish())
}

// hold never waits for the disk. If that lags, it drops frames that would not fit the file anyway.
func (r *Recorder) hold(e entry) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.waiting = append(r.waiting, e)
	if len(r.waiting) > r.file.limit/smallestFrame {
		r.waiting = r.waiting[1:]
	}
	if len(r.waiting) >= hurry {
		select {
		case r.wake <- struct{}{}:
		default:
		}
	}
}

func (r *Recorder) keepWriting() {
	ticker := time.NewTicker(writePeriod)
	defer ticker.Stop()
	var err error
	for open := true; open; {
		select {
		case _, open = <-r.wake:
		case <-ticker.C:
		}
		r.mutex.Lock()
		entries := r.waiting
		r.waiting = nil
		r.mutex.Unlock()
		if len(entries) > 0 {
			err = r.write(entries)
		}
	}
	r.done <- err
}

// write cuts frames into chunks that are small beside the limit, since the file drops whole chunks.
func (r *Recorder) write(entries []entry) (err error) {
	f := r.file
	maps.DeleteFunc(f.pictures, func(version string, _ chunk) bool {
		return !slices.ContainsFunc(f.chunks, func(c chunk) bool { return c.needs[version] })
	})
	album := picture.NewAlbum(slices.Collect(maps.Keys(f.pictures))...)
	var text bytes.Buffer
	needs := map[string]bool{}
	for i, e := range entries {
		if e.frame.Tree != nil {
			frame := album.Frame(e.frame, e.changes...)
			encode(&text, line{Agent: nameOf(e.agent), Frame: &frame})
			for _, version := range frame.Versions() {
				needs[version] = true
			}
		}
		if e.frame.Gone {
			encode(&text, line{Agent: nameOf(e.agent), Gone: true})
		}
		if text.Len() < f.limit/16 && i < len(entries)-1 {
			continue
		}
		r.movePictures(album)
		c := f.pack(text.Bytes())
		c.needs, needs = needs, map[string]bool{}
		text.Reset()
		err = f.add(c)
	}
	return err
}

func (r *Recorder) movePictures(album *picture.Album) {
	for _, tree := range album.Trees {
		r.file.addPicture(tree.Version, line{Tree: &tree})
	}
	for _, machine := range album.Machines {
		r.file.addPicture(machine.Version, line{Machine: &machine})
	}
	album.Trees, album.Machines = nil, nil
}

func nameOf(agent value.Entity) string {
	if agent.Generation == 0 {
		return fmt.Sprintf("#%d", agent.ID)
	}
	return fmt.Sprintf("#%d (generation %d)", agent.ID, agent.Generation)
}
