// Package atomicfile replaces files so that nobody sees one half written.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// File is the new content of a path.
type File struct {
	Path string
	Data []byte
}

// Write replaces the files, and none until all have been written in full. A
// symbolic link is followed, and a file keeps its permissions.
func Write(files ...File) error {
	var commits []func() error
	for _, f := range files {
		commit, discard, err := stagePath(f)
		if err != nil {
			return describe(f.Path, err)
		}
		defer discard()
		commits = append(commits, commit)
	}
	for i, commit := range commits {
		if err := commit(); err != nil {
			return describe(files[i].Path, err)
		}
	}
	return nil
}

func describe(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without the temporary name
	}
	return fmt.Errorf("%s: cannot write: %w", path, err)
}

func stagePath(f File) (commit func() error, discard func(), err error) {
	old, statErr := os.Stat(f.Path)
	switch {
	case statErr != nil:
	case old.IsDir():
		return nil, nil, errors.New("it is a folder")
	case !old.Mode().IsRegular():
		// A device or a pipe must not be replaced.
		return func() error { return os.WriteFile(f.Path, f.Data, 0) }, func() {}, nil
	}
	if target, err := filepath.EvalSymlinks(f.Path); err == nil {
		f.Path = target
	}
	root, err := os.OpenRoot(filepath.Dir(f.Path))
	if err != nil {
		return nil, nil, err
	}
	commit, remove, err := Stage(root, filepath.Base(f.Path), f.Data)
	if err != nil {
		_ = root.Close() // nothing in it has changed
		return nil, nil, err
	}
	return commit, func() {
		remove()
		_ = root.Close() // it holds no data
	}, nil
}

// Stage writes data beside a file under root, with that file's permissions.
// Commit then puts it in the file's place. Discard must be called in any case.
func Stage(root *os.Root, file string, data []byte) (commit func() error, discard func(), err error) {
	name := filepath.Join(filepath.Dir(file), ".thicket-"+rand.Text())
	temp, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, nil, err
	}
	discard = func() { _ = root.Remove(name) } // it is gone after a commit
	_, err = temp.Write(data)
	if old, statErr := root.Stat(file); err == nil && statErr == nil {
		err = temp.Chmod(old.Mode().Perm())
	}
	err = errors.Join(err, temp.Sync(), temp.Close())
	if err != nil {
		discard()
		return nil, nil, err
	}
	return func() error {
		return replace(func() error { return root.Rename(name, file) }, isInUse, patience)
	}, discard, nil
}

// patience is how long a game, an editor or a virus scanner may keep a file open.
const patience = 2 * time.Second

// replace renames until the target is no longer in use. Its error names no file.
func replace(rename func() error, inUse func(error) bool, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, patience/10) {
		err := rename()
		if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
			err = linkErr.Err
		}
		if err == nil || !inUse(err) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another program may have it open: %w", err)
		}
		time.Sleep(pause)
	}
}

// isInUse says whether Windows refused because a file is open. Other systems replace such a file.
func isInUse(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}
