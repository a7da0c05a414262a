package editor

import (
	"errors"
	"fmt"
)

// Saved is a file as a change has left it. Revision is empty if it is gone.
type Saved struct {
	Path     string `json:"path"`
	Text     string `json:"text"`
	Revision string `json:"revision"`
}

// Save makes changes, even ones that do not bake. It makes none if any file has
// another revision than its change expects. Should the disk fail on the way, it
// returns those that were made with the error.
func (e *Editor) Save(changes ...Change) (made []Saved, err error) {
	texts := map[string]string{}
	for _, c := range changes {
		if texts[c.Path], err = e.prepare(c); err != nil {
			return nil, err
		}
	}
	defer e.index.Store(nil)
	// Removals go last, so that a renamed file is never without a copy.
	for _, removing := range []bool{false, true} {
		for _, c := range changes {
			saved := Saved{Path: c.Path, Text: texts[c.Path]}
			switch {
			case c.Removed != removing:
				continue
			case removing:
				err = e.folder.Remove(c.Path, c.Revision)
			default:
				saved.Revision, err = e.folder.Write(c.Path, c.Revision, []byte(saved.Text))
			}
			if err != nil {
				return made, err
			}
			made = append(made, saved)
		}
	}
	return made, nil
}

// prepare returns the text that a change writes, if it may be made.
func (e *Editor) prepare(c Change) (text string, err error) {
	if _, err := e.folder.Resolve(c.Path); err != nil {
		return "", err
	}
	if c.Removed {
		if !e.isTreeFile(c.Path) {
			return "", fmt.Errorf("%s is not a tree file", c.Path)
		}
		return "", e.folder.Expect(c.Path, c.Revision)
	}
	if c.Original != nil {
		if !e.wouldList(c.Path, c.Original) || c.Revision != "" && !e.isTreeFile(c.Path) {
			return "", fmt.Errorf("%s would not be a tree file", c.Path)
		}
		return string(c.Original), e.folder.Expect(c.Path, c.Revision)
	}
	if !isNative(c.Path) || !e.isTreeFile(c.Path) {
		return "", errors.New("the name of a tree file must end in .bt.yaml")
	}
	written, err := c.write()
	if err != nil {
		return "", err
	}
	return written.Text, e.folder.Expect(c.Path, c.Revision)
}
