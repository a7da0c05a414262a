package blob

import (
	"slices"

	"github.com/thicket/thicket/internal/lang/kinds"
)

// version returns the lowest version of the .btb format that holds the store,
// so that older games can read what needs nothing new.
func (s *Store) version() uint32 {
	if slices.ContainsFunc(s.trees, (*Tree).needsVersion2) {
		return 2
	}
	return 1
}

func (t *Tree) needsVersion2() bool {
	return t.body.needsVersion2 ||
		slices.ContainsFunc(t.params, func(p Param) bool { return p.Out }) ||
		!slices.Equal(t.calls, callsIn(t.sources))
}

// needsVersion2 says whether the node, without its expressions, is unknown to version 1.
func (n *NodeSpec) needsVersion2(inTest bool) bool {
	row, d := kinds.Of(n.Type), n.settings()
	computed := func(x *Expr) bool { return x.Op != OpNone && x.Op != OpConst && x.Op != OpVar }
	return n.Type > KindWaitState || d.hasMore() || inTest && !row.Test ||
		row.Signal && d.Value.present() ||
		n.Type != KindCheck && computed(&d.Value) || computed(&d.Upper) || d.Per.present() && d.Per.Op != OpVar
}

// hasMore says whether a field of version 2 is set.
func (d *Data) hasMore() bool { return d.filled() >= kinds.SlotAs.Bit() }
