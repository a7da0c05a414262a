package xnode

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/lang/params"
)

// fieldReader undoes the ways in which Unity encodes the fields of one object.
type fieldReader struct {
	*object
	src      *bake.Source
	problems *bake.Problems
	// taken holds the names that no further field may have.
	taken map[string]bool
	// managed holds the objects of [SerializeReference] fields, which refer to them by idKey.
	managed map[string]*yaml.Node
	idKey   string
	// open lists the managed objects that are being expanded, and budget bounds
	// the values that expanding them may make.
	open   []*yaml.Node
	budget int
}

// fieldName returns the property that a compiler-made field belongs to.
func fieldName(key string) string {
	if name, ok := strings.CutSuffix(key, ">k__BackingField"); ok {
		return strings.TrimPrefix(name, "<")
	}
	return key
}

func (r *fieldReader) read(body *yaml.Node) {
	r.managed, r.idKey = map[string]*yaml.Node{}, "rid"
	for _, ref := range items(body, "references", "RefIds") {
		r.managed[text(ref, "rid")] = ref
	}
	if text(body, "references", "version") == "1" { // before Unity 2021, the keys count in hex
		r.idKey = "id"
		for key, ref := range pairs(get(body, "references")) {
			if id, err := strconv.ParseUint(key, 16, 32); err == nil {
				r.managed[fmt.Sprint(id)] = ref
			}
		}
	}
	r.readMembers(body)

	ports := map[string]int{}
	for i, p := range r.ports {
		ports[p.name] = i
	}
	for key, n := range pairs(body) {
		if i, isPort := ports[fieldName(key)]; isPort && !r.ports[i].output && len(r.ports[i].links) == 0 {
			if r.ports[i].value = r.value(n); isEmpty(n) {
				r.ports[i].value = ""
			}
		}
	}
	odin := get(body, "serializationData")
	if text(odin, "SerializedBytes")+text(odin, "SerializedBytesString") != "" || len(items(odin, "SerializationNodes")) > 0 {
		r.lose("the fields that Odin Serializer saved are not read")
	}
}

func (r *fieldReader) readMembers(mapping *yaml.Node) {
	seen := map[string]bool{}
	for key, n := range pairs(mapping) {
		if seen[key] {
			r.problems.Addf(bake.Error, r.src.At(r.pos.Line+n.Line, 1), "the key %q is repeated", key)
			return
		}
		seen[key] = true
		name, ref := fieldName(key), r.target(n)
		switch {
		case r.taken[name] || slices.Contains(unityKeys, key):
		case classOf(ref) != "" && !r.wrapper:
			// The script is only a wrapper, and this field holds the real node.
			r.class, r.wrapper, r.open = classOf(ref), true, append(r.open, ref)
			r.readMembers(get(ref, "data"))
			r.open = r.open[:len(r.open)-1]
		case isEmpty(n):
			r.blanks = append(r.blanks, field{name: name, value: ""})
		default:
			if value := r.value(n); value != nil {
				r.taken[name] = true
				r.fields = append(r.fields, field{name: name, value: value})
			}
		}
	}
}

// target returns the managed object that n refers to, or nil.
func (r *fieldReader) target(n *yaml.Node) *yaml.Node {
	if len(n.Content) != 2 || get(n, r.idKey) == nil {
		return nil
	}
	return r.managed[text(n, r.idKey)]
}

func classOf(ref *yaml.Node) string {
	class := text(ref, "type", "class")
	return class[strings.LastIndexByte(class, '/')+1:]
}

func (r *fieldReader) lose(what string) {
	if !slices.Contains(r.losses, what) {
		r.losses = append(r.losses, what)
	}
}

// expand returns the fields of a managed object, with its class.
func (r *fieldReader) expand(ref *yaml.Node) any {
	const deepest = 16
	switch {
	case classOf(ref) == "": // null
		return nil
	case slices.Contains(r.open, ref):
		r.lose("a [SerializeReference] field leads back to its own object, and is left empty there")
		return nil
	case r.budget < 0 || len(r.open) == deepest:
		r.lose("its [SerializeReference] fields nest too deep or are shared too often, and some are left empty")
		return nil
	}
	r.open = append(r.open, ref)
	members := r.members(get(ref, "data"))
	r.open = r.open[:len(r.open)-1]
	members[params.ClassKey] = classOf(ref)
	return members
}

// isEmpty says whether n is empty text or an empty list.
func isEmpty(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" || n.Kind == yaml.SequenceNode && len(n.Content) == 0
}

// value returns nil for what is empty or null.
func (r *fieldReader) value(n *yaml.Node) any {
	r.budget--
	switch {
	case n == nil || n.Kind == yaml.AliasNode || n.Value == "" && len(n.Content) == 0:
		return nil
	case n.Kind == yaml.ScalarNode:
		return n.Value
	case text(n, "fileID") == "0" || text(n, "rid") == "-2":
		return nil
	case get(n, "fileID") != nil:
		return reference{id: text(n, "fileID"), guid: text(n, "guid")}
	case r.target(n) != nil:
		return r.expand(r.target(n))
	case len(n.Content) == 2 && get(n, "rid") != nil:
		r.lose("a [SerializeReference] field refers to an object that the file does not hold")
		return nil
	case n.Kind == yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = r.value(item)
		}
		return list
	}
	members := r.members(n)
	if axes := len(members); (axes == 2 || axes == 3) && members["x"] != nil && members["y"] != nil && (axes == 2 || members["z"] != nil) {
		return []any{members["x"], members["y"], members["z"]}[:axes]
	}
	return members
}

func (r *fieldReader) members(n *yaml.Node) map[string]any {
	members := map[string]any{}
	for key, member := range pairs(n) {
		if value := r.value(member); value != nil {
			members[fieldName(key)] = value
		} else if isEmpty(member) {
			members[fieldName(key)] = ""
		}
	}
	return members
}

// argument returns a field's value as a parameter. An asset is passed as its GUID.
func argument(value any) any {
	switch v := value.(type) {
	case string:
		if v == "" {
			return params.Optional("")
		}
		if params.MayBePacked(v) {
			return map[string]any{params.PackedKey: v}
		}
		return bake.Text(v)
	case reference:
		if v.guid == "" {
			return v.id
		}
		return v.guid
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = argument(item)
		}
		return list
	case map[string]any:
		members := map[string]any{}
		for key, member := range v {
			members[key] = argument(member)
		}
		return members
	}
	return ""
}

func number(value any) (float64, bool) {
	written, _ := value.(string)
	n, err := strconv.ParseFloat(written, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, false
	}
	return n, true
}
