package importtest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
)

func TestUnreadFormatsAreNamed(t *testing.T) {
	for text, name := range map[string]string{
		"[gd_resource type=\"BehaviorTree\" format=3]\n\n[resource]\nroot_task = SubResource(\"1\")\n": "LimboAI",
		"[gd_scene format=3]\n\n[node name=\"Tree\" type=\"Node\"]\n":                                  "a Godot scene",
		"root\n  sequence\n    wait seconds:2\n":                                                       "gdx-ai",
		"\ufeffroot\r\n  selector\r\n    bark\r\n":                                                     "gdx-ai",
		"# A dog\n\nimport bark:\"com.example.Bark\"\n\nroot\n  bark times:2\n":                        "gdx-ai",
		"root {\n  action [Bark]\n}\n":                                                                 "Mistreevous",
		"tree(\"Root\")\n\tsequence\n\t\tBark\n":                                                       "Panda BT",
		"<?xml version=\"1.0\"?>\n<behavior name=\"dog\" agenttype=\"Dog\" version=\"5\"/>":            "behaviac",
		"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: G": "a Unity asset that is no xNode graph",
		"\xc1\x83\x2a\x9e\xf8\xff\xff\xff":                                                             "an Unreal Engine asset",
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x16\x00\x00\x00\x002021.3.1f1\x00\x13":           "a Unity asset that is saved as binary",
	} {
		errors := Messages(Files{"guard": text}.Load("guard"), bake.Error)
		assert.Regexp(t, "^guard: this looks like "+name+".*, which Thicket does not read$", errors)
	}
	assert.NotContains(t, Messages(Files{"t": "root:\n  sequense: []"}.Load("t"), bake.Error), "looks like")
}

func TestFilesWhoseTreesHaveGrootsDefaultNameBakeTogether(t *testing.T) {
	groot := func(leaf string) string {
		return `<root main_tree_to_execute="BehaviorTree"><BehaviorTree ID="BehaviorTree"><SubTree ID="Step"/></BehaviorTree>` +
			`<BehaviorTree ID="Step"><` + leaf + ` to="{k}"/></BehaviorTree></root>`
	}
	files := Files{"ai/guard.xml": groot("Look"), "ai/wolf.xml": groot("Bite"), "ai/old/wolf.xml": groot("Howl")}
	together := files.Load("ai")
	require.NoError(t, together.Problems.Err())
	RequireConverts(t, together)
	assert.Len(t, together.Store.Trees(), 3)
	assert.Equal(t, "guard", together.Main)
	for name, file := range map[string]string{"guard": "ai/guard.xml", "ai/wolf": "ai/wolf.xml", "old/wolf": "ai/old/wolf.xml"} {
		alone := files.Load(file).Store.Named("BehaviorTree")
		require.NotNil(t, together.Store.Named(name), name)
		assert.Equal(t, alone.Hash(), together.Store.Named(name).Hash(), name)
	}

	named := sequenceFile(4, "<A/>")
	assert.ErrorContains(t, Files{"ai/a.xml": named, "ai/b.xml": named}.Load("ai").Problems.Err(), `two trees are named "M"`)
}
