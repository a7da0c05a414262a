package native

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

type object = map[string]any

// Schema returns a JSON Schema (draft 7) of one document, or of an array of
// them. It describes the standard spelling; the reader forgives more.
func Schema() []byte {
	schema, err := json.MarshalIndent(object{
		"$schema": "http://json-schema.org/draft-07/schema#",
		"title":   "Thicket behavior tree or state machine",
		"if":      object{"type": "array"},
		"then":    listOf(ref("document")),
		"else":    ref("document"),
		"definitions": object{
			"document":  object{"if": object{"required": []string{"states"}}, "then": machineSchema(), "else": treeSchema()},
			"node":      nodeSchema(),
			"states":    statesSchema(),
			"name":      object{"type": []string{"string", "number", "boolean"}, "minLength": 1},
			"variable":  object{"type": "string", "pattern": `^\$[^$]`},
			"duration":  object{"type": "string", "pattern": `^(([0-9]+\.?[0-9]*|\.[0-9]+) ?(ns|us|µs|ms|s|m|h) ?)+$`},
			"computed":  object{"type": "string", "pattern": `[$(*/]|^[A-Z]|[A-Za-z]\.[A-Z]| [-+%] `},
			"arguments": object{"type": "object"},
		},
	}, "", "  ")
	if err != nil {
		panic(err) // it holds only maps, slices and scalars
	}
	return append(schema, '\n')
}

func ref(name string) object      { return object{"$ref": "#/definitions/" + name} }
func anyOf(of ...object) object   { return object{"anyOf": of} }
func listOf(item object) object   { return object{"type": "array", "items": item} }
func mapOf(value object) object   { return object{"type": "object", "additionalProperties": value} }
func enum(words ...string) object { return object{"enum": words} }
func boolean() object             { return object{"type": "boolean"} }

func explained(help string, schema object) object {
	return object{"description": help, "allOf": []object{schema}}
}

func record(properties object, required ...string) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false, "required": append([]string{}, required...)}
}

func treeSchema() object {
	variables := func(extra string, schema object) object {
		declaration := record(object{
			"type": enum(syntax.TypeNames()...), "default": object{}, extra: schema,
			"values": explained("The only constants that a symbol may meet.", listOf(ref("name"))),
		})
		return mapOf(anyOf(declaration, object{"type": []string{"string", "number", "boolean", "array"}}))
	}
	tree := record(object{
		"$schema": object{"type": "string"},
		"name":    explained("The tree's name; by default, that of the file up to its first dot.", ref("name")),
		"include": explained("Files whose trees a subtree node or like may name.", anyOf(listOf(ref("name")), ref("name"))),
		"params":  explained("What a subtree or run node may pass.", variables("out", explained("Lets the tree write the parameter.", boolean()))),
		"vars":    explained("The tree's variables.", variables("scope", enum("agent", "shared"))),
		"root":    ref("node"),
		"like":    explained("The tree whose nodes and variables this one has.", ref("name")),
		"with":    explained("Constants for the parameters of that tree.", ref("arguments")),
	})
	tree["if"], tree["else"] = object{"required": []string{"like"}}, object{"required": []string{"root"}}
	tree["dependencies"] = object{"with": []string{"like"}, "like": object{"propertyNames": enum("$schema", "name", "include", "like", "with")}}
	return tree
}

