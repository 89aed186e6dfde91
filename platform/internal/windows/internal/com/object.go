//go:build windows

// Package com calls COM objects through their tables of methods.
//
// Work is given to an [Apartment], and makes its first [Object] with [Create].
package com

import (
	"errors"
	"fmt"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"

	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
)

// An Object is one interface of a COM object. A nil one fails every call, and
// the getters give the zero value for a failure, since controls vanish all the time.
type Object struct{ methods *[Slots]uintptr }

// Slots is more than any interface that we use has methods.
const Slots = 96

// An HResult is a failure's code.
type HResult uint32

func (r HResult) Error() string { return fmt.Sprintf("COM error %#08x", uint32(r)) }

// ErrAbsent is the failure of a call on a nil [Object].
var ErrAbsent = errors.New("no such COM object")

// GUID parses an id.
func GUID(id abi.GUID) *ole.GUID { return ole.NewGUID(string(id)) }

// Create makes an object of a class.
func Create(class, as abi.GUID) (*Object, error) {
	created, err := ole.CreateInstance(GUID(class), GUID(as))
	return (*Object)(unsafe.Pointer(created)), err
}

// Call calls a method.
//
//go:uintptrescapes
func (o *Object) Call(method abi.Slot, args ...uintptr) error {
	if o == nil {
		return ErrAbsent
	}
	result, _, _ := syscall.SyscallN(o.methods[method], append([]uintptr{o.Address()}, args...)...)
	if int32(result) < 0 {
		return HResult(result)
	}
	return nil
}

// Address is the object as an argument.
func (o *Object) Address() uintptr { return uintptr(unsafe.Pointer(o)) }

// Release gives up the object.
func (o *Object) Release() { _ = o.Call(abi.Release) }

// Retain keeps the object until it is released once more.
func (o *Object) Retain() { _ = o.Call(abi.AddRef) }

// As returns another of the object's interfaces.
func (o *Object) As(id abi.GUID) *Object {
	return o.Get(abi.QueryInterface, uintptr(unsafe.Pointer(GUID(id))))
}

// fill calls a method whose last argument is where it puts its result.
//
//go:uintptrescapes
func (o *Object) fill(method abi.Slot, args []uintptr, result uintptr) {
	_ = o.Call(method, append(args[:len(args):len(args)], result)...)
}

// Get calls a method that gives an object.
//
//go:uintptrescapes
func (o *Object) Get(method abi.Slot, args ...uintptr) (result *Object) {
	o.fill(method, args, uintptr(unsafe.Pointer(&result)))
	return result
}

// Int calls a method that gives a number.
func (o *Object) Int(method abi.Slot) int {
	var result int32
	o.fill(method, nil, uintptr(unsafe.Pointer(&result)))
	return int(result)
}

// Text calls a method that gives a BSTR.
func (o *Object) Text(method abi.Slot, args ...uintptr) string {
	var result *uint16
	o.fill(method, args, uintptr(unsafe.Pointer(&result)))
	defer ole.SysFreeString((*int16)(unsafe.Pointer(result))) //nolint:errcheck // it returns nothing
	return ole.BstrToString(result)
}

// SetText calls a method that takes a BSTR.
func (o *Object) SetText(method abi.Slot, text string) error {
	argument := ole.SysAllocString(text)
	defer ole.SysFreeString(argument) //nolint:errcheck // it returns nothing
	return o.Call(method, uintptr(unsafe.Pointer(argument)))
}

// Variant calls a method that gives a VARIANT. The result is a string, a bool, an int, a float64, a []any of numbers, or nil.
func (o *Object) Variant(method abi.Slot, args ...uintptr) any {
	var result ole.VARIANT
	o.fill(method, args, uintptr(unsafe.Pointer(&result)))
	defer result.Clear() //nolint:errcheck // it fails only for a type that does not exist
	switch result.VT {
	case ole.VT_BSTR:
		return result.ToString()
	case ole.VT_BOOL:
		return int16(result.Val) != 0
	case ole.VT_I4:
		return int(int32(result.Val))
	case ole.VT_R8:
		return *(*float64)(unsafe.Pointer(&result.Val))
	case ole.VT_ARRAY | ole.VT_I4, ole.VT_ARRAY | ole.VT_R8:
		return result.ToArray().ToValueArray()
	}
	return nil
}
