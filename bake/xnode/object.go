package xnode

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// object is a node or a graph of an asset.
type object struct {
	id, name, script string
	// class is the C# class, where the object itself or a .meta file tells.
	class   string
	wrapper bool
	x, y    float64
	ports   []port
	fields  []field
	// members lists the nodes of a graph. It is nil for a node.
	members []string
	// claimed says that a graph has taken the node.
	claimed bool
	pos     blob.Position
}

type port struct {
	// base is the name without the number of a port list, which is -1 if there is none.
	base   string
	number int
	output bool
	links  []link
}

type link struct{ node, port string }

type field struct {
	name string
	// value is text, a reference, or a list or a map of values.
	value any
}

// reference points to an object, which is in another file if it has a GUID.
type reference struct{ id, guid string }

// unityKeys are the keys that belong to Unity and xNode.
var unityKeys = []string{
	"m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset",
	"m_PrefabParentObject", "m_PrefabInternal", "m_GameObject", "m_Enabled", "m_EditorHideFlags",
	"m_Script", "m_Name", "m_EditorClassIdentifier", "serializedVersion", "serializationData",
	"graph", "position", "ports", "references",
}

// parseObject returns nil for what is neither a node nor a graph.
func parseObject(src *bake.Source, d document, problems *bake.Problems) *object {
	root := parsePlain(d.body)
	if root == nil {
		root = parseYAML(src, d.line, d.body, problems)
	}
	body := get(root, "MonoBehaviour")
	isNode, nodes := get(body, "ports") != nil, get(body, "nodes")
	if !isNode && nodes == nil && get(body, "graph") == nil {
		return nil
	}
	o := &object{id: d.id, name: text(body, "m_Name"), script: text(body, "m_Script", "guid"), pos: src.At(d.line, 1)}
	o.x, _ = number(text(body, "position", "x"))
	o.y, _ = number(text(body, "position", "y"))
	identifier := text(body, "m_EditorClassIdentifier")
	o.class = identifier[strings.LastIndexAny(identifier, ":.")+1:]
	if !isNode && nodes != nil {
		o.members = []string{}
		for _, member := range items(nodes) {
			o.members = append(o.members, text(member, "fileID"))
		}
	}
	skip := o.readPorts(body)
	skip["nodes"] = !isNode
	o.readFields(src, body, skip, problems)
	return o
}

// readPorts returns the ports' names, under which the fields hold mere placeholders.
func (o *object) readPorts(body *yaml.Node) map[string]bool {
	names := map[string]bool{}
	for _, n := range items(body, "ports", "values") {
		p := port{base: text(n, "_fieldName"), number: -1, output: text(n, "_direction") == "1"}
		names[p.base] = true
		base := strings.TrimRight(p.base, "0123456789")
		if index, err := strconv.Atoi(p.base[len(base):]); err == nil {
			p.base, p.number = strings.TrimRight(base, " _"), index
		}
		for _, c := range items(n, "connections") {
			p.links = append(p.links, link{text(c, "node", "fileID"), text(c, "fieldName")})
		}
		o.ports = append(o.ports, p)
	}
	return names
}

func (o *object) readFields(src *bake.Source, body *yaml.Node, skip map[string]bool, problems *bake.Problems) {
	wrapped := map[string]*yaml.Node{}
	for _, ref := range items(body, "references", "RefIds") {
		wrapped[text(ref, "rid")] = ref
	}
	var read func(*yaml.Node)
	read = func(mapping *yaml.Node) {
		seen := map[string]bool{}
		for key, n := range pairs(mapping) {
			if seen[key] {
				problems.Addf(bake.Error, src.At(o.pos.Line+n.Line, 1), "the key %q is repeated", key)
				return
			}
			seen[key] = true
			ref := wrapped[text(n, "rid")]
			switch class := text(ref, "type", "class"); {
			case skip[key] || slices.Contains(unityKeys, key):
			case class != "" && !o.wrapper:
				// The script is only a wrapper, and this field holds the real node.
				o.class, o.wrapper = class[strings.LastIndexByte(class, '/')+1:], true
				read(get(ref, "data"))
			case class != "":
				delete(wrapped, text(n, "rid")) // each is expanded once, which bounds the work
				o.add(key, fieldValue(get(ref, "data")), skip)
			default:
				o.add(key, fieldValue(n), skip)
			}
		}
	}
	read(body)
}

func (o *object) add(name string, value any, taken map[string]bool) {
	if value != nil {
		taken[name] = true
		o.fields = append(o.fields, field{name, value})
	}
}

// fieldValue returns nil for what is empty or null.
func fieldValue(n *yaml.Node) any {
	switch {
	case n == nil || n.Kind == yaml.AliasNode || n.Value == "" && len(n.Content) == 0:
		return nil
	case n.Kind == yaml.ScalarNode:
		return n.Value
	case text(n, "fileID") == "0" || text(n, "rid") == "-2":
		return nil
	case get(n, "fileID") != nil:
		return reference{text(n, "fileID"), text(n, "guid")}
	case n.Kind == yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = fieldValue(item)
		}
		return list
	}
	members, keys := map[string]any{}, ""
	var axes []any
	for key, member := range pairs(n) {
		if value := fieldValue(member); value != nil {
			if members[key] = value; len(axes) <= len("xyz") {
				keys, axes = keys+key, append(axes, value)
			}
		}
	}
	if keys == "xy" || keys == "xyz" {
		return axes
	}
	return members
}

// argument returns a field's value as a parameter. An asset is passed as its GUID.
func argument(value any) any {
	switch v := value.(type) {
	case string:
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
