package render

import (
	"encoding/json"
	"io"

	"github.com/thicket/thicket/blob"
)

type jsonNode struct {
	Type        string  `json:"type"`
	DataID      int32   `json:"dataID"`
	ChildStart  int32   `json:"childStart"`
	ChildCount  int32   `json:"childCount"`
	NextSibling int32   `json:"nextSibling"`
	Weight      float64 `json:"weight"`
}

type jsonState struct {
	Name   string `json:"name"`
	Parent int32  `json:"parent"`
}

type jsonEntry struct {
	Name   string      `json:"name"`
	Hash   string      `json:"hash"`
	Nodes  []jsonNode  `json:"nodes,omitempty"`
	States []jsonState `json:"states,omitempty"`
}

// JSON writes the flat arrays.
func JSON(w io.Writer, s *blob.Store) error {
	out := struct {
		Trees    []jsonEntry `json:"trees"`
		Machines []jsonEntry `json:"machines,omitempty"`
	}{Trees: []jsonEntry{}}
	for _, t := range s.Trees() {
		entry := jsonEntry{Name: t.Name(), Hash: t.Hash().String()}
		for i := range t.Len() {
			n := t.Node(i)
			entry.Nodes = append(entry.Nodes, jsonNode{n.Type.String(), n.DataID, n.ChildStart, n.ChildCount, n.NextSibling, n.Weight})
		}
		out.Trees = append(out.Trees, entry)
	}
	for _, m := range s.Machines() {
		entry := jsonEntry{Name: m.Name(), Hash: m.Hash().String()}
		for i := range m.Len() {
			entry.States = append(entry.States, jsonState{m.State(i).Name, m.State(i).Parent})
		}
		out.Machines = append(out.Machines, entry)
	}
	return json.NewEncoder(w).Encode(out)
}
