package recording

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/thicket/thicket/workbench/internal/picture"
)

// Recording is all that a file holds.
type Recording struct {
	Trees    []picture.Tree    `json:"trees"`
	Machines []picture.Machine `json:"machines"`
	Agents   []*Agent          `json:"agents"`
}

// Agent has at least one frame.
type Agent struct {
	Name   string          `json:"name"`
	Gone   bool            `json:"gone"`
	Frames []picture.Frame `json:"frames"`
}

// Open reads a file. Whatever it returns, the page can draw.
func Open(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	recorded, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return recorded, nil
}

var errForeign = errors.New("it is not a recording of agents")

// readHeader returns the length of the body.
func readHeader(in *bufio.Reader) (size int64, err error) {
	first, _ := in.ReadSlice('\n') // the checks below cover a file that ends early
	rest, ours := strings.CutPrefix(string(first), magic)
	if !ours {
		return 0, errForeign
	}
	var written int
	_, err = fmt.Sscanf(rest, "%d %d", &written, &size)
	switch {
	case written > version:
		return 0, fmt.Errorf("the recording has version %d, and this release reads up to version %d", written, version)
	case strings.HasSuffix(rest, "\r\n"):
		return 0, errors.New("the recording is damaged: it was copied as text, which changed its line ends")
	case err != nil || size < 0 || string(first) != string(header(int(size))):
		return 0, errors.New("the recording is damaged in its first line")
	}
	return size, nil
}

// Read is [Open] for a file's content.
func Read(file io.Reader) (*Recording, error) {
	in := bufio.NewReader(file)
	size, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	text, err := unpack(in, size)
	if err != nil {
		return nil, err
	}
	r := reader{agents: map[string]*Agent{}, nodes: map[string]int{}, machines: map[string]bool{}}
	r.Machines = []picture.Machine{}
	number := 0
	for data := range strings.Lines(text) {
		number++
		if err := r.add(data); err != nil {
			return nil, fmt.Errorf("the recording is damaged in line %d of its content: %w", number, err)
		}
	}
	if len(r.Agents) == 0 {
		return nil, errors.New("the recording holds no frames: no agent was recorded through an Update")
	}
	return &r.Recording, nil
}

func unpack(in io.Reader, size int64) (string, error) {
	if size == 0 {
		return "", nil
	}
	body := &io.LimitedReader{R: in, N: size}
	var text strings.Builder
	plain, err := gzip.NewReader(body)
	if err == nil {
		_, err = io.Copy(&text, io.LimitReader(plain, maxBytes+1))
	}
	ended := err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	switch {
	case text.Len() > maxBytes:
		return "", fmt.Errorf("the recording is larger than the limit of %d MiB before compression", maxBytes>>20)
	case ended && body.N > 0:
		return "", fmt.Errorf("the recording is damaged: its last %d bytes are missing", body.N)
	case err != nil:
		return "", fmt.Errorf("the recording is damaged: %w", err)
	}
	return text.String(), nil
}

type reader struct {
	Recording
	agents map[string]*Agent
	// nodes counts those of each tree. Both maps are by version.
	nodes    map[string]int
	machines map[string]bool
}

// maxLine is several times the picture of the largest tree.
const maxLine = 32 << 20

func (r *reader) add(data string) error {
	if len(data) > maxLine {
		return fmt.Errorf("it is longer than %d MiB", maxLine>>20)
	}
	var l line
	if err := json.Unmarshal([]byte(data), &l); err != nil {
		return err
	}
	switch {
	case l.Tree != nil:
		return r.addTree(l.Tree)
	case l.Machine != nil:
		return r.addMachine(l.Machine)
	case l.Agent != "" && l.Frame != nil:
		return r.addFrame(l.Agent, l.Frame)
	case l.Agent == "" || !l.Gone:
		return errors.New("it holds no tree, machine or frame")
	case r.agents[l.Agent] != nil: // its frames may have been dropped for their age
		r.agents[l.Agent].Gone = true
	}
	return nil
}

func (r *reader) addFrame(name string, f *picture.Frame) error {
	if err := r.checkFrame(f); err != nil {
		return fmt.Errorf("frame %d of %s: %w", f.Number, name, err)
	}
	agent := r.agents[name]
	if agent == nil {
		agent = &Agent{Name: name}
		r.agents[name], r.Agents = agent, append(r.Agents, agent)
	}
	// After a rollback, a frame that is played again replaces those that were undone.
	kept := len(agent.Frames)
	for kept > 0 && agent.Frames[kept-1].Number >= f.Number {
		kept--
	}
	agent.Frames, agent.Gone = append(agent.Frames[:kept], *f), false
	return nil
}
