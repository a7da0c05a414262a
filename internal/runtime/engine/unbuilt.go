package engine

import (
	"fmt"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// unbuilt refuses what a baked tree can hold, but the engine has no rule for.
func unbuilt(kind blob.Kind, d blob.Data) error {
	what := ""
	switch {
	case kind > blob.KindWaitState:
		what = kind.String()
	case kinds.Of(kind).Signal && (d.As != "" || d.Value.Op != blob.OpNone):
		what = "a signal's value or age"
	default:
		return nil
	}
	return fmt.Errorf("this release cannot run %s", what)
}
