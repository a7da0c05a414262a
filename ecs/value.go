package ecs

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Value lists the Go types of variables: bool, int, float, duration, entity,
// symbol, vec2 and vec3.
type Value interface {
	bool | int | float64 | time.Duration | ecs.Entity | Symbol | Vec2 | Vec3
}

// Vec2 is a variable of type vec2.
type Vec2 struct{ X, Y float64 }

// Vec3 is a variable of type vec3.
type Vec3 struct{ X, Y, Z float64 }

// Symbol is interned text, which compares like a number. The zero Symbol is "".
// Its number differs between processes, so encoders such as json and gob store its text.
type Symbol value.Symbol

// Intern returns the symbol for text. Symbols are never freed.
func Intern(text string) Symbol { return Symbol(value.Intern(text)) }

// String returns the symbol's text.
func (s Symbol) String() string { return value.Symbol(s).String() }

// MarshalText returns the symbol's text.
func (s Symbol) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText interns the text.
func (s *Symbol) UnmarshalText(text []byte) error {
	*s = Intern(string(text))
	return nil
}

// MarshalBinary is [Symbol.MarshalText] for encoders that ignore that, as gob does.
func (s Symbol) MarshalBinary() ([]byte, error) { return s.MarshalText() }

// UnmarshalBinary is [Symbol.UnmarshalText].
func (s *Symbol) UnmarshalBinary(text []byte) error { return s.UnmarshalText(text) }
