// Package record holds what the check of platforms and its game tell each other.
package record

import (
	"bytes"
	"errors"
	"fmt"
)

// Request asks for half a game.
type Request struct {
	Name      string
	Interpret bool
	Workers   int
	// Careless lets a leaf have a multiply-add that Go may fuse.
	Careless bool
	// Second asks for the second half. It follows From if that is set, and else the first half.
	Second bool
	From   *Half
}

// Half is what half a game has led to.
type Half struct {
	// Frames has a checksum of the components after each frame.
	Frames []uint32
	// World holds the components at the end, and Save is Thicket's.
	World, Save []byte
}

// Differs says how h first differs from want, or gives nil.
func (h Half) Differs(want Half) error {
	if len(h.Frames) != len(want.Frames) {
		return fmt.Errorf("it has %d frames, not %d", len(h.Frames), len(want.Frames))
	}
	for frame, sum := range h.Frames {
		if sum != want.Frames[frame] {
			return fmt.Errorf("the components differ after frame %d", frame+1)
		}
	}
	if !bytes.Equal(h.Save, want.Save) {
		return errors.New("the saves differ")
	}
	return nil
}
