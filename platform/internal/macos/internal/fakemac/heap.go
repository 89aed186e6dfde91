package fakemac

import (
	"encoding/json"
	"fmt"
	"image"
	"reflect"
	"slices"
	"unicode/utf16"
	"unsafe"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

const arrayCallBacks = 0xA77A

// An object is a CoreFoundation value, with the count of its owners.
type object struct {
	value  any
	owners int
	holds  []native.Ref
}

// The types of object, beside float64, bool and pointers.
type (
	text       []uint16
	array      []native.Ref
	dictionary struct{ keys, values []native.Ref }
	address    struct{ text native.Ref }
	data       []byte
	// A wrapped is an AXValue.
	wrapped struct {
		kind  uint32
		point native.Point
		part  native.Range
	}
)

// A URL is an attribute that apps give as a CFURL.
type URL string

func slice[T any](first *T, count int) []T { return unsafe.Slice(first, count) }

func (m *Mac) allocate(value any, holds ...native.Ref) native.Ref {
	m.lastRef += 16
	m.heap[m.lastRef] = &object{value, 1, holds}
	return m.lastRef
}

// create makes the object for a Go value.
func (m *Mac) create(value any) native.Ref {
	switch v := value.(type) {
	case string:
		return m.allocate(text(utf16.Encode([]rune(v))))
	case int:
		return m.allocate(float64(v))
	case URL:
		inner := m.create(string(v))
		return m.allocate(address{inner}, inner)
	case native.Range:
		return m.allocate(wrapped{kind: native.ValueRange, part: v})
	case *Node:
		return m.allocate(&handle{node: v})
	case []*Node, []any, []string:
		var items array
		for _, item := range reflect.ValueOf(v).Seq2() {
			items = append(items, m.create(item.Interface()))
		}
		return m.allocate(items, items...)
	case map[string]any:
		var d dictionary
		for key, item := range v {
			d.keys, d.values = append(d.keys, m.create(key)), append(d.values, m.create(item))
		}
		return m.allocate(d, slices.Concat(d.keys, d.values)...)
	}
	return m.allocate(value)
}

func wrap(kind uint32, p image.Point) wrapped {
	return wrapped{kind: kind, point: native.Point{X: float64(p.X), Y: float64(p.Y)}}
}

// as returns the value of an object, which must be alive, and a T.
func as[T any](m *Mac, ref native.Ref) T {
	o := m.heap[ref]
	if o == nil {
		panic(fmt.Sprintf("use of %#x, which is NULL or has been released", ref))
	}
	return o.value.(T)
}

func (m *Mac) text(ref native.Ref) string { return string(utf16.Decode(as[text](m, ref))) }

func (m *Mac) retain(ref native.Ref) native.Ref {
	as[any](m, ref)
	m.heap[ref].owners++
	return ref
}

func (m *Mac) release(ref native.Ref) {
	as[any](m, ref)
	o := m.heap[ref]
	if o.owners--; o.owners == 0 {
		delete(m.heap, ref)
		for _, held := range o.holds {
			m.release(held)
		}
	}
}

// Live counts the objects that have an owner, beside the system's own.
func (m *Mac) Live() (count int) {
	const constants = 3 // the booleans, and the run loop
	m.Do(func() { count = len(m.heap) - constants })
	return count
}

func (m *Mac) checkReleased() {
	if live := m.Live(); live != 0 || m.pools != 0 || len(m.taps) != 0 {
		m.t.Errorf("%d objects, %d autorelease pools and %d taps were leaked", live, m.pools, len(m.taps))
	}
}

func typeID(value any) uint {
	types := []any{text{}, 0.0, false, array{}, dictionary{}, address{}, wrapped{}, &handle{}}
	return uint(1 + slices.IndexFunc(types, func(other any) bool { return reflect.TypeOf(other) == reflect.TypeOf(value) }))
}

func typeOf(value any) func() uint { return func() uint { return typeID(value) } }

func (m *Mac) fakeValues() {
	c := m.Native
	c.True, c.False, c.ArrayCallBacks = m.create(true), m.create(false), arrayCallBacks
	c.AutoreleasePoolPush = func() uintptr { m.pools++; return 1 }
	c.AutoreleasePoolPop = func(uintptr) { m.pools-- }
	c.CFRetain, c.CFRelease = m.retain, m.release
	c.CFEqual = func(a, b native.Ref) bool { return as[*handle](m, a).node == as[*handle](m, b).node }
	// Hashes may collide, and these often do.
	c.CFHash = func(v native.Ref) uint { return uint(reflect.ValueOf(as[*handle](m, v).node).Pointer() >> 9) }
	c.CFGetTypeID = func(v native.Ref) uint { return typeID(as[any](m, v)) }
	c.CFStringGetTypeID, c.CFNumberGetTypeID, c.CFBooleanGetTypeID = typeOf(text{}), typeOf(0.0), typeOf(false)
	c.CFArrayGetTypeID, c.CFDictionaryGetTypeID, c.CFURLGetTypeID = typeOf(array{}), typeOf(dictionary{}), typeOf(address{})
	c.AXValueGetTypeID, c.AXUIElementGetTypeID = typeOf(wrapped{}), typeOf(&handle{})

	c.CFStringCreateWithCharacters = func(_ native.Ref, units *uint16, count int) native.Ref {
		return m.allocate(text(slices.Clone(slice(units, count))))
	}
	c.CFStringGetLength = func(v native.Ref) int { return len(as[text](m, v)) }
	c.CFStringGetCharacters = func(v native.Ref, part native.Range, units *uint16) {
		copy(slice(units, part.Length), slices.Clip(as[text](m, v))[part.Location:][:part.Length])
	}
	c.CFNumberCreate = func(_ native.Ref, _ int, number *float64) native.Ref { return m.create(*number) }
	c.CFNumberGetValue = func(v native.Ref, _ int, number *float64) bool { *number = as[float64](m, v); return true }
	c.CFBooleanGetValue = func(v native.Ref) bool { return as[bool](m, v) }
	c.CFURLGetString = func(v native.Ref) native.Ref { return as[address](m, v).text }
	c.AXValueCreate = func(kind uint32, value unsafe.Pointer) native.Ref {
		return m.allocate(wrapped{kind: kind, part: *(*native.Range)(value)})
	}
	c.AXValueGetValue = func(v native.Ref, kind uint32, into unsafe.Pointer) bool {
		switch w := as[wrapped](m, v); {
		case w.kind != kind:
			return false
		case kind == native.ValueRange:
			*(*native.Range)(into) = w.part
		default:
			*(*native.Point)(into) = w.point
		}
		return true
	}
	m.fakeCollections()
}

func (m *Mac) fakeCollections() {
	c := m.Native
	c.CFArrayCreate = func(_ native.Ref, values *native.Ref, count int, callBacks uintptr) native.Ref {
		if callBacks != arrayCallBacks {
			panic("an array that does not own its values")
		}
		var items array
		for _, item := range slice(values, count) {
			items = append(items, m.retain(item))
		}
		return m.allocate(items, items...)
	}
	c.CFArrayGetCount = func(v native.Ref) int { return len(as[array](m, v)) }
	c.CFArrayGetValueAtIndex = func(v native.Ref, index int) native.Ref { return as[array](m, v)[index] }
	c.CFDictionaryGetCount = func(v native.Ref) int { return len(as[dictionary](m, v).keys) }
	c.CFDictionaryGetValue = func(v, key native.Ref) native.Ref {
		d, wanted := as[dictionary](m, v), as[text](m, key)
		if i := slices.IndexFunc(d.keys, func(other native.Ref) bool { return slices.Equal(as[text](m, other), wanted) }); i >= 0 {
			return d.values[i]
		}
		return 0
	}
	c.CFDictionaryGetKeysAndValues = func(v native.Ref, keys, values *native.Ref) {
		d := as[dictionary](m, v)
		copy(slice(keys, len(d.keys)), d.keys)
		copy(slice(values, len(d.values)), d.values)
	}
	c.CFDataCreate = func(_ native.Ref, bytes *byte, count int) native.Ref {
		return m.allocate(data(slices.Clone(slice(bytes, count))))
	}
	// JSON stands for every format of property list.
	c.CFPropertyListCreateWithData = func(_, file native.Ref, _ uint, _ *int, _ *native.Ref) native.Ref {
		var parsed any
		if json.Unmarshal(as[data](m, file), &parsed) != nil {
			return 0
		}
		return m.create(parsed)
	}
	c.CFLocaleCopyPreferredLanguages = func() native.Ref { return m.create([]string{m.Language}) }
	c.CFPreferencesAppSynchronize = func(native.Ref) bool { return true }
	c.CFPreferencesCopyAppValue = func(_, _ native.Ref) native.Ref { return m.create(m.Layout.Name) }
}
