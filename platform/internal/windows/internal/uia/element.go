//go:build windows

package uia

import (
	"fmt"
	"image"
	"math"
	"strings"
	"unicode"
	"unsafe"

	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// cachedProperties leaves out abi.Value, which is asked of an element only once that is known to be no password.
var cachedProperties = []abi.Property{
	abi.RuntimeID, abi.Handle, abi.Type, abi.Class, abi.Framework, abi.Bounds, abi.Name, abi.Help, abi.ID, abi.AriaRole, abi.AriaProperties,
	abi.IsEnabled, abi.HasFocus, abi.TakesFocus, abi.IsPassword, abi.IsDialog, abi.LegacyState, abi.IsReadOnly, abi.IsSelected,
	abi.ToggleState, abi.Expansion, abi.Number, abi.Scrolls, abi.HasInvoke, abi.HasText, abi.HasGrid, abi.IsSheet,
}

// An element is an IUIAutomationElement that came with cachedProperties.
type element struct{ *com.Object }

// noDefault makes a property that the app does not have nil.
const noDefault = 1

func (e element) cached(p abi.Property) any {
	return e.Variant(abi.CachedProperty, uintptr(p), noDefault)
}
func (e element) is(p abi.Property) bool  { return e.cached(p) == true }
func (e element) has(p abi.Property) bool { return e.cached(p) != nil }

func (e element) text(p abi.Property) string {
	text, _ := e.cached(p).(string)
	return text
}

func (e element) number(p abi.Property) int {
	number, _ := e.cached(p).(int)
	return number
}

// current asks the app.
func (e element) current(p abi.Property) string {
	text, _ := e.Variant(abi.CurrentProperty, uintptr(p), noDefault).(string)
	return text
}

// pattern returns nil for one that the element lacks. The caller releases it.
func (e element) pattern(p abi.Pattern) *com.Object {
	return e.Get(abi.PatternAs, p.ID, uintptr(unsafe.Pointer(com.GUID(p.Interface))))
}

func (e element) controlType() abi.ControlType { return abi.ControlType(e.number(abi.Type)) }
func (e element) handle() win32.Window         { return win32.Window(e.number(abi.Handle)) }

func (e element) isOnPage() bool {
	framework := e.text(abi.Framework)
	return framework == "Chrome" || framework == "Gecko"
}

// ref is made of what it is and where, for an element that its app gives no id.
func (e element) ref() string {
	if id, _ := e.cached(abi.RuntimeID).([]any); len(id) > 0 {
		return fmt.Sprint("uia:", id)
	}
	return fmt.Sprint("uia:", e.controlType(), e.bounds(), e.text(abi.ID))
}

// name drops marks of direction, which Explorer puts in dates, and the shortcut at the end of a menu's item.
func (e element) name() string {
	name := e.text(abi.Name)
	if e.controlType() == abi.MenuItem {
		name, _, _ = strings.Cut(name, "\t")
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, name))
}

// bounds are empty if they are nonsense.
func (e element) bounds() image.Rectangle {
	const far = 1 << 28
	var box [4]float64 // left, top, width, height
	given, _ := e.cached(abi.Bounds).([]any)
	for i := range min(len(box), len(given)) {
		if box[i], _ = given[i].(float64); !(math.Abs(box[i]) < far) {
			return image.Rectangle{}
		}
	}
	if box[2] <= 0 || box[3] <= 0 {
		return image.Rectangle{}
	}
	round := func(x float64) int { return int(math.Round(x)) }
	return image.Rect(round(box[0]), round(box[1]), round(box[0]+box[2]), round(box[1]+box[3]))
}

func releaseAll(elements []element) {
	for _, e := range elements {
		e.Release()
	}
}
