// Package recording writes and reads files of agents' frames.
//
// A file is a line of text with the format's version and the length of the body,
// and then the body: gzip streams of JSON lines. A writer appends a stream and only
// then raises the length. So what a crash leaves half written is not part of the
// file, and a file that is shorter than it says has been damaged.
//
// The page writes this format too, in web/src/debug/recording.ts.
package recording

import (
	"fmt"

	"github.com/thicket/thicket/workbench/internal/picture"
)

const (
	magic   = "thicket recording "
	version = 1

	// The limits of a recording's size before compression.
	minBytes, maxBytes = 64 << 10, 128 << 20
)

// header has one length for any body, so it can be overwritten in place.
func header(bodySize int) []byte { return fmt.Appendf(nil, "%s%d %012d\n", magic, version, bodySize) }

// line holds a tree, a machine, an agent's frame, or the news that an agent is gone.
// Trees and machines come before the frames that refer to them.
type line struct {
	Tree    *picture.Tree    `json:"tree,omitempty"`
	Machine *picture.Machine `json:"machine,omitempty"`
	Agent   string           `json:"agent,omitempty"`
	Frame   *picture.Frame   `json:"frame,omitempty"`
	Gone    bool             `json:"gone,omitempty"`
}
