package script

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/textfile"
)

// Script gives one agent's leaves their results, by name: a letter for each
// tick, of which the last repeats. S, F and R stand for success, failure and
// running. A scorer or a value has a digit for each tick, and a signal is raised at each S.
type Script map[string]string

// Parse reads a JSON object, or an array of them with one for each agent.
func Parse(name string, data []byte) ([]Script, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p := parser{name: name, text: textfile.PlainJSON(text)}
	p.tokens = json.NewDecoder(bytes.NewReader(p.text))
	scripts, err := p.file()
	if err = errors.Join(append(p.problems, err)...); err != nil {
		return nil, err
	}
	return scripts, nil
}

type parser struct {
	name   string
	text   []byte
	tokens *json.Decoder
	// start is where the latest token begins.
	start    int
	problems []error
}

const (
	example     = `{"IsHungry": "FSS", "Eat": "RRS"}`
	maxProblems = 20
)

func (p *parser) errorf(format string, args ...any) error {
	line, column := textfile.Place(p.text, p.start)
	return fmt.Errorf("%s: %s", blob.Position{File: p.name, Line: line, Column: column}, fmt.Sprintf(format, args...))
}

func (p *parser) next() (json.Token, error) {
	p.start = len(p.text) - len(bytes.TrimLeft(p.text[p.tokens.InputOffset():], " \t\n,:"))
	token, err := p.tokens.Token()
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, p.errorf("the file ends too soon; a script looks like %s", example)
	case err != nil:
		return nil, p.errorf("not valid JSON: %v", err)
	}
	return token, nil
}

func (p *parser) file() (scripts []Script, err error) {
	token, err := p.next()
	list := token == json.Delim('[')
	if list {
		token, err = p.next()
	}
	for err == nil && token != json.Delim(']') {
		if token != json.Delim('{') {
			return nil, p.errorf("expected a script, such as %s", example)
		}
		scripts = append(scripts, Script{})
		if err = p.fill(scripts[len(scripts)-1]); err != nil || !list {
			break
		}
		token, err = p.next()
	}
	if err != nil {
		return nil, err
	}
	if len(scripts) == 0 {
		return nil, p.errorf("the array is empty; it needs a script for each agent")
	}
	if rest := bytes.TrimSpace(p.text[p.tokens.InputOffset():]); len(rest) > 0 {
		p.start = bytes.LastIndex(p.text, rest)
		return nil, p.errorf("text follows the script; put the scripts of several agents in an array")
	}
	return scripts, nil
}

// fill reads an object whose opening brace has been read.
func (p *parser) fill(script Script) error {
	for len(p.problems) < maxProblems {
		token, err := p.next()
		leaf, more := token.(string)
		if !more {
			return err
		}
		if _, twice := script[leaf]; twice {
			p.problems = append(p.problems, p.errorf("%q has two scripts", leaf))
		}
		if token, err = p.next(); err != nil {
			return err
		}
		letters, isText := token.(string)
		if !isText {
			return p.errorf(`the script of %q must be text, such as "RRS"`, leaf)
		}
		if err := checkLetters(leaf, letters, anyLeaf); err != nil {
			p.problems = append(p.problems, p.errorf("%v", err))
		}
		script[leaf] = letters
	}
	return errors.New(p.name + ": too many problems")
}

// role is what a name stands for, and which letters it takes.
type role struct{ noun, letters, spelled string }

var (
	anyLeaf   = role{"a script", "SFR0123456789", "S, F or R, or digits for a scorer"}
	action    = role{"an action", "SFR", "S, F or R"}
	condition = role{"a condition", "SF", "S or F"}
	scorer    = role{"a scorer", "0123456789", "a digit"}
	figure    = role{"a value", "0123456789F", "a digit, or F for no value"}
	signal    = role{"a signal", "SF", "S to raise it or F not to"}
)

func checkLetters(leaf, letters string, r role) error {
	if letters == "" {
		return fmt.Errorf("the script of %q is empty; %s takes %s", leaf, r.noun, r.spelled)
	}
	for tick, letter := range letters {
		if !strings.ContainsRune(r.letters, letter) {
			return fmt.Errorf("%q has %q at tick %d, but %s takes %s", leaf, letter, tick, r.noun, r.spelled)
		}
	}
	return nil
}
