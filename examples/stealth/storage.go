//go:build !js

package main

import (
	"os"
	"path/filepath"
)

func savePath() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "thicket-stealth", "quick.save"), err
}

func readSave() ([]byte, error) {
	path, err := savePath()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// writeSave keeps the old save until the new one is whole.
func writeSave(file []byte) error {
	path, err := savePath()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", file, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
