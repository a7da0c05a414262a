package yamledit

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// cutGap splits off the blank lines at the start.
func cutGap(lines []line) (gap, rest []line) {
	end := 0
	for end < len(lines) && lines[end].blank() {
		end++
	}
	return lines[:end], lines[end:]
}

// gaps returns the blank lines above each item of a list. They are the list's
// layout, so they stay where they are when items move.
func (f *File) gaps(list *yaml.Node) [][]line {
	gaps, old := make([][]line, len(list.Content)), f.Origin(list)
	if old.Line == 0 || old.Kind != yaml.SequenceNode || !isBlock(old) {
		return gaps
	}
	before, position := make([][]line, len(old.Content)), map[*yaml.Node]int{}
	for i, item := range old.Content {
		before[i], _ = cutGap(f.byValue[item].lead)
		position[item] = i
	}
	stays, newcomers := make([]bool, len(old.Content)), 0
	for _, item := range list.Content {
		if i, known := position[f.Origin(item)]; known {
			stays[i] = true
		} else {
			newcomers++
		}
	}
	if newcomers == 0 && len(gaps) == len(before) {
		return before
	}
	spaced := len(before) > 1 && !slices.ContainsFunc(before[1:], func(gap []line) bool { return len(gap) == 0 })
	for i, item := range list.Content {
		switch was := position[f.Origin(item)]; {
		case i == 0:
			gaps[i] = before[0]
		case was > 0:
			gaps[i] = before[was]
		case i < len(before) && !stays[i]:
			gaps[i] = before[i]
		case spaced:
			gaps[i] = before[1]
		}
	}
	return gaps
}
