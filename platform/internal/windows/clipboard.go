//go:build windows

package windows

import (
	"context"
	"slices"
	"time"

	"github.com/lxn/win"

	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

const (
	clipboardDeadline = time.Second
	largestFormat     = 32 << 20
)

// keptFormats are text, rich text, pictures and files. An app such as Excel offers dozens more, and takes long to make each.
func keptFormats() []win32.Format {
	return []win32.Format{
		win32.FormatCalled("Rich Text Format"), win32.FormatCalled("HTML Format"), win.CF_UNICODETEXT,
		win32.FormatCalled("PNG"), win.CF_DIB, win.CF_HDROP, win32.FormatCalled("Preferred DropEffect"),
	}
}

// isSecret knows the marks that password managers set.
func isSecret() bool {
	marks := []string{"ExcludeClipboardContentFromMonitorProcessing", "Clipboard Viewer Ignore", "CanIncludeInClipboardHistory"}
	return slices.ContainsFunc(marks, func(name string) bool { return win32.FormatCalled(name).IsOffered() })
}

func (*presence) ClipboardSerial() uint64 { return win32.ClipboardSerial() }

func (*presence) KeepClipboard(ctx context.Context) (putBack func()) {
	formats := keptFormats()
	kept := make([][]byte, len(formats))
	isKept := !isSecret() && useClipboard(ctx, func(ctx context.Context) {
		for i, format := range formats {
			if format.IsOffered() && ctx.Err() == nil {
				kept[i] = format.Get(largestFormat)
			}
		}
	})
	if !isKept {
		return nil
	}
	return func() {
		useClipboard(context.Background(), func(context.Context) {
			win.EmptyClipboard()
			for i, format := range formats {
				if kept[i] != nil {
					format.Set(kept[i])
				}
			}
		})
	}
}

// useClipboard waits its turn, for which there is no event, and reports whether use has ended in time.
func useClipboard(ctx context.Context, use func(context.Context)) bool {
	ctx, cancel := context.WithTimeout(ctx, clipboardDeadline)
	defer cancel()
	done := make(chan struct{})
	go func() {
		for !win32.WithClipboard(func() { use(ctx) }) {
			if hands.Pause(ctx, glanceEvery) != nil {
				return
			}
		}
		close(done)
	}()
	select {
	case <-done:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
