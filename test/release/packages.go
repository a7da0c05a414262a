package main

import (
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
)

const module = "github.com/thicket/thicket"

// listed is what go list says of a package.
type listed struct {
	ImportPath, Name, Dir, Export string
	Standard                      bool
	GoFiles, CgoFiles, Imports    []string
}

// short leaves the module's name out of an import path.
func short(path string) string { return strings.TrimPrefix(path, module+"/") }

func list(args ...string) (packages []listed, _ error) {
	cmd := exec.Command("go", append([]string{"list", "-json=ImportPath,Name,Dir,Export,Standard,GoFiles,CgoFiles,Imports"}, args...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// promisesNothing tells the packages of tests and examples, and the one for generated code.
func promisesNothing(path string) bool {
	return path == "compiled" || strings.HasPrefix(path, "test/") || strings.HasPrefix(path, "examples/")
}

// loadPublic returns the packages that other modules may rely on.
func loadPublic() (public []*types.Package, _ error) {
	all, err := list("-export", module+"/...")
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, p := range all {
		if p.Name == "main" || len(p.GoFiles) == 0 || strings.Contains(p.ImportPath+"/", "/internal/") || promisesNothing(short(p.ImportPath)) {
			continue
		}
		exports[p.ImportPath] = p.Export
		pkg, err := compiled.Import(p.ImportPath)
		if err != nil {
			return nil, err
		}
		public = append(public, pkg)
	}
	return public, nil
}
