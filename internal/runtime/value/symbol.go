package value

import (
	"strings"
	"sync"
	"sync/atomic"
)

// Symbol is interned text. The numbers hold for this process only; 0 is "".
type Symbol uint32

var symbols struct {
	sync.RWMutex
	byText map[string]Symbol
	// texts only grows, so readers need no lock.
	texts atomic.Pointer[[]string]
}

// A package's variables are set before its importers', so those may call Intern.
func init() {
	symbols.byText = map[string]Symbol{"": 0}
	symbols.texts.Store(&[]string{""})
}

// Intern returns the symbol for text.
func Intern(text string) Symbol {
	symbols.RLock()
	s, known := symbols.byText[text]
	symbols.RUnlock()
	if known {
		return s
	}
	symbols.Lock()
	defer symbols.Unlock()
	if s, known = symbols.byText[text]; !known {
		own := strings.Clone(text)
		texts := append(*symbols.texts.Load(), own)
		s = Symbol(len(texts) - 1)
		symbols.byText[own] = s
		symbols.texts.Store(&texts)
	}
	return s
}

// String returns the symbol's text, or "" for a number that Intern never gave.
func (s Symbol) String() string {
	if texts := *symbols.texts.Load(); uint64(s) < uint64(len(texts)) {
		return texts[s]
	}
	return ""
}
