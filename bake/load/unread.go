package load

import (
	"bytes"
	"fmt"
	"regexp"
)

// unread lists formats that hold behavior trees, and that Thicket does not read.
// The first whose pattern matches the start of a file names it.
var unread = []struct {
	name  string
	start *regexp.Regexp
}{
	{"LimboAI", regexp.MustCompile(`^\s*\[gd_resource [^\n]*type="BehaviorTree"`)},
	{"a Godot scene or resource (LimboAI, Beehave)", regexp.MustCompile(`^\s*\[gd_(scene|resource)\b|^RS[RC]C`)},
	{"gdx-ai", regexp.MustCompile(`^(\s*#.*\n)*\s*(import +[\w?]+:"|subtree +name:"|root *(#.*)?\n(\s*#.*\n)*\s+[\w($])`)},
	{"Mistreevous", regexp.MustCompile(`^\s*root\s*(\[\w+\]\s*)?\{`)},
	{"Panda BT", regexp.MustCompile(`(?m)^tree[ (]+"`)},
	{"behaviac", regexp.MustCompile(`^\s*(<\?.*\?>\s*)?(<!--.*-->\s*)*<(behavior [^>]*agenttype=|Behavior Version=)`)},
	{"a Unity asset that is no xNode graph", regexp.MustCompile(`^\s*(%.*\n)*--- !u!\d`)},
}

var unrealMagic = []byte{0xc1, 0x83, 0x2a, 0x9e}

// unityBinary finds the editor's version, which a binary asset has after its header.
var unityBinary = regexp.MustCompile(`(?s)^\x00.{10,60}\x00\d{1,4}\.\d+\.\d+[abfp]\d+\x00`)

// nameUnread returns an error that names the format of a file, or nil if it is unknown.
func nameUnread(data []byte) error {
	head, name := data[:min(len(data), 4096)], ""
	switch {
	case bytes.HasPrefix(head, unrealMagic):
		name = "an Unreal Engine asset"
	case unityBinary.Match(head):
		name = "a Unity asset that is saved as binary (set Asset Serialization to Force Text)"
	}
	for i := 0; name == "" && i < len(unread); i++ {
		if unread[i].start.Match(head) {
			name = unread[i].name
		}
	}
	if name == "" {
		return nil
	}
	return fmt.Errorf("this looks like %s, which Thicket does not read", name)
}
