package cf

import (
	"image"
	"math"
	"unicode/utf16"
	"unsafe"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// A Value is a CFTypeRef, or none. Its getters return the zero value unless it is of their type,
// since apps answer with whatever they like, and CoreFoundation crashes on a wrong type or a NULL.
type Value struct {
	pool *Pool
	Ref  native.Ref
}

// Exists reports whether v is not NULL.
func (v Value) Exists() bool { return v.Ref != 0 }

// Equals reports whether both exist, and stand for the same thing.
func (v Value) Equals(other Value) bool {
	return v.Exists() && other.Exists() && v.pool.CFEqual(v.Ref, other.Ref)
}

func (v Value) typeID() uint { return v.pool.CFGetTypeID(v.Ref) }

// IsElement reports whether v is an AXUIElement.
func (v Value) IsElement() bool { return v.Exists() && v.typeID() == v.pool.AXUIElementGetTypeID() }

// Text returns a CFString, or the text of a CFURL.
func (v Value) Text() string { return v.TextUpTo(math.MaxInt) }

// TextUpTo is Text of at most so many UTF-16 units.
func (v Value) TextUpTo(most int) string {
	if !v.Exists() {
		return ""
	}
	switch v.typeID() {
	case v.pool.CFStringGetTypeID():
		units := make([]uint16, min(most, v.pool.CFStringGetLength(v.Ref)))
		if len(units) > 0 {
			v.pool.CFStringGetCharacters(v.Ref, native.Range{Length: len(units)}, &units[0])
		}
		return string(utf16.Decode(units))
	case v.pool.CFURLGetTypeID():
		return Value{v.pool, v.pool.CFURLGetString(v.Ref)}.TextUpTo(most)
	}
	return ""
}

// Number returns a CFNumber, or a CFBoolean as 0 or 1.
func (v Value) Number() (number float64, ok bool) {
	if !v.Exists() {
		return 0, false
	}
	switch v.typeID() {
	case v.pool.CFNumberGetTypeID():
		v.pool.CFNumberGetValue(v.Ref, native.NumberFloat64Type, &number) // false only says that it was rounded
		return number, true
	case v.pool.CFBooleanGetTypeID():
		if v.pool.CFBooleanGetValue(v.Ref) {
			number = 1
		}
		return number, true
	}
	return 0, false
}

// Int is Number, rounded.
func (v Value) Int() int {
	number, _ := v.Number()
	return whole(number)
}

// IsTrue reports whether v is true, or a number other than 0.
func (v Value) IsTrue() bool {
	number, _ := v.Number()
	return number != 0
}

// IsFalse reports whether v is false or 0, which a missing value is not.
func (v Value) IsFalse() bool {
	number, ok := v.Number()
	return ok && number == 0
}

// Items returns the values of a CFArray.
func (v Value) Items() (items []Value) {
	if !v.Exists() || v.typeID() != v.pool.CFArrayGetTypeID() {
		return nil
	}
	for i := range v.pool.CFArrayGetCount(v.Ref) {
		items = append(items, Value{v.pool, v.pool.CFArrayGetValueAtIndex(v.Ref, i)})
	}
	return items
}

func (v Value) isDictionary() bool { return v.Exists() && v.typeID() == v.pool.CFDictionaryGetTypeID() }

// Get returns a value of a CFDictionary.
func (v Value) Get(key string) Value {
	if !v.isDictionary() {
		return Value{}
	}
	return Value{v.pool, v.pool.CFDictionaryGetValue(v.Ref, v.pool.String(key).Ref)}
}

// Entries returns all of a CFDictionary.
func (v Value) Entries() map[string]Value {
	entries := map[string]Value{}
	if !v.isDictionary() {
		return entries
	}
	count := v.pool.CFDictionaryGetCount(v.Ref)
	keys, values := make([]native.Ref, count+1), make([]native.Ref, count+1)
	v.pool.CFDictionaryGetKeysAndValues(v.Ref, &keys[0], &values[0])
	for i := range count {
		entries[Value{v.pool, keys[i]}.Text()] = Value{v.pool, values[i]}
	}
	return entries
}

// Range returns an AXValue.
func (v Value) Range() (part native.Range, ok bool) {
	ok = v.unwrap(native.ValueRange, unsafe.Pointer(&part))
	return part, ok
}

// Frame joins the AXValues of a position and a size.
func Frame(position, size Value) image.Rectangle {
	var corner, sides native.Point
	if !position.unwrap(native.ValuePoint, unsafe.Pointer(&corner)) || !size.unwrap(native.ValueSize, unsafe.Pointer(&sides)) {
		return image.Rectangle{}
	}
	return Rectangle(native.Rect{X: corner.X, Y: corner.Y, Width: sides.X, Height: sides.Y})
}

func (v Value) unwrap(kind uint32, into unsafe.Pointer) bool {
	return v.Exists() && v.typeID() == v.pool.AXValueGetTypeID() && v.pool.AXValueGetValue(v.Ref, kind, into)
}

// Rectangle rounds each edge, so that neighbours stay neighbours. It is empty for nonsense, such as an infinite CGRect.
func Rectangle(r native.Rect) image.Rectangle {
	const far = 1 << 28
	if isSane := r.Width > 0 && r.Height > 0 && math.Abs(r.X)+math.Abs(r.Y)+r.Width+r.Height < far; !isSane {
		return image.Rectangle{}
	}
	return image.Rect(whole(r.X), whole(r.Y), whole(r.X+r.Width), whole(r.Y+r.Height))
}

// whole rounds halves upwards on both sides of 0, so that a size does not depend on its display.
func whole(number float64) int { return int(math.Floor(number + 0.5)) }
