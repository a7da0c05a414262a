package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/btcpp"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/blob"
)

// maxBakedSize leaves room for what the largest bake can write.
const maxBakedSize = 1 << 30

// session is the state of one call of Load.
type session struct {
	Loader
	Result
	overlay map[string][]byte
	// files holds what each key gave, so that a file is read once. It is nil after a failure.
	files   map[string]*bake.File
	decoded map[*bake.File]*blob.Store
	// xml holds the files of BehaviorTree.CPP, which stay empty until all are read together.
	xml []xmlFile
	// open lists the files that are being read, includers first.
	open []input
}

type xmlFile struct {
	in   input
	src  *bake.Source
	file *bake.File
}

func newSession(l Loader) *session {
	s := &session{Loader: l, overlay: map[string][]byte{}, files: map[string]*bake.File{}, decoded: map[*bake.File]*blob.Store{}}
	s.sources = map[string][]byte{}
	for name, data := range l.Overlay {
		s.overlay[s.locate(name).key()] = data
	}
	return s
}

func (s *session) add(in input) {
	f, err := s.read(in)
	if err != nil {
		s.Problems.Addf(bake.Error, blob.Position{File: in.name}, "%v", err)
	}
	if f != nil && !slices.Contains(s.Files, f) {
		s.Files = append(s.Files, f)
	}
}

// read returns nil for a file that is skipped or has been reported.
func (s *session) read(in input) (*bake.File, error) {
	if f, known := s.files[in.key()]; known {
		return f, nil
	}
	s.Read = append(s.Read, in.name)
	skip := func() (*bake.File, error) {
		s.Read = s.Read[:len(s.Read)-1]
		return nil, nil
	}
	data, err := s.content(in)
	if errors.Is(err, errTooLarge) && in.optional {
		s.Problems.Addf(bake.Note, blob.Position{File: in.name}, "skipped: %v", err)
		return skip()
	} else if err != nil {
		return nil, err
	}
	if isBaked(data) {
		return s.decode(in, data)
	}
	src, err := bake.NewSource(in.name, data)
	if err != nil {
		return nil, cmp.Or(nameUnread(data), err)
	}
	src.FS, src.Path = in.fsys, in.path
	format := s.detect(src.Text)
	switch {
	case format == nil && in.optional:
		return skip()
	case format == nil && strings.HasSuffix(in.path, ".btb"):
		return s.decode(in, data)
	case format == nil && bytes.HasPrefix(bytes.TrimSpace(src.Text), []byte("<")):
		return nil, cmp.Or(nameUnread(src.Text), errors.New("this XML is not a BehaviorTree.CPP file"))
	case format == nil:
		format = native.Format{} // whose messages say what is missing
	}
	if _, isXML := format.(btcpp.Format); isXML {
		f := &bake.File{}
		s.files[in.key()], s.xml = f, append(s.xml, xmlFile{in, src, f})
		return f, nil
	}
	if _, isNative := format.(native.Format); isNative {
		s.sources[src.Name] = src.Text
	}
	f, problems := format.Read(src)
	if _, isNative := format.(native.Format); isNative && problems.Err() != nil {
		if err := cmp.Or(nameUnread(src.Text), nameUnread(data)); err != nil {
			return nil, err
		}
	}
	s.Problems = append(s.Problems, problems...)
	if f != nil {
		s.open = append(s.open, in)
		s.include(in, f)
		s.open = s.open[:len(s.open)-1]
	}
	s.files[in.key()] = f
	return f, nil
}

// readXML fills in the files of BehaviorTree.CPP.
func (s *session) readXML() {
	sources := make([]*bake.Source, len(s.xml))
	for i, x := range s.xml {
		sources[i] = x.src
	}
	files, problems := btcpp.Format{}.ReadAll(sources...)
	s.Problems = append(s.Problems, problems...)
	for i, x := range s.xml {
		if files[i] == nil {
			s.Files = slices.DeleteFunc(s.Files, func(f *bake.File) bool { return f == x.file })
			continue
		}
		*x.file = *files[i]
		s.include(x.in, x.file)
	}
}

func isBaked(data []byte) bool { return bytes.HasPrefix(data, []byte(blob.Magic[:4])) }

func (s *session) decode(in input, data []byte) (*bake.File, error) {
	store, err := blob.Decode(data)
	if err != nil {
		return nil, err
	}
	f := bake.Unbake(store)
	s.files[in.key()], s.decoded[f] = f, store
	return f, nil
}

func (s *session) detect(text []byte) bake.Format {
	for _, format := range slices.Concat(s.Formats, builtIn) {
		if format.Detect(text) {
			return format
		}
	}
	return nil
}

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", bake.MaxFileSize>>20)

func (s *session) content(in input) (data []byte, err error) {
	if data, ok := s.overlay[in.key()]; ok {
		return data, nil
	}
	// Opening a pipe blocks, which only the user may ask for.
	if info, err := fs.Stat(in.fsys, in.path); err == nil && !info.Mode().IsRegular() && (info.IsDir() || !in.named) {
		return nil, errors.New("not a regular file")
	}
	f, err := in.fsys.Open(in.path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	var buffer bytes.Buffer
	_, err = buffer.ReadFrom(io.LimitReader(f, bake.MaxFileSize+1))
	if err == nil && buffer.Len() > bake.MaxFileSize {
		if !isBaked(buffer.Bytes()) {
			return nil, errTooLarge
		}
		_, err = buffer.ReadFrom(io.LimitReader(f, maxBakedSize))
	}
	return buffer.Bytes(), withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// include fills in the includes of f. One that fails becomes an empty file.
func (s *session) include(from input, f *bake.File) {
	for i := range f.Includes {
		include := &f.Includes[i]
		if include.File != nil { // the format has read it
			for _, t := range include.File.Trees {
				if !slices.Contains(s.Read, t.Position.File) {
					s.Read = append(s.Read, t.Position.File)
				}
			}
			continue
		}
		var err error
		if include.File, err = s.readIncluded(from, include.Path); err != nil {
			s.Problems.Addf(bake.Error, include.Position, "cannot include %q: %v", include.Path, err)
		}
		if include.File == nil {
			include.File = &bake.File{}
		}
	}
}

func (s *session) readIncluded(from input, relative string) (*bake.File, error) {
	relative = strings.ReplaceAll(relative, `\`, "/")
	in := from.child(path.Dir(from.name), path.Dir(from.path), relative)
	switch start := slices.IndexFunc(s.open, func(other input) bool { return other.key() == in.key() }); {
	case path.IsAbs(relative) || strings.Index(relative, ":/") == 1:
		return nil, errors.New("the path must be relative")
	case !fs.ValidPath(in.path):
		return nil, errors.New("the path leaves the folder that may be read")
	case start >= 0:
		var cycle []string
		for _, includer := range s.open[start:] {
			cycle = append(cycle, includer.name)
		}
		return nil, fmt.Errorf("the includes form a cycle: %s -> %s", strings.Join(cycle, " -> "), in.name)
	case len(s.open) == blob.MaxDepth:
		return nil, fmt.Errorf("includes nest deeper than the limit of %d", blob.MaxDepth)
	}
	return s.read(in)
}
