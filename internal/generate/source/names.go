package source

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Names is the one namespace of the generated file. No name that it gives hides
// or clashes with another, with one of the package, or with one of Go's.
type Names struct {
	own     *types.Package
	taken   map[string]bool
	last    map[string]int
	imports map[string]Import
	// inTests holds what test files declare, which no import may be named.
	inTests map[string]bool
}

// Import is a package that the generated file may use.
type Import struct {
	Path, Name string
	// Renamed says that Name is not the package's own.
	Renamed bool
}

func newNames(own *types.Package, tests []*ast.File) *Names {
	n := &Names{own: own, taken: map[string]bool{}, last: map[string]int{}, imports: map[string]Import{}, inTests: map[string]bool{}}
	for _, name := range slices.Concat(own.Scope().Names(), types.Universe.Names(), []string{"RegisterLeaves", "Trees", "init", "main"}) {
		n.taken[name] = true
	}
	for _, file := range tests {
		for _, decl := range file.Decls {
			for _, name := range declaredBy(decl) {
				n.inTests[name.Name] = n.inTests[name.Name] || file.Name.Name == own.Name()
			}
		}
	}
	return n
}

func declaredBy(decl ast.Decl) (names []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			names = append(names, decl.Name)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return names
}

// Fresh returns a new identifier that resembles any text. Start one for the
// package's scope with "thicket", since other files' imports and tests share that scope.
func (n *Names) Fresh(like string) string {
	base := strings.Map(func(r rune) rune {
		if r == '_' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return -1
	}, like)
	if base == "" || base == "_" || unicode.IsDigit(rune(base[0])) {
		base = "x" + base
	}
	name := base
	for n.taken[name] || token.IsKeyword(name) {
		n.last[base] = max(n.last[base], 1) + 1
		name = base + strconv.Itoa(n.last[base])
	}
	n.taken[name] = true
	return name
}

// Import returns the name in the generated file of a package, given its own.
// The file imports only those that it uses in the end.
func (n *Names) Import(path, own string) string {
	if _, known := n.imports[path]; !known {
		like := own
		if path == Arche.BT || path == Ark.BT {
			own, like = "ecs", "bt"
		}
		name := n.Fresh(like)
		for n.inTests[name] {
			name = n.Fresh(like)
		}
		n.imports[path] = Import{Path: path, Name: name, Renamed: name != own}
	}
	return n.imports[path].Name
}

// Imports returns the packages that have been given names, sorted by path.
func (n *Names) Imports() []Import {
	return slices.SortedFunc(maps.Values(n.imports), func(a, b Import) int { return strings.Compare(a.Path, b.Path) })
}

// Type spells a type for which [Names.CanSpell] holds, as it does for those of arguments and of [Data].
func (n *Names) Type(t types.Type) string { return types.TypeString(t, n.qualifier) }

// Object spells a package-level constant, variable or function.
func (n *Names) Object(o types.Object) string {
	if q := n.qualifier(o.Pkg()); q != "" {
		return q + "." + o.Name()
	}
	return o.Name()
}

func (n *Names) qualifier(p *types.Package) string {
	if p == n.own {
		return ""
	}
	return n.Import(p.Path(), p.Name())
}

// Call spells a call, given an expression for each of the function's Args. That
// of a method's receiver is recv, such as its Ident.
func (f *Func) Call(recv string, args []string) string {
	name, list := f.Object.Name(), strings.Join(args, ", ")
	if f.Receiver != nil {
		name = recv + "." + name
	}
	if f.Object.Signature().Variadic() {
		list += "..."
	}
	return name + "(" + list + ")"
}

// CanSpell reports whether the generated file can name a type.
func (n *Names) CanSpell(t types.Type) bool {
	return everyPart(t, func(part types.Type) bool {
		switch part := part.(type) {
		case interface{ Obj() *types.TypeName }:
			return n.reaches(part.Obj())
		case *types.Struct:
			return !slices.ContainsFunc(slices.Collect(part.Fields()), func(f *types.Var) bool { return !f.Exported() && f.Pkg() != n.own })
		}
		return part != types.Typ[types.Invalid]
	})
}

func (n *Names) reaches(o types.Object) bool {
	switch p := o.Pkg(); {
	case p == nil:
		return true
	case p.Scope().Lookup(o.Name()) != o:
		return false
	case p == n.own:
		return true
	}
	path := "/" + o.Pkg().Path() + "/"
	i := strings.LastIndex(path, "/internal/")
	return o.Exported() && (i < 0 || i > 0 && strings.HasPrefix("/"+n.own.Path()+"/", path[:i+1]))
}

// everyPart reports whether ok holds for a type and for all types that its spelling has.
func everyPart(t types.Type, ok func(types.Type) bool) bool {
	var parts []types.Type
	switch t := t.(type) {
	case interface{ TypeArgs() *types.TypeList }:
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type())
		}
	}
	return ok(t) && !slices.ContainsFunc(parts, func(part types.Type) bool { return !everyPart(part, ok) })
}

// Upper returns a name with its first letter in upper case.
func Upper(name string) string { return recase(name, unicode.ToUpper) }

// Lower returns a name with its first letter in lower case.
func Lower(name string) string { return recase(name, unicode.ToLower) }

func recase(name string, to func(rune) rune) string {
	letters := []rune(name)
	if len(letters) > 0 {
		letters[0] = to(letters[0])
	}
	return string(letters)
}

// Tokens yields those of some Go text, each with its literal.
func Tokens(text string) iter.Seq2[token.Token, string] {
	return func(yield func(token.Token, string) bool) {
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
		for _, t, literal := s.Scan(); t != token.EOF && yield(t, literal); {
			_, t, literal = s.Scan()
		}
	}
}
