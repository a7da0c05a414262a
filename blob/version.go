package blob

import (
	"slices"

	"github.com/thicket/thicket/internal/lang/kinds"
)

// version returns the lowest version of the .btb format that holds the store,
// so that older games can read what needs nothing new.
func (s *Store) version() uint32 {
	version := uint32(1)
	for _, t := range s.trees {
		version = max(version, t.body.version)
		if slices.ContainsFunc(t.params, func(p Param) bool { return p.Out }) || !slices.Equal(t.calls, callsIn(t.sources)) {
			version = max(version, 2)
		}
	}
	return version
}

// version returns the first that knows the node, without its expressions.
func (n *NodeSpec) version(inTest bool) uint32 {
	row, d := kinds.Of(n.Type), n.settings()
	computed := func(x *Expr) bool { return x.Op != OpNone && x.Op != OpConst && x.Op != OpVar }
	switch {
	case n.Type > KindRun, d.Count != "", d.Upper.present() && n.Type != KindWait && n.Type != KindParallel:
		return 3
	case n.Type > KindWaitState || d.hasMore() || inTest && !row.Test ||
		row.Signal && d.Value.present() ||
		n.Type != KindCheck && computed(&d.Value) || computed(&d.Upper) || d.Per.present() && d.Per.Op != OpVar:
		return 2
	}
	return 1
}

// hasMore says whether a field is set that version 1 lacks.
func (d *Data) hasMore() bool { return d.filled() >= kinds.SlotAs.Bit() }
