package value

import "fmt"

// Misuse is what a handle panics with when a leaf uses it wrongly.
type Misuse string

func (m Misuse) Error() string { return string(m) }

// PanicError turns a recovered value into an error.
func PanicError(value any) error {
	switch value := value.(type) {
	case Misuse:
		return value
	case error:
		return fmt.Errorf("panic: %w", value)
	}
	return fmt.Errorf("panic: %v", value)
}
