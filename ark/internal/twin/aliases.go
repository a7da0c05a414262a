package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/printer"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// aliased maps each package of test/either to the face that it stands for.
var aliased = map[string]string{"test/either/bt": "ecs", "test/either/systems": "systems", "test/either/treetest": "treetest"}

// staleAliases returns the content that each stale file of test/either should
// have. It reads the faces for Ark, which must be up to date.
func staleAliases(root string) (map[string][]byte, error) {
	stale := map[string][]byte{}
	for dir, face := range aliased {
		old, err := readGoFiles(filepath.Join(root, dir))
		if err != nil {
			return nil, err
		}
		for _, side := range []struct{ ecs, tag, face string }{{"arche", "!ark", face}, {"ark", "ark", faces[face]}} {
			a := aliases{byHand: old["by_hand_"+side.ecs+".go"], imports: map[string]bool{}}
			if err := a.addPackage(filepath.Join(root, side.face)); err != nil {
				return nil, err
			}
			want, err := format.Source(fmt.Appendf(nil,
				"%s%s. DO NOT EDIT.\n\n//go:build %s\n\npackage %s\n\nimport (\nface %q\n%s\n)\n\n%s",
				generated, side.face, side.tag, path.Base(dir), module+"/"+side.face,
				strings.Join(slices.Sorted(maps.Keys(a.imports)), "\n"), &a.text))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", dir, err)
			}
			if name := side.ecs + ".go"; string(want) != old[name] {
				stale[filepath.Join(root, dir, name)] = want
			}
		}
	}
	return stale, nil
}

// aliases collects declarations that give the names of the package "face" again.
type aliases struct {
	// byHand is source whose functions need no alias.
	byHand  string
	text    strings.Builder
	imports map[string]bool
	// file is the one being read.
	file *ast.File
}

func (a *aliases) addPackage(dir string) error {
	files, err := readGoFiles(dir)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		if a.file, err = parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), files[name], parser.SkipObjectResolution); err != nil {
			return err
		}
		for _, decl := range a.file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				a.addFunction(decl)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					a.addSpec(decl.Tok, spec)
				}
			}
		}
	}
	return nil
}

func (a *aliases) addSpec(keyword token.Token, spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			if name.IsExported() {
				fmt.Fprintf(&a.text, "%s %s = face.%[2]s\n", keyword, name)
			}
		}
	case *ast.TypeSpec:
		if spec.Name.IsExported() {
			target := ast.NewIdent("face." + spec.Name.Name + typeArguments(spec.TypeParams))
			fmt.Fprintf(&a.text, "type %s\n", a.source(&ast.TypeSpec{Name: spec.Name, TypeParams: spec.TypeParams, Assign: 1, Type: target}))
		} else if isUnion(spec.Type) {
			// A generic function may have it as a constraint.
			fmt.Fprintf(&a.text, "type %s\n", a.source(spec))
		}
	}
}

func isUnion(t ast.Expr) bool {
	set, ok := t.(*ast.InterfaceType)
	if ok && len(set.Methods.List) == 1 {
		_, ok = set.Methods.List[0].Type.(*ast.BinaryExpr)
		return ok
	}
	return false
}

// addFunction wraps a generic function, since Go has no alias for one.
func (a *aliases) addFunction(f *ast.FuncDecl) {
	if f.Recv != nil || !f.Name.IsExported() || strings.Contains(a.byHand, "\nfunc "+f.Name.Name+"(") {
		return
	}
	if f.Type.TypeParams == nil {
		fmt.Fprintf(&a.text, "var %s = face.%[1]s\n", f.Name)
		return
	}
	call := "face." + f.Name.Name + typeArguments(f.Type.TypeParams) + "(" + names(f.Type.Params) + ")"
	if f.Type.Results != nil {
		call = "return " + call
	}
	fmt.Fprintf(&a.text, "%s { %s }\n", a.source(&ast.FuncDecl{Name: f.Name, Type: f.Type}), call)
}

// source prints a declaration, and notes the imports that it needs.
func (a *aliases) source(node ast.Node) string {
	ast.Inspect(node, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			a.addImport(fmt.Sprint(selector.X))
		}
		return true
	})
	var text strings.Builder
	_ = printer.Fprint(&text, token.NewFileSet(), node) // a Builder takes any write
	return text.String()
}

func (a *aliases) addImport(name string) {
	for _, spec := range a.file.Imports {
		if spec.Name == nil && path.Base(strings.Trim(spec.Path.Value, `"`)) == name {
			a.imports[spec.Path.Value] = true
		} else if spec.Name != nil && spec.Name.Name == name {
			a.imports[name+" "+spec.Path.Value] = true
		}
	}
}

func typeArguments(parameters *ast.FieldList) string {
	if parameters == nil {
		return ""
	}
	return "[" + names(parameters) + "]"
}

// names returns the arguments that pass parameters on.
func names(parameters *ast.FieldList) string {
	var all []string
	for _, field := range parameters.List {
		for _, name := range field.Names {
			all = append(all, name.Name)
		}
		if _, variadic := field.Type.(*ast.Ellipsis); variadic {
			all[len(all)-1] += "..."
		}
	}
	return strings.Join(all, ", ")
}