// nodeSchema lists all keys once, and lets each kind key narrow them. A choice
// between kinds would make validators go through every child once for each kind.
func nodeSchema() object {
	children := object{"type": "array", "items": ref("node"), "minItems": 1}
	properties := object{
		"name":     explained("A label for people.", ref("name")),
		"with":     explained("Parameters: constants or variables.", ref("arguments")),
		"bind":     explained("Parameters that are given as expressions.", ref("arguments")),
		"cases":    explained("The children, of which the one whose case fits runs.", children),
		"do":       explained("The child.", ref("node")),
		"children": explained("The children, of which one runs at a time.", children),
	}
	describe := func(settings ...kinds.Setting) {
		for _, s := range settings {
			help := s.Help
			if known, shared := properties[s.Key].(object); shared && !strings.Contains(known["description"].(string), help) {
				help = known["description"].(string) + " Or: " + help
			}
			properties[s.Key] = explained(help, settingSchema(&s))
		}
	}
	describe(kinds.Disabled)
	for _, s := range kinds.ChildSettings {
		describe(*s)
	}
	narrowed, someKind := object{}, []object{}
	for _, k := range kinds.All() {
		describe(k.Settings...)
		value, help := ref("node"), k.Help
		if k.Value != nil {
			value, help = settingSchema(k.Value), help+" The value: "+strings.ToLower(k.Value.Help[:1])+k.Value.Help[1:]
		} else if k.Shape == kinds.List {
			value = children
		}
		properties[k.Key] = explained(help, value)
		rule := object{"propertyNames": enum(append(k.NodeKeys(), k.Key)...)}
		var required []string
		for _, s := range k.Settings {
			if s.Required {
				required = append(required, s.Key)
			}
		}
		switch {
		case k.Shape == kinds.Open:
			rule["oneOf"] = []object{{"required": []string{"do"}}, {"required": []string{"children"}}}
		case slices.Contains(k.NodeKeys(), "do"):
			required = append(required, "do")
		case k.Shape == kinds.Cases:
			required = append(required, "cases")
		case k.ChildSetting != nil && k.ChildSetting.Required:
			rule["properties"] = object{k.Key: object{"items": object{"required": []string{k.ChildSetting.Key}}}}
		}
		if required != nil {
			rule["required"] = required
		}
		narrowed[k.Key], someKind = rule, append(someKind, object{"required": []string{k.Key}})
	}
	node := record(properties)
	node["dependencies"], node["anyOf"] = narrowed, someKind
	return node
}

func settingSchema(s *kinds.Setting) object {
	expression := object{"type": []string{"string", "number", "boolean"}}
	count := object{"type": "integer", "minimum": 1, "maximum": blob.MaxCount}
	options := []object{ref("variable")}
	if s.Quantity() && s.Key != kinds.Weight.Key {
		options = append(options, ref("computed"))
	}
	if len(s.Words) > 0 {
		options = append(options, enum(s.Words...))
	}
	switch s.Type {
	case kinds.Name:
		return ref("name")
	case kinds.Expr:
		return expression
	case kinds.Values:
		return anyOf(expression, object{"type": "array", "items": expression, "minItems": 1})
	case kinds.Assign:
		return object{"type": "object", "minProperties": 1}
	case kinds.Score:
		return anyOf(expression, record(object{"scorer": ref("name"), "with": ref("arguments")}, "scorer"))
	case kinds.Bool:
		options = append(options, boolean())
	case kinds.Count:
		options = append(options, count)
	case kinds.CountSpan:
		options = append(options, count, rangeOf(count))
	case kinds.Number:
		options = append(options, object{"type": "number", "minimum": 0})
	case kinds.Fraction:
		options = append(options, object{"type": "number", "minimum": 0, "maximum": 1})
	case kinds.Duration:
		options = append(options, ref("duration"))
	case kinds.Span:
		options = append(options, ref("duration"), rangeOf(ref("duration")))
	}
	return anyOf(options...)
}

func rangeOf(end object) object {
	return object{"type": "array", "items": anyOf(end, ref("computed")), "minItems": 2, "maxItems": 2}
}

func machineSchema() object {
	return record(object{
		"$schema": object{"type": "string"},
		"machine": explained("The machine's name.", ref("name")),
		"initial": explained("The state in which a body starts; by default, the first.", ref("name")),
		"any":     explained("States that can be requested from any state.", listOf(ref("name"))),
		"states":  ref("states"),
	}, "states")
}

func statesSchema() object {
	return mapOf(anyOf(object{"type": "null"}, record(object{
		"enter":    explained("The game's hook for entering the state.", ref("name")),
		"update":   explained("The game's hook for each frame in the state.", ref("name")),
		"exit":     explained("The game's hook for leaving the state.", ref("name")),
		"to":       explained("The states for which a request may leave this one; by default, all.", listOf(ref("name"))),
		"lock":     explained("How long after entry only a forced request may leave the state.", ref("duration")),
		"duration": explained("How long after entry the state ends.", ref("duration")),
		"next":     explained("The state that follows when this one ends.", ref("name")),
		"final":    explained("Refuses every request that would leave the state.", boolean()),
		"initial":  explained("The nested state that is entered with this one; by default, the first.", ref("name")),
		"states":   ref("states"),
	})))
}
