// Package strings has the name of one that the generated file imports.
package strings

type Shout string

func (s *Shout) UnmarshalText(text []byte) error {
	*s = Shout(text) + "!"
	return nil
}
