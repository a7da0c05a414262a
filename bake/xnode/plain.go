package xnode

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// Nearly every object that Unity writes keeps to a small part of YAML: blocks,
// unquoted ASCII, and braces on one line. Reading that part directly is several
// times faster than the general parser, which would take seconds over a large
// graph. Anything else is left to that parser.

type plainReader struct {
	rest string
	// The current line. indent is -1 after the last.
	line, indent int
	text         string
	failed       bool
}

// parsePlain returns nil for text that needs the general parser.
func parsePlain(body []byte) *yaml.Node {
	for _, c := range body {
		if c != '\n' && (c < ' ' || c > '~' || c == '#') {
			return nil
		}
	}
	r := &plainReader{rest: strings.TrimRight(string(body), " \n")}
	if r.advance(); r.indent != 0 {
		return nil
	}
	if root := r.mapping(); r.indent < 0 && !r.failed {
		return root
	}
	return nil
}

func (r *plainReader) fail() *yaml.Node {
	r.failed, r.indent, r.rest = true, -1, ""
	return nil
}

func (r *plainReader) advance() {
	if r.rest == "" {
		r.indent = -1
		return
	}
	var line string
	line, r.rest, _ = strings.Cut(r.rest, "\n")
	r.text = strings.TrimLeft(line, " ")
	r.line, r.indent = r.line+1, len(line)-len(r.text)
	if r.text = strings.TrimRight(r.text, " "); r.text == "" {
		r.fail()
	}
}

func (r *plainReader) node(kind yaml.Kind, value string) *yaml.Node {
	return &yaml.Node{Kind: kind, Value: value, Line: r.line}
}

// cutKey splits "key: value", where the key is a short word.
func cutKey(text string) (key, value string, ok bool) {
	const longest = 128
	key, value, ok = strings.Cut(text, ":")
	if !ok || key == "" || len(key) > longest || value != "" && value[0] != ' ' {
		return "", "", false
	}
	for _, c := range []byte(key) {
		if c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return "", "", false
		}
	}
	return key, strings.TrimLeft(value, " "), true
}

func (r *plainReader) atItem() bool { return strings.HasPrefix(r.text, "- ") }

func (r *plainReader) mapping() *yaml.Node {
	n := r.node(yaml.MappingNode, "")
	for indent := r.indent; r.indent == indent; {
		key, text, ok := cutKey(r.text)
		if !ok {
			return r.fail()
		}
		name, value := r.node(yaml.ScalarNode, key), (*yaml.Node)(nil)
		if text != "" {
			value = r.inline(text, indent)
		} else if r.advance(); r.indent >= indent && r.atItem() {
			value = r.sequence()
		} else if r.indent > indent {
			value = r.mapping()
		} else {
			value = &yaml.Node{Kind: yaml.ScalarNode, Line: name.Line}
		}
		n.Content = append(n.Content, name, value)
	}
	return n
}

func (r *plainReader) sequence() *yaml.Node {
	n := r.node(yaml.SequenceNode, "")
	for indent := r.indent; r.indent == indent && r.atItem(); {
		text := r.text[len("- "):]
		if _, _, isMapping := cutKey(text); isMapping {
			r.text, r.indent = text, indent+len("- ")
			n.Content = append(n.Content, r.mapping())
		} else {
			n.Content = append(n.Content, r.inline(text, indent))
		}
	}
	return n
}

// isPlain says whether text can only be read as itself.
func isPlain(text string) bool {
	if negative, ok := strings.CutPrefix(text, "-"); ok {
		text = negative
	}
	return text != "" && !strings.Contains(" -?:,[]{}&*!|>'\"%@`", text[:1]) &&
		!strings.Contains(text, ": ") && !strings.HasSuffix(text, ":") && !strings.HasSuffix(text, " ")
}

// inline reads a value that starts on the current line, in a block at indent.
func (r *plainReader) inline(text string, indent int) *yaml.Node {
	var n *yaml.Node
	switch {
	case text == "[]":
		n = r.node(yaml.SequenceNode, "")
	case text[0] == '{' && text[len(text)-1] == '}':
		n = r.braces(text[1 : len(text)-1])
	case isPlain(text):
		n = r.node(yaml.ScalarNode, text)
		var wrapped []string
		for r.advance(); r.indent > indent && isPlain(r.text); r.advance() {
			wrapped = append(wrapped, r.text)
		}
		if wrapped != nil {
			n.Value += " " + strings.Join(wrapped, " ")
		}
		return n
	default:
		return r.fail()
	}
	r.advance()
	return n
}

func (r *plainReader) braces(text string) *yaml.Node {
	n := r.node(yaml.MappingNode, "")
	if text == "" {
		return n
	}
	for member := range strings.SplitSeq(text, ", ") {
		key, value, ok := cutKey(member)
		if !ok || !isPlain(value) || strings.ContainsAny(value, ",[]{}?:") {
			return r.fail()
		}
		n.Content = append(n.Content, r.node(yaml.ScalarNode, key), r.node(yaml.ScalarNode, value))
	}
	return n
}
