package workbench

import (
	"errors"
	"io"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench/internal/recording"
)

// Recorder writes the frames of chosen agents to a file, which "thicket serve"
// and [Config.Recording] open. It needs no [Workbench], and opens no port.
// Call its methods from the game's goroutine, between frames.
type Recorder struct{ recorder *recording.Recorder }

// Record starts a recording of no agents yet. An earlier recording at the path is
// moved to path+".old", and any other file there is an error.
//
// The file keeps the latest frames that fit maxBytes before compression, which
// must be from 64 KiB to 128 MiB. It is written in the background once a second,
// and can be opened at any time, also after a crash.
func Record(system *systems.BehaviorTree, path string, maxBytes int) (*Recorder, error) {
	return record(system, recording.ToFile(path), maxBytes)
}

// RecordTo is [Record] for a game that has no files, as in a browser. It keeps the
// latest frames in memory, and [Recorder.Close] writes them to w.
func RecordTo(system *systems.BehaviorTree, w io.Writer, maxBytes int) (*Recorder, error) {
	if w == nil {
		return nil, errors.New("the writer to record to is nil")
	}
	return record(system, recording.ToWriter(w), maxBytes)
}

func record(system *systems.BehaviorTree, to recording.Target, maxBytes int) (*Recorder, error) {
	if system == nil {
		return nil, errors.New("the system to record is nil")
	}
	recorder, err := recording.Start(face.Behind(system), to, maxBytes)
	if err != nil {
		return nil, err
	}
	return &Recorder{recorder: recorder}, nil
}

// Add records an agent from the next Update on, until it is gone or removed.
// Recording allocates, but changes no result.
func (r *Recorder) Add(agent ecs.Entity) error { return r.recorder.Add(adapter.Entity(agent)) }

// Remove stops recording an agent. Its frames stay in the file.
func (r *Recorder) Remove(agent ecs.Entity) { r.recorder.Remove(adapter.Entity(agent)) }

// Close writes the last frames and ends the recording. It returns the error of the
// last write, if that failed.
func (r *Recorder) Close() error { return r.recorder.Close() }
