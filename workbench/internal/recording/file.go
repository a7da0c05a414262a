package recording

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/thicket/thicket/internal/base/atomicfile"
)

// chunk is one gzip stream.
type chunk struct {
	packed []byte
	// size is what it counts against the limit.
	size int
	// needs are the versions of the trees and machines that its frames refer to.
	needs map[string]bool
}

// Target is where a recording goes.
type Target struct {
	path string
	// writer, if set, gets the whole recording at its end, since it cannot take back old frames.
	writer io.Writer
}

// ToFile returns a target that is kept up to date.
func ToFile(path string) Target { return Target{path: path} }

// ToWriter returns a target that is written once.
func ToWriter(w io.Writer) Target { return Target{path: "the recording", writer: w} }

// file is a recording on disk. It keeps its chunks in memory too, so that it can
// write itself anew without the oldest.
type file struct {
	Target
	limit int
	// pictures hold one tree or machine each, by version.
	pictures map[string]chunk
	chunks   []chunk
	packer   *gzip.Writer

	// What is on disk, if it is not stale.
	stale          bool
	written        map[string]bool
	size, bodySize int
}

// create makes room at the path, and writes a recording without frames.
func create(to Target, limit int) (*file, error) {
	if limit < minBytes || limit > maxBytes {
		return nil, fmt.Errorf("the size of a recording must be from %d KiB to %d MiB, not %d bytes", minBytes>>10, maxBytes>>20, limit)
	}
	f := &file{Target: to, limit: limit, pictures: map[string]chunk{}, packer: gzip.NewWriter(nil)}
	var err error
	if to.writer == nil {
		err = setAside(to.path)
	}
	if err == nil {
		err = f.rewrite()
	}
	if errors.Is(err, errors.ErrUnsupported) {
		err = fmt.Errorf("%w; where there are no files, as in a browser, use RecordTo", err)
	}
	return f, err
}

// setAside keeps the last run's recording, which may show why that run ended.
func setAside(path string) error {
	old, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	info, err := old.Stat()
	if err != nil {
		return errors.Join(err, old.Close())
	}
	size, why := readHeader(bufio.NewReader(old))
	_ = old.Close() // it was only read
	switch {
	case info.Mode().IsRegular() && (info.Size() == 0 || why == nil && size == 0):
		return nil
	case errors.Is(why, errForeign):
		return fmt.Errorf("%s will not be overwritten: %w", path, why)
	}
	return os.Rename(path, path+".old")
}

func encode(text *bytes.Buffer, l line) {
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(l) // pictures hold nothing that JSON lacks
}

func (f *file) pack(text []byte) chunk {
	var packed bytes.Buffer
	f.packer.Reset(&packed)
	_, _ = f.packer.Write(text) // a buffer takes anything
	_ = f.packer.Close()
	return chunk{packed: packed.Bytes(), size: max(len(text), packed.Len())}
}

func (f *file) addPicture(version string, l line) {
	var text bytes.Buffer
	encode(&text, l)
	f.pictures[version] = f.pack(text.Bytes())
}

// extend returns what must follow the written pictures for a chunk to be read, and its size.
func (f *file) extend(c chunk) (packed []byte, size int) {
	for version := range c.needs {
		if !f.written[version] {
			f.written[version] = true
			packed, size = append(packed, f.pictures[version].packed...), size+f.pictures[version].size
		}
	}
	return append(packed, c.packed...), size + c.size
}

// add writes frames, whose pictures must have been added. After an error, the next call tries again.
func (f *file) add(c chunk) error {
	f.chunks = append(f.chunks, c)
	packed, size := f.extend(c)
	if f.stale || f.size+size > f.limit {
		return f.rewrite()
	}
	if f.writer != nil {
		f.size += size
		return nil
	}
	out, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return f.rewrite() // someone has taken the file away
	}
	_, err = out.WriteAt(packed, int64(len(header(0))+f.bodySize))
	f.size, f.bodySize = f.size+size, f.bodySize+len(packed)
	if err == nil {
		_, err = out.WriteAt(header(f.bodySize), 0)
	}
	err = errors.Join(err, out.Close())
	f.stale = err != nil
	return err
}

// rewrite keeps the latest chunks, and leaves a quarter of the limit free for appending.
func (f *file) rewrite() error {
	f.stale, f.written, f.size = true, map[string]bool{}, len(header(0))
	first := len(f.chunks)
	for ; first > 0; first-- {
		_, size := f.extend(f.chunks[first-1])
		f.size += size
		if f.size > f.limit {
			break
		}
		if f.size > f.limit/4*3 && first < len(f.chunks) {
			break
		}
	}
	tooLarge := first > 0 && first == len(f.chunks)
	f.chunks = append([]chunk(nil), f.chunks[first:]...)
	if tooLarge {
		return fmt.Errorf("%s: the agents' trees leave no room for frames within %d bytes", f.path, f.limit)
	}

	body := f.body()
	var err error
	if f.writer == nil {
		err = atomicfile.Write(atomicfile.File{Path: f.path, Data: append(header(len(body)), body...)})
	}
	f.stale, f.bodySize = err != nil, len(body)
	return err
}

// body returns all chunks with their pictures, and takes them for written.
func (f *file) body() (body []byte) {
	f.written, f.size = map[string]bool{}, len(header(0))
	for _, c := range f.chunks {
		packed, size := f.extend(c)
		body, f.size = append(body, packed...), f.size+size
	}
	return body
}

func (f *file) finish() error {
	if f.writer == nil {
		return nil
	}
	body := f.body()
	_, err := f.writer.Write(append(header(len(body)), body...))
	return err
}
