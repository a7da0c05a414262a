package params

import (
	"reflect"

	"github.com/thicket/thicket/blob"
)

// Editors save a port that nobody filled in as "" or 0, just as they save one
// that is meant to be. Only the leaf's type tells the two apart.

const optionalKey = "_optional"

// Optional returns an authored value that fills its parameter if the leaf has
// one that can take it, and is otherwise left out.
func Optional(value any) any { return map[string]any{optionalKey: value} }

// IsOptional says whether an argument was baked from [Optional].
func IsOptional(e blob.Expr) bool {
	return e.Op == blob.OpMap && len(e.Args) == 2 && e.Args[0].Const.Text == optionalKey
}

// offer sets a Go value if it can take a constant. Empty text is no struct or array.
func (d Decoder) offer(to reflect.Value, from blob.Expr) {
	t := to.Type()
	if isNothing(from) && (t.Kind() == reflect.Struct || t.Kind() == reflect.Array) && !d.DecodesItself(t) {
		return
	}
	if value := reflect.New(t).Elem(); d.Decode(value, from) == nil {
		to.Set(value)
	}
}
