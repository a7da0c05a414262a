package load

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// input is a file to read.
type input struct {
	// name is for messages, and path is within fsys.
	name, path string
	fsys       fs.FS
	volume     string
	// named says that the user gave this very path.
	named bool
	// optional says that the file lies in a folder, and need not be a tree file.
	optional bool
}

func (in input) key() string { return in.volume + "/" + in.path }

// child returns the file at a relative path from a folder on the same file system.
func (in input) child(folderName, folderPath, relative string) input {
	return input{name: path.Join(folderName, relative), path: path.Join(folderPath, relative), fsys: in.fsys, volume: in.volume}
}

// locate finds a path that the user gave. The operating system's files are
// reached from their volume's root, so that an include may go up.
func (s *session) locate(name string) input {
	in := input{name: filepath.ToSlash(name), fsys: s.FS, named: true}
	if s.FS != nil {
		in.path = path.Clean(in.name)
		return in
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		absolute = name // there is no working directory, so reading will fail unless Overlay has it
	}
	in.volume = filepath.VolumeName(absolute)
	in.fsys = s.systemFS(in.volume + string(filepath.Separator))
	in.path = cmp.Or(strings.TrimPrefix(filepath.ToSlash(absolute[len(in.volume):]), "/"), ".")
	return in
}

var extensions = []string{".yaml", ".yml", ".json", ".jsonc", ".xml", ".btproj", ".b3", ".asset"}

// expand returns the file itself, or the files in a folder that may hold trees.
func (s *session) expand(name string) []input {
	root := s.locate(name)
	if _, overlaid := s.overlay[root.key()]; overlaid {
		return []input{root}
	}
	if info, err := fs.Stat(root.fsys, root.path); err != nil || !info.IsDir() {
		return []input{root}
	}
	var inputs []input
	// The function reports errors itself, and returns none.
	_ = fs.WalkDir(root.fsys, root.path, func(file string, entry fs.DirEntry, err error) error {
		relative := strings.TrimPrefix(file+"/", root.path+"/")
		in, base := root.child(root.name, root.path, relative), strings.ToLower(path.Base(file))
		switch hidden := file != root.path && (base[0] == '.' || base == "node_modules"); {
		case err != nil:
			s.Problems.Addf(bake.Error, blob.Position{File: in.name}, "%v", withoutPath(err))
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && slices.Contains(extensions, path.Ext(base)):
			in.optional = !strings.HasSuffix(strings.TrimSuffix(base, path.Ext(base)), ".bt")
			inputs = append(inputs, in)
		}
		return nil
	})
	return inputs
}
