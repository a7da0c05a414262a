// Package face lets one of Thicket's packages reach the value behind a public
// type of another, without that becoming part of the public API.
package face

// Of is the face of a T. A public type embeds it under an unexported alias.
type Of[T any] struct {
	_     [0]func() // keeps == out of the public API
	inner *T
}

// New returns the face of inner.
func New[T any](inner *T) Of[T] { return Of[T]{inner: inner} }

func (f *Of[T]) unwrap() *T { return f.inner }

// Behind returns the value behind a public type.
func Behind[T any](public Public[T]) *T { return public.unwrap() }

// Public is a type that embeds the face of a T.
type Public[T any] interface{ unwrap() *T }
