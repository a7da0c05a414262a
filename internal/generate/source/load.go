package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
)

// unit is the package's code, parsed and type-checked.
type unit struct {
	fset *token.FileSet
	// built are the files of a build for linux/amd64 without tags, whatever the
	// machine. Others are those for other builds, and tests the _test.go files.
	built, others, tests []*ast.File
	pkg                  *types.Package
	info                 *types.Info
	imported             map[string]*packages.Package
	// typeErrors count only where they spoil a leaf, since the package is checked
	// without its generated file.
	typeErrors []types.Error
	problems   bake.Problems
}

// Load reads the package in a folder. ByHand, which may be nil, lists what the
// game registers itself. Mistakes in the package come as a [bake.Problems].
func Load(ctx context.Context, dir string, byHand *catalog.List) (*Package, error) {
	u := &unit{fset: token.NewFileSet()}
	if err := u.parse(dir); err != nil {
		return nil, err
	}
	ecs, err := u.chooseECS()
	if err != nil {
		return nil, err
	}
	if err := u.check(ctx, dir, ecs); err != nil {
		return nil, err
	}
	p := &Package{Types: u.pkg, ECS: ecs, Names: newNames(u.pkg, u.tests)}
	p.describer = &describer{ecs: ecs, names: p.Names, byHand: cmp.Or(byHand, &catalog.List{}), enums: map[*types.Named]*Enum{}, singles: map[string]bool{}, unit: u}
	p.Names.Import(ecs.BT, "bt")
	p.declared = p.readCalls()
	(&reader{Package: p}).read()
	if len(u.problems) > 0 {
		return nil, u.problems.Sorted()
	}
	return p, nil
}

func (u *unit) position(pos token.Pos) blob.Position {
	at := u.fset.PositionFor(pos, false)
	return blob.Position{File: at.Filename, Line: at.Line, Column: at.Column}
}

func (u *unit) errorf(pos token.Pos, format string, args ...any) {
	u.problems.Addf(bake.Error, u.position(pos), format, args...)
}

// inEveryBuild reports whether the generated file, which has no build tags, may refer to an object.
func (u *unit) inEveryBuild(o types.Object) bool {
	return o.Pkg() != u.pkg || slices.ContainsFunc(u.built, func(f *ast.File) bool { return f.FileStart <= o.Pos() && o.Pos() < f.FileEnd })
}

func (u *unit) parse(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	plain := build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc", CgoEnabled: true, ReleaseTags: build.Default.ReleaseTags}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || name == OutputFile || name[0] == '.' || name[0] == '_' {
			continue
		}
		file, err := parser.ParseFile(u.fset, filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		matches, matchErr := plain.MatchFile(dir, name)
		syntaxErrors, _ := errors.AsType[scanner.ErrorList](err)
		switch {
		case file == nil:
			return err
		case strings.HasSuffix(name, "_test.go"):
			u.tests = append(u.tests, file)
		case !matches && matchErr == nil:
			u.others = append(u.others, file)
		case len(syntaxErrors) > 0:
			at := syntaxErrors[0].Pos
			u.problems.Addf(bake.Error, blob.Position{File: at.Filename, Line: at.Line, Column: at.Column}, "%s", syntaxErrors[0].Msg)
		case matchErr != nil:
			return matchErr
		case len(u.built) > 0 && file.Name.Name != u.built[0].Name.Name:
			u.errorf(file.Name.Pos(), "this file is in package %s, but %s is in package %s", file.Name, u.position(u.built[0].Pos()).File, u.built[0].Name)
		default:
			u.built = append(u.built, file)
		}
	}
	if len(u.problems) > 0 {
		return u.problems
	}
	if len(u.built) == 0 {
		return errors.New("this folder has no Go file without build tags; run thicket generate in the folder of the game's package")
	}
	u.others = slices.DeleteFunc(u.others, func(f *ast.File) bool { return f.Name.Name != u.built[0].Name.Name || isIgnored(f) })
	return nil
}

func isIgnored(f *ast.File) bool {
	return slices.ContainsFunc(f.Comments, func(g *ast.CommentGroup) bool {
		return slices.ContainsFunc(g.List, func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == "//go:build ignore" })
	})
}

// importsOf returns where files first import each path.
func importsOf(files []*ast.File) map[string]token.Pos {
	found := map[string]token.Pos{}
	for _, f := range files {
		for _, spec := range f.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); !found[path].IsValid() {
				found[path] = spec.Pos()
			}
		}
	}
	return found
}

