package bind

import (
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
)

// WriteList writes the leaves file.
func (ls *Leaves) WriteList(w io.Writer) error {
	leaves := []catalog.Leaf{}
	for _, name := range slices.Sorted(maps.Keys(ls.byName)) {
		leaf := ls.byName[name]
		listed := catalog.Leaf{Name: name, Kind: string(leaf.Role)}
		if leaf.Params != nil {
			listed.Open = leaf.Params.Value.Kind() == reflect.Map
			for _, p := range ls.types.paramsOf(leaf.Params.Value.Type()) {
				listed.Params = append(listed.Params, listParam(p, leaf.Params.Value.FieldByIndex(p.index)))
			}
		}
		leaves = append(leaves, listed)
	}
	// Version 1 says that the list holds only leaves.
	return (&catalog.List{Version: 1, Leaves: leaves}).Write(w)
}

func listParam(p param, value reflect.Value) catalog.Param {
	listed := catalog.Param{Name: p.name, Type: p.typ.String(), Out: p.out}
	if _, custom := reflect.PointerTo(p.goType).MethodByName("UnmarshalText"); custom && p.typ != blob.TypeSymbol || p.typ == blob.TypeAuto {
		listed.Type = catalog.Any
		return listed
	}
	switch {
	case p.handle || value.IsZero():
	case p.typ == blob.TypeDuration, p.typ == blob.TypeSymbol:
		listed.Default = fmt.Sprint(value.Interface())
	case p.typ == blob.TypeFloat && (math.IsInf(value.Float(), 0) || math.IsNaN(value.Float())):
	case p.typ <= blob.TypeFloat:
		listed.Default = value.Interface()
	}
	return listed
}
