package native_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake/native"
)

var goldens = []string{"../../testdata/golden/everything.bt.yaml", "../../testdata/golden/additions.bt.yaml", "../../testdata/golden/claims.bt.yaml"}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(native.Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schema.json", doc))
	schema, err := compiler.Compile("schema.json")
	require.NoError(t, err)
	validate := func(text []byte) error {
		for _, part := range bytes.Split(text, []byte("\n---")) {
			var value any
			require.NoError(t, yaml.Unmarshal(part, &value))
			if err := schema.Validate(value); err != nil {
				return err
			}
		}
		return nil
	}

	for _, golden := range goldens {
		everything, err := os.ReadFile(golden)
		require.NoError(t, err)
		assert.NoError(t, validate(everything))
		file, _, err := read(everything)
		require.NoError(t, err)
		asJSON, err := native.JSON(file)
		require.NoError(t, err)
		assert.NoError(t, validate(asJSON))
	}

	for _, bad := range []string{
		"name: rootless", "root: {sequnce: [{action: A}]}", "root: {action: A, condition: B}", "root: {name: x}", "root: {sequence: []}",
		"root: {cooldown: 1s}", "root: {wait: 2}", "root: {always: maybe}", "root: {action: A, every: 1s}", "root: {utility: [{action: A}]}",
		"root: {chance: 2, do: {action: A}}", "root: {repeat: 0, do: {action: A}}", "root: {custom: X}", "root: {random: [{action: A, weight: -1}]}",
		"root: {switch: A.B}", "root: {best: A.B, by: 1}", "root: {service: {action: A}, do: {action: B}}", "root: {wait: soon}", "root: {wait: 1s, bind: {}}",
		"root: {repeat: [0, 2], do: {action: A}}", "root: {timer: [1s], do: {action: A}}", "root: {limit: 1, count: halts, do: {action: A}}",
		"vars: {e: nil}\nroot: {claim: A.B, as: $e, do: {action: A}}", "with: {n: 1}\nroot: {action: A}", "like: a\nvars: {n: 1}",
		"vars: {x: {type: text}}\nroot: {action: A}", "machine: m\nstates: {a: {lock: 1}}", "machine: m\nstates: {a: {goto: a}}",
	} {
		assert.Error(t, validate([]byte(bad)), bad)
		_, _, err := read([]byte(bad))
		assert.Error(t, err, bad)
	}
}
