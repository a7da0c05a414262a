package stepper

import (
	"cmp"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/script"
)

// Control is something that the game would decide.
type Control struct {
	// Key finds its letter in a tick's results. It is the name, unless a signal shares that with a leaf.
	Key     string `json:"key"`
	Name    string `json:"name"`
	Role    string `json:"role"`
	Letters string `json:"letters"`
	Default string `json:"default"`
}

var byRole = map[string]Control{
	"action":    {Letters: "SFR", Default: "R"},
	"condition": {Letters: "SF", Default: "F"},
	"scorer":    {Letters: "0123456789", Default: "0"},
	"value":     {Letters: "0123456789F", Default: "1"},
	"signal":    {Letters: "SF", Default: "F"},
}

func controlsOf(tree *blob.Tree, store *blob.Store) ([]Control, error) {
	parts, err := script.Parts(tree, store)
	controls := []Control{}
	for _, part := range parts {
		c := byRole[part.Role]
		c.Key, c.Name, c.Role = part.Name, part.Name, part.Role
		isLeafOfThatName := func(other script.Part) bool { return other.Name == part.Name && other.Role != "signal" }
		switch {
		case part.Role == "value":
			c.Role = "scorer" // which takes digits too
		case part.Role == "signal" && slices.ContainsFunc(parts, isLeafOfThatName):
			c.Key = "signal " + part.Name
		case strings.HasPrefix(part.Name, blob.KindRequestState.String()+" "):
			c.Letters, c.Default = "SF", "S" // a body answers at once
		}
		// A leaf that is both an action and a condition takes the fewer letters.
		if i := slices.IndexFunc(controls, func(other Control) bool { return other.Key == c.Key }); i < 0 {
			controls = append(controls, c)
		} else if controls[i].Role == "action" {
			controls[i] = c
		}
	}
	return controls, err
}

// letterIn passes over a letter that was chosen before an edit gave the leaf another role.
func (c Control) letterIn(tick Tick) string {
	if letter := tick.Results[c.Key]; len(letter) == 1 && strings.Contains(c.Letters, letter) {
		return letter
	}
	return c.Default
}

func scriptOf(controls []Control, ticks []Tick) script.Script {
	s := script.Script{}
	for _, c := range controls {
		if c.Role == "signal" {
			continue
		}
		var letters strings.Builder
		for _, tick := range ticks {
			letters.WriteString(c.letterIn(tick))
		}
		s[c.Name] = cmp.Or(letters.String(), c.Default)
	}
	return s
}
