//go:build linux

package wlroots

import (
	"bytes"
	"context"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/runtask/runtask/platform/internal/wayland/internal/wlr"
)

const (
	// passwordHint tells a clipboard's history to leave its content out.
	passwordHint = "x-kde-passwordManagerHint"
	plainText    = "text/plain;charset=utf-8"
	// keptTypes are those worth putting back, the best for an heir first. An app may offer dozens, and make each only when asked.
	keptTypes = "x-special/gnome-copied-files " + plainText + " UTF8_STRING text/plain STRING TEXT text/uri-list image/png text/html"
)

func (p *presence) ClipboardSerial() uint64 {
	if p.clipboard == nil {
		return 0
	}
	return p.clipboard.Serial(context.Background())
}

func (p *presence) KeepClipboard(ctx context.Context) (putBack func()) {
	if p.clipboard == nil {
		return nil
	}
	offered := p.clipboard.Types(ctx)
	if slices.Contains(offered, passwordHint) {
		return nil
	}
	kept := slices.DeleteFunc(strings.Fields(keptTypes), func(name string) bool { return !slices.Contains(offered, name) })
	if len(kept) == 0 {
		kept = offered
	}
	clips, err := p.clipboard.Read(kept)
	if err != nil {
		return nil
	}
	return func() { _, _ = p.clipboard.Write(context.WithoutCancel(ctx), clips) } // a compositor that is gone has no clipboard
}

// bequeath hands what we have put back to wl-copy, which takes one type, and leaves a child behind to serve it. Without that, it ends with us.
func (p *presence) bequeath() {
	var own []wlr.Clip
	if p.clipboard != nil && p.conn.Roundtrip(context.Background()) == nil {
		own = p.clipboard.Own()
	}
	if len(own) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	heir := exec.CommandContext(ctx, "wl-copy", "--type", own[0].Type)
	heir.Env, heir.Dir, heir.Stdin = p.config.Env, "/", bytes.NewReader(own[0].Data)
	heir.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // it outlives our terminal too
	_ = heir.Run()
}