// chooseECS goes by the imports, first by those of the files with directives.
func (u *unit) chooseECS() (ECS, error) {
	marked := slices.DeleteFunc(slices.Clone(u.built), func(f *ast.File) bool { return len(directivesIn(f.Comments...)) == 0 })
	for _, files := range [][]*ast.File{marked, u.built, u.others} {
		imports := importsOf(files)
		place := func(e ECS) token.Pos { return cmp.Or(imports[e.BT], imports[e.Systems], imports[e.Native]) }
		switch arche, ark := place(Arche), place(Ark); {
		case arche.IsValid() && ark.IsValid():
			u.errorf(ark, "this import is for Ark, but the one at %s is for arche; keep the leaves for each in a package of their own", u.position(arche))
			return ECS{}, u.problems
		case arche.IsValid():
			return Arche, nil
		case ark.IsValid():
			return Ark, nil
		}
	}
	u.errorf(u.built[0].Name.Pos(), "the package does not show which ECS it is for; add import _ %q for arche, or import _ %q for Ark", Arche.BT, Ark.BT)
	return ECS{}, u.problems
}

// check type-checks the package against the export data of its imports. The go
// command is not asked to build the package itself, so the old output does not matter.
func (u *unit) check(ctx context.Context, dir string, ecs ECS) error {
	self, err := packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: packages.NeedName}, ".")
	if err != nil || len(self) != 1 {
		return fmt.Errorf("the go command cannot read the package; is it in a module with a tidy go.mod? %w", cmp.Or(err, errors.New("none was found")))
	}
	// Files for other builds come last, so that what they declare again is dropped.
	files := slices.Concat(u.built, u.others)
	paths := importsOf(files)
	paths[ecs.BT] = token.NoPos
	patterns := slices.DeleteFunc(slices.Sorted(maps.Keys(paths)), func(path string) bool {
		return path == "C" || path == "" || path == "all" || path == "std" || strings.Contains(path, "...") || strings.Contains(path, "=")
	})
	const mode = packages.NeedName | packages.NeedTypes | packages.NeedImports | packages.NeedDeps | packages.NeedExportFile
	loaded, err := packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: mode, Fset: u.fset}, patterns...)
	if err != nil {
		return fmt.Errorf("the go command cannot read the package's imports: %w", err)
	}
	u.imported = map[string]*packages.Package{}
	for _, p := range loaded {
		u.imported[p.ID] = p
	}
	if _, err := u.Import(ecs.BT); err != nil {
		return fmt.Errorf("cannot read %s; run go mod tidy: %w", ecs.BT, err)
	}
	u.info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	config := types.Config{Importer: u, FakeImportC: true, Sizes: types.SizesFor("gc", "amd64"), Error: func(err error) {
		if typeErr, ok := errors.AsType[types.Error](err); ok {
			u.typeErrors = append(u.typeErrors, typeErr)
		}
	}}
	u.pkg, _ = config.Check(self[0].PkgPath, u.fset, files, u.info) // the errors are in typeErrors
	return nil
}

// Import implements [types.Importer].
func (u *unit) Import(path string) (*types.Package, error) {
	switch p := u.imported[path]; {
	case path == "unsafe":
		return types.Unsafe, nil
	case p == nil:
		return nil, errors.New("it was not found")
	case len(p.Errors) > 0 && (p.Types == nil || p.Types.Scope().Len() == 0):
		return nil, errors.New(p.Errors[0].Msg)
	default:
		return p.Types, nil
	}
}

// valid reports whether the types in a declaration are known, and says why if they are not.
func (u *unit) valid(decl ast.Node, all ...types.Type) bool {
	known := func(t types.Type) bool { return t.Underlying() != types.Typ[types.Invalid] }
	if !slices.ContainsFunc(all, func(t types.Type) bool { return !everyPart(t, known) }) {
		return true
	}
	cause := slices.IndexFunc(u.typeErrors, func(e types.Error) bool { return decl.Pos() <= e.Pos && e.Pos < decl.End() })
	if cause < 0 {
		cause = slices.IndexFunc(u.typeErrors, func(e types.Error) bool { return strings.HasPrefix(e.Msg, "could not import") })
	}
	if cause < 0 {
		u.errorf(decl.Pos(), "a type here has an error in its own declaration; go vet shows where")
	} else {
		u.errorf(u.typeErrors[cause].Pos, "%s", u.typeErrors[cause].Msg)
	}
	return false
}
