package xnode

import (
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
	// blanks are the fields that are empty or 0 and may never have been meant. Only the game's nodes get them.
	blanks []field
	// members lists the nodes of a graph. It is nil for a node.
	members []string
	// losses say what data could not be read. They count only for a live node.
	losses []string
	// claimed says that a graph has taken the node.
	claimed bool
	pos     blob.Position
}

type port struct {
	name string
	// base is the name without the number of a port list, which is -1 if there is none.
	base   string
	number int
	output bool
	// typ is the C# type of what the port carries.
	typ   string
	links []link
	// value is what the port's field holds, which counts while an input is not linked.
	value any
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
	body := get(parseYAML(src, d.line, d.body, problems), "MonoBehaviour")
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
	r := &fieldReader{object: o, src: src, problems: problems, taken: o.readPorts(body), budget: 8 * d.values()}
	r.taken["nodes"] = !isNode
	r.read(body)
	return o
}

// readPorts returns the ports' names, which are those of their fields too.
func (o *object) readPorts(body *yaml.Node) map[string]bool {
	names := map[string]bool{}
	for _, n := range items(body, "ports", "values") {
		p := port{base: fieldName(text(n, "_fieldName")), number: -1, output: text(n, "_direction") == "1"}
		p.typ, _, _ = strings.Cut(text(n, "_typeQualifiedName"), ",")
		p.name, names[p.base] = p.base, true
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
