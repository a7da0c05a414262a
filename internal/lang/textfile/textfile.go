// Package textfile undoes what editors do to the text that they save.
package textfile

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
	"golang.org/x/text/encoding/unicode"
)

// Decode returns data as UTF-8 with "\n" line ends and no byte order mark. It
// takes UTF-8 and UTF-16. Bytes that are not valid UTF-8 are left in place.
func Decode(data []byte) ([]byte, error) {
	if order, isUTF16 := utf16Order(data); isUTF16 {
		if len(data)%2 != 0 {
			return nil, errors.New("the UTF-16 text ends in the middle of a character")
		}
		var err error
		data, err = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
		if err != nil {
			return nil, err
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
func utf16Order(data []byte) (_ unicode.Endianness, isUTF16 bool) {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.BigEndian, true
	case len(data) < 4:
		return unicode.BigEndian, false
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return unicode.BigEndian, true
	}
	return unicode.BigEndian, false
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
	// The end of the text also ends a comment.
	return jsonc.ToJSONInPlace(slices.Concat(text, []byte("\n*/")))[:len(text)]
}
