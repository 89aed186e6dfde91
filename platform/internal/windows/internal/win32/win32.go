//go:build windows

// Package win32 has the system calls that our libraries lack, and Go's types around some that they have.
package win32

import (
	"image"
	"strings"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"
)

var (
	user32   = windows.NewLazySystemDLL("user32.dll")
	gdi32    = windows.NewLazySystemDLL("gdi32.dll")
	kernel32 = windows.NewLazySystemDLL("kernel32.dll")
	shcore   = windows.NewLazySystemDLL("shcore.dll")
	wtsapi32 = windows.NewLazySystemDLL("wtsapi32.dll")
)

// succeeded is the error of a call that returns zero for a failure.
func succeeded(result, _ uintptr, err error) error {
	if result != 0 {
		return nil
	}
	return err
}

func rectangle(r win.RECT) image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

// Pack returns a point as an argument, which on 64-bit Windows is one word.
func Pack(p image.Point) uintptr { return uintptr(uint64(uint32(p.Y))<<32 | uint64(uint32(p.X))) }

func unpack(word uintptr) image.Point {
	return image.Pt(int(int32(word)), int(int32(uint64(word)>>32)))
}

// UTF16 returns text as a system call takes it, as far as its first NUL.
func UTF16(text string) *uint16 {
	head, _, _ := strings.Cut(text, "\x00")
	return windows.StringToUTF16Ptr(head)
}
