package source

import (
	"reflect"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/lang/typing"
)

// reads holds the names of the components and resources that trees read.
type reads struct{ components, resources map[string]bool }

// visit calls f with each T in a node's settings, whichever of them holds it.
func visit[T any](v reflect.Value, f func(T)) {
	if v.Type() == reflect.TypeFor[T]() {
		f(v.Interface().(T))
	}
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			visit(v.Index(i), f)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() && !field.IsZero() {
				visit(field, f)
			}
		}
	}
}

// wordsIn returns all that may name a type or an enum's value in the trees.
func wordsIn(store *blob.Store) map[string]bool {
	words := map[string]bool{}
	for _, tree := range store.Trees() {
		var settings []blob.Data
		for i := range tree.Len() {
			settings = append(settings, tree.Data(tree.Node(i).DataID))
		}
		visit(reflect.ValueOf(settings), func(x blob.Expr) {
			for _, step := range syntax.Steps(x.Name) {
				words[step] = words[step] || x.Op != blob.OpVar
			}
		})
		for _, holder := range []any{settings, tree.Variables()} {
			visit(reflect.ValueOf(holder), func(v blob.Value) { words[v.Text] = true })
		}
	}
	return words
}

// readsIn returns what the trees read of a game, or false if they do not fit it.
func readsIn(store *blob.Store, list *catalog.List) (reads, bool) {
	game, read := typing.NewGame(list), reads{map[string]bool{}, map[string]bool{}}
	for _, tree := range store.Trees() {
		bound, problems := game.Bind(tree, func(v blob.Variable) blob.Type { return variableType(list, v.Name) })
		if len(problems) > 0 {
			return read, false
		}
		visit(reflect.ValueOf(bound.Data), func(x blob.Expr) {
			switch x.Op {
			case blob.OpField, blob.OpHas, blob.OpTarget:
				read.components[syntax.Steps(x.Name)[0]] = true
			case blob.OpResource:
				read.resources[syntax.Steps(x.Name)[0]] = true
			}
		})
	}
	return read, true
}
