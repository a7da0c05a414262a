// Package textfile undoes what editors do to the text that they save.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode returns data as UTF-8 with "\n" line ends and no byte order mark. It
// takes UTF-8 and UTF-16. Bytes that are not valid UTF-8 are left in place.
func Decode(data []byte) ([]byte, error) {
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return nil, errors.New("the UTF-16 text ends in the middle of a character")
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		data = make([]byte, 0, len(units))
		for _, r := range utf16.Decode(units) {
			data = utf8.AppendRune(data, r)
		}
	}
	for bytes.HasPrefix(data, []byte("\ufeff")) {
		data = data[len("\ufeff"):]
	}
	data = bytes.TrimSuffix(data, []byte{0x1a}) // the end-of-file mark of DOS
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data, nil
}

// utf16Order knows UTF-16 by its mark, or else by two ASCII characters at the start.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return binary.BigEndian
	case len(data) < 4:
		return nil
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return binary.LittleEndian
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return binary.BigEndian
	}
	return nil
}

// Place returns the line and the column, in characters, of a byte offset.
// Both count from 1.
func Place(text []byte, offset int) (line, column int) {
	before := text[:min(max(offset, 0), len(text))]
	start := bytes.LastIndexByte(before, '\n') + 1
	return 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[start:])
}

// PlainJSON returns a copy of text with blanks in place of comments and
// trailing commas, so that offsets and lines stay as they were.
func PlainJSON(text []byte) []byte {
	out := bytes.Clone(text)
	comma := -1
	for i := 0; i < len(out); i++ {
		switch c := out[i]; {
		case c == '"':
			for i++; i < len(out) && out[i] != '"'; i++ {
				if out[i] == '\\' {
					i++
				}
			}
			comma = -1
		case bytes.HasPrefix(out[i:], []byte("//")):
			i = blankThrough(out, i, "\n")
		case bytes.HasPrefix(out[i:], []byte("/*")):
			i = blankThrough(out, i, "*/")
		case c == ',':
			comma = i
		case (c == '}' || c == ']') && comma >= 0:
			out[comma], comma = ' ', -1
		case c > ' ':
			comma = -1
		}
	}
	return out
}

// blankThrough blanks the comment at start and returns the index of its last byte.
func blankThrough(text []byte, start int, closer string) int {
	end := len(text)
	if n := bytes.Index(text[start+2:], []byte(closer)); n >= 0 {
		end = start + 2 + n + len(closer)
	}
	for i := start; i < end; i++ {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
	return end - 1
}
