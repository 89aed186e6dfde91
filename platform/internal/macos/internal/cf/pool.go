// Package cf turns CoreFoundation's values into Go's and back, and sees that each is released once.
//
// [Open] a pool, defer its Close, and give [Pool.Own] whatever a Create or Copy function returns.
package cf

import (
	"runtime"
	"slices"
	"unicode/utf16"
	"unsafe"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// A Pool keeps values alive until it is closed. It belongs to the goroutine that opened it.
type Pool struct {
	*native.Mac
	owned        []native.Ref
	strings      map[string]Value
	autoreleased uintptr
}

// Open keeps the goroutine on its thread, because what the frameworks release later is in a pool of the thread's.
func Open(mac *native.Mac) *Pool {
	runtime.LockOSThread()
	return &Pool{Mac: mac, strings: map[string]Value{}, autoreleased: mac.AutoreleasePoolPush()}
}

// Close ends the life of every value of the pool.
func (p *Pool) Close() {
	for _, ref := range slices.Backward(p.owned) {
		p.CFRelease(ref)
	}
	p.AutoreleasePoolPop(p.autoreleased)
	runtime.UnlockOSThread()
}

// Own takes over a reference, which may be NULL.
func (p *Pool) Own(ref native.Ref) Value {
	if ref != 0 {
		p.owned = append(p.owned, ref)
	}
	return Value{p, ref}
}

// String makes a CFString.
func (p *Pool) String(text string) Value {
	if _, isMade := p.strings[text]; !isMade {
		units := append(utf16.Encode([]rune(text)), 0) // so that an empty one has an address
		p.strings[text] = p.Own(p.CFStringCreateWithCharacters(0, &units[0], len(units)-1))
	}
	return p.strings[text]
}

// Strings makes a CFArray of CFStrings, of which there must be some.
func (p *Pool) Strings(texts []string) Value {
	refs := make([]native.Ref, len(texts))
	for i, text := range texts {
		refs[i] = p.String(text).Ref
	}
	return p.Own(p.CFArrayCreate(0, &refs[0], len(refs), p.ArrayCallBacks))
}

// Number makes a CFNumber.
func (p *Pool) Number(number float64) Value {
	return p.Own(p.CFNumberCreate(0, native.NumberFloat64Type, &number))
}

// Bool returns a CFBoolean.
func (p *Pool) Bool(yes bool) Value {
	if yes {
		return Value{p, p.True}
	}
	return Value{p, p.False}
}

// Range makes an AXValue.
func (p *Pool) Range(part native.Range) Value {
	return p.Own(p.AXValueCreate(native.ValueRange, unsafe.Pointer(&part)))
}

// PropertyList parses a property list in any of its formats, that of a .strings file included. Anything else is no value.
func (p *Pool) PropertyList(file []byte) Value {
	if len(file) == 0 {
		return Value{}
	}
	data := p.Own(p.CFDataCreate(0, &file[0], len(file)))
	if !data.Exists() {
		return Value{}
	}
	return p.Own(p.CFPropertyListCreateWithData(0, data.Ref, 0, nil, nil))
}
