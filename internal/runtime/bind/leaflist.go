package bind

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
)

type listedLeaf struct {
	Name   string        `json:"name"`
	Kind   Role          `json:"kind"`
	Params []listedParam `json:"params,omitempty"`
	// Open says that the leaf takes any parameters.
	Open bool `json:"open,omitempty"`
}

type listedParam struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Default any    `json:"default,omitempty"`
	Out     bool   `json:"out,omitempty"`
}

// WriteList writes the leaves file.
func (ls *Leaves) WriteList(w io.Writer) error {
	leaves := []listedLeaf{}
	for _, name := range slices.Sorted(maps.Keys(ls.byName)) {
		leaf := ls.byName[name]
		listed := listedLeaf{Name: name, Kind: leaf.Role}
		if leaf.Params != nil {
			listed.Open = leaf.Params.Value.Kind() == reflect.Map
			for _, p := range ls.types.paramsOf(leaf.Params.Value.Type()) {
				listed.Params = append(listed.Params, listParam(p, leaf.Params.Value.FieldByIndex(p.index)))
			}
		}
		leaves = append(leaves, listed)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version int          `json:"version"`
		Leaves  []listedLeaf `json:"leaves"`
	}{1, leaves})
}

func listParam(p param, value reflect.Value) listedParam {
	listed := listedParam{Name: p.name, Type: p.typ.String(), Out: p.out}
	if _, custom := reflect.PointerTo(p.goType).MethodByName("UnmarshalText"); custom && p.typ != blob.TypeSymbol || p.typ == blob.TypeAuto {
		listed.Type = "any"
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
