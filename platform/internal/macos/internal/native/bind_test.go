//go:build linux && (amd64 || arm64)

package native

import (
	"strings"
	"testing"

	"github.com/ebitengine/purego"
)

// libc has none of the names, but lends them an address, which is never called.
func libc(t *testing.T) symbols {
	find, err := openLibraries("libc.so.6")
	if err != nil {
		t.Fatal(err)
	}
	return find
}

func TestPuregoTakesEverySignature(t *testing.T) {
	find := libc(t)
	m, err := bind(func(name string) uintptr {
		if name == "_AXUIElementGetWindow" {
			return 0
		}
		return find("environ")
	})
	if err != nil || m.CFRelease == nil || m.ResponsiblePID == nil || m.AXUIElementGetWindow != nil || m.True == 0 {
		t.Fatalf("got %v, or a wrong table", err)
	}
	var heard EventType
	callback, userInfo, forget := m.TapCallback(func(kind EventType, _ Ref) { heard = kind })
	defer forget()
	if event, _, _ := purego.SyscallN(callback, 0, uintptr(TapDisabledByTimeout), 7, userInfo); event != 7 || heard != TapDisabledByTimeout {
		t.Errorf("the callback heard %d, and returned %d", heard, event)
	}
}

func TestWhatIsMissingIsAnError(t *testing.T) {
	if _, err := bind(libc(t)); err == nil || !strings.Contains(err.Error(), "CGEventPost, ") || strings.Contains(err.Error(), "_AXUIElementGetWindow") {
		t.Errorf("got %v, want the names that are needed", err)
	}
	if _, err := openLibraries("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"); err == nil {
		t.Error("a library that is not there was opened")
	}
}

func TestAProgramThatFailsSaysWhy(t *testing.T) {
	if _, err := run(t.Context(), []string{"LC_ALL=C"}, "/bin/ls", "/no/such/file"); err == nil || !strings.Contains(err.Error(), "No such file") {
		t.Errorf("got %v", err)
	}
}
