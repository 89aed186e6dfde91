//go:build windows && full

// Package comtest makes COM objects of Go functions, with real tables of methods, for tests and their app.
package comtest

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
)

// Args are a call's arguments, after the object. Those that the method does not have are rubbish.
type Args [5]uintptr

// Methods are an interface's. Each succeeds, and one that is missing is E_NOTIMPL.
type Methods map[abi.Slot]func(Args)

// An Object is one interface of a fake.
type Object struct {
	table   *[com.Slots]uintptr
	methods Methods
	// Others are the interfaces that QueryInterface gives.
	Others map[abi.GUID]*Object
	// References is how many have been given out and not released.
	References atomic.Int32
}

// pinner keeps every fake where it is, for as long as the process lasts.
var pinner = struct {
	sync.Mutex
	runtime.Pinner
}{}

var table = sync.OnceValue(func() (slots *[com.Slots]uintptr) {
	slots = new([com.Slots]uintptr)
	for slot := range slots {
		slots[slot] = syscall.NewCallback(func(o *Object, a, b, c, d, e uintptr) uintptr { return o.call(abi.Slot(slot), Args{a, b, c, d, e}) })
	}
	return slots
})

// New returns a fake.
func New(methods Methods) *Object {
	o := &Object{table: table(), methods: methods}
	pinner.Lock()
	defer pinner.Unlock()
	pinner.Pin(o)
	return o
}

func (o *Object) call(slot abi.Slot, args Args) uintptr {
	switch method := o.methods[slot]; {
	case slot == abi.QueryInterface:
		for id, other := range o.Others {
			if *com.GUID(id) == *At[ole.GUID](args[0]) {
				other.Give(args[1])
				return ole.S_OK
			}
		}
		*At[uintptr](args[1]) = 0
		return ole.E_NOINTERFACE
	case slot == abi.AddRef:
		return uintptr(o.References.Add(1))
	case slot == abi.Release:
		return uintptr(o.References.Add(-1))
	case method == nil:
		return ole.E_NOTIMPL
	default:
		method(args)
		return ole.S_OK
	}
}

// Take returns a new reference. That to a nil fake is nil.
func (o *Object) Take() *com.Object {
	if o != nil {
		o.References.Add(1)
	}
	return (*com.Object)(unsafe.Pointer(o))
}

// Give puts a new reference where an argument points.
func (o *Object) Give(result uintptr) { *At[uintptr](result) = o.Take().Address() }

// At returns what an argument points to.
func At[T any](argument uintptr) *T { return *(**T)(unsafe.Pointer(&argument)) }

// Text returns the string that an argument points to.
func Text(argument uintptr) string { return windows.UTF16PtrToString(At[uint16](argument)) }

// BSTR returns a string that the receiver frees.
func BSTR(text string) uintptr { return uintptr(unsafe.Pointer(ole.SysAllocString(text))) }

var (
	oleaut32     = windows.NewLazySystemDLL("oleaut32.dll")
	createVector = oleaut32.NewProc("SafeArrayCreateVector")
	putElement   = oleaut32.NewProc("SafeArrayPutElement")
)

// Array returns a SAFEARRAY that the receiver frees.
func Array[T int32 | float64](kind ole.VT, numbers []T) uintptr {
	array, _, _ := createVector.Call(uintptr(kind), 0, uintptr(len(numbers)))
	for i := range int32(len(numbers)) {
		_, _, _ = putElement.Call(array, uintptr(unsafe.Pointer(&i)), uintptr(unsafe.Pointer(&numbers[i])))
	}
	return array
}

// Variant returns a value that the receiver clears. That of nil is empty.
func Variant(value any) ole.VARIANT {
	switch value := value.(type) {
	case string:
		return ole.NewVariant(ole.VT_BSTR, int64(BSTR(value)))
	case bool:
		return ole.NewVariant(ole.VT_BOOL, map[bool]int64{true: 0xffff}[value])
	case int:
		return ole.NewVariant(ole.VT_I4, int64(value))
	case abi.ControlType:
		return ole.NewVariant(ole.VT_I4, int64(value))
	case float64:
		return ole.NewVariant(ole.VT_R8, int64(math.Float64bits(value)))
	case []int32:
		return ole.NewVariant(ole.VT_ARRAY|ole.VT_I4, int64(Array(ole.VT_I4, value)))
	case []float64:
		return ole.NewVariant(ole.VT_ARRAY|ole.VT_R8, int64(Array(ole.VT_R8, value)))
	}
	return ole.VARIANT{}
}
