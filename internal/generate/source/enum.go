package source

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// enumName returns the name of a type's enum or "", and notes that the enum was met.
func (d *describer) enumName(t types.Type) string {
	enum := d.enumOf(t)
	if enum == nil {
		return ""
	}
	if !slices.Contains(d.met, enum) {
		d.met = append(d.met, enum)
	}
	return enum.Name
}

// enumOf returns a type's enum, or nil.
func (d *describer) enumOf(t types.Type) *Enum {
	named, _ := types.Unalias(t).(*types.Named)
	if named == nil || d.scalarType(t) != blob.TypeInt {
		return nil
	}
	if enum, asked := d.enums[named]; asked {
		return enum
	}
	enum := d.fromConstants(named)
	if listed := d.listedEnum(named); listed != nil && !enum.wrote(listed) {
		enum = &Enum{Enum: *listed, Type: named}
	}
	return d.setEnum(named, enum)
}

// setEnum gives a type an enum or none. Of two with one name, the later gets a number.
func (d *describer) setEnum(t *types.Named, enum *Enum) *Enum {
	if enum != nil {
		taken := map[string]bool{}
		for other, e := range d.enums {
			if e != nil && other != t {
				taken[e.Name] = true
			}
		}
		enum.Name = t.Obj().Name()
		for n := 2; taken[enum.Name]; n++ {
			enum.Name = fmt.Sprintf("%s (%d)", goType(t), n)
		}
	}
	d.enums[t] = enum
	return enum
}

func (d *describer) listedEnum(t *types.Named) *catalog.Enum {
	if i := slices.IndexFunc(d.byHand.Enums, func(e catalog.Enum) bool { return e.Name == t.Obj().Name() }); i >= 0 {
		return &d.byHand.Enums[i]
	}
	return nil
}

// wrote reports whether a list has the enum from generated code, which alone gives a constant both its words.
func (e *Enum) wrote(listed *catalog.Enum) bool {
	if e == nil {
		return false
	}
	for _, c := range e.Constants {
		_, plain := listed.Values[c.Name()]
		if _, snake := listed.Values[snakeCase(c.Name())]; plain && snake {
			return true
		}
	}
	return false
}

// fromConstants names each value as its constant, and also in snake case, as trees spell other words.
func (d *describer) fromConstants(t *types.Named) *Enum {
	if !d.names.CanSpell(t) || !d.inEveryBuild(t.Obj()) || t.TypeArgs().Len() > 0 {
		return nil
	}
	var constants []*types.Const
	for _, p := range slices.Compact([]*types.Package{t.Obj().Pkg(), d.pkg}) {
		for _, name := range p.Scope().Names() {
			if c, ok := p.Scope().Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) && d.names.reaches(c) && d.inEveryBuild(c) {
				constants = append(constants, c)
			}
		}
	}
	enum := &Enum{Enum: catalog.Enum{Values: map[string]int64{}}, Type: t, Constants: map[string]*types.Const{}}
	for _, spell := range []func(string) string{func(name string) string { return name }, snakeCase} {
		for _, c := range constants {
			word := spell(c.Name())
			number, known := numberOf(c.Val())
			if _, isNumber := syntax.Number(word); known && !isNumber && enum.Constants[word] == nil {
				enum.Values[word], enum.Constants[word] = number, c
			}
		}
	}
	if len(enum.Values) == 0 {
		return nil
	}
	return enum
}

// numberOf returns an integer constant as an enum holds it.
func numberOf(v constant.Value) (int64, bool) {
	if v == nil || constant.ToInt(v).Kind() != constant.Int {
		return 0, false
	}
	if n, exact := constant.Int64Val(constant.ToInt(v)); exact {
		return n, true
	}
	n, exact := constant.Uint64Val(constant.ToInt(v))
	return int64(n), exact
}
