package savefile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/value"
)

func writeCommands(w *writer, list *command.List, types bind.Types) (err error) {
	// A list has them by worker, which a save must not show.
	slices.SortStableFunc(list.Commands, func(a, b command.Command) int { return cmp.Compare(a.From.ID, b.From.ID) })
	w.count(len(list.Commands))
	for _, c := range list.Commands {
		w.uint(uint64(c.Kind))
		w.entity(c.From)
		w.entity(c.To)
		if c.Kind == command.Signal {
			w.symbol(c.Symbol())
		} else if c.Kind != command.Despawn {
			info, payload := c.Payload()
			w.text(info.Name)
			w.text(layoutOf(info.Type, 0))
			if w.section(func() { err = payloadCodec{types: types, w: w}.transfer(info.Type, payload, 0) }); err != nil {
				return fmt.Errorf("thicket: cannot save a waiting command (%s), since %w; call Flush before the game stores anything", info.Name, err)
			}
		}
	}
	return nil
}

func (l *loader) readCommand(list *command.List) {
	head := command.Command{Kind: command.Kind(l.upTo(uint64(command.Parting))), From: l.entity(), To: l.entity()}
	switch head.Kind {
	case command.Despawn:
		list.Despawn(head.From, head.To)
		return
	case command.Signal:
		list.Signal(head.From, head.To, l.symbol())
		return
	}
	name, layout := l.text(), l.text()
	switch info := l.Channels.Named(name); {
	case info != nil && layoutOf(info.Type, 0) == layout:
		payload := reflect.New(info.Type).UnsafePointer()
		l.section(func() { l.fail(payloadCodec{types: l.Registry.Types, r: l.reader}.transfer(info.Type, payload, 0)) })
		info.Add(list, head, payload)
	case l.Migrate:
		l.bytes()
		l.Dropped = append(l.Dropped, fmt.Sprintf("a waiting command (%s) is gone or has changed", name))
	default:
		l.fail(fmt.Errorf("it holds a waiting command (%s) that the game has not made, or has changed; the option Migrate drops it", name))
	}
}

// deepestPayload bounds the nesting of slices, through which a type can hold itself.
const deepestPayload = 8

// layoutOf spells what a payload's bytes depend on.
func layoutOf(t reflect.Type, depth int) string {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, layoutOf(field.Type, depth))
		}
		return "{" + strings.Join(fields, " ") + "}"
	case kind == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), layoutOf(t.Elem(), depth))
	case kind == reflect.Slice && depth < 2:
		return "[]" + layoutOf(t.Elem(), depth+1)
	}
	return t.Kind().String()
}

// payloadCodec writes a payload if w is set, and else reads it.
type payloadCodec struct {
	types bind.Types
	w     *writer
	r     *reader
}

func (c payloadCodec) transfer(t reflect.Type, at unsafe.Pointer, depth int) (err error) {
	v := reflect.NewAt(t, at).Elem()
	class, isNumber := c.types.ClassOf(t)
	switch kind := t.Kind(); {
	case isNumber && c.w != nil:
		c.w.shape(at, value.Scalar(uint8(t.Size()), class))
	case isNumber:
		c.r.shape(at, value.Scalar(uint8(t.Size()), class))
	case kind == reflect.String && c.w != nil:
		c.w.text(v.String())
	case kind == reflect.String:
		v.SetString(c.r.text())
	case kind == reflect.Struct && !isThickets(t):
		for i := 0; i < t.NumField() && err == nil; i++ {
			err = c.transfer(t.Field(i).Type, unsafe.Add(at, t.Field(i).Offset), depth)
		}
	case kind == reflect.Array, kind == reflect.Slice && depth < deepestPayload:
		if kind == reflect.Slice && c.w != nil {
			c.w.count(v.Len())
		} else if kind == reflect.Slice {
			n := c.r.count()
			v.Grow(n)
			v.SetLen(n)
		}
		for i := 0; i < v.Len() && err == nil; i++ {
			err = c.transfer(t.Elem(), v.Index(i).Addr().UnsafePointer(), depth+value.One(kind == reflect.Slice))
		}
	case !v.IsZero():
		return fmt.Errorf("its payload holds a %s", t)
	}
	return err
}

// isThickets reports whether a struct is one of the runtime's, whose numbers mean nothing in another process.
func isThickets(t reflect.Type) bool {
	runtime := strings.TrimSuffix(reflect.TypeFor[World]().PkgPath(), "savefile")
	return t.NumField() > 0 && strings.HasPrefix(t.Field(0).PkgPath, runtime)
}
