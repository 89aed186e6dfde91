//go:build linux

package clipboard

import (
	"bytes"
	"context"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

// heirWithin is how long each heir has to take the clipboard over.
const heirWithin = time.Second

// Bequeath passes on what the Keeper serves: to the session's clipboard manager, or else
// one form of it to xclip or xsel. With none of those, it is lost at Close.
func (k *Keeper) Bequeath(env platform.Env) {
	k.mu.Lock()
	forms, targets := k.offered, k.targets()
	k.mu.Unlock()
	if len(forms) == 0 || !k.isOwner() || k.giveToManager(targets) {
		return
	}
	if forms[0].name == passwordHint {
		return // without its hint, a password would enter the clipboard's history
	}
	// Copied files come as text too, which pastes no file.
	best := forms[max(0, slices.IndexFunc(forms, func(f form) bool { return f.name == copiedFiles }))]
	if !k.giveTo(env, best, "xclip", "-selection", "clipboard", "-target", best.name) && !strings.Contains(best.name, "/") {
		k.giveTo(env, best, "xsel", "--clipboard", "--input")
	}
}

// Close closes the connection.
func (k *Keeper) Close() { k.x.Close() }

func (k *Keeper) giveToManager(targets []xproto.Atom) bool {
	ctx, cancel := context.WithTimeout(context.Background(), heirWithin)
	defer cancel()
	xconn.SetNumbers(k.x, k.window, k.x.Atom("SAVE_TARGETS"), xproto.AtomAtom, targets...)
	_, saved := k.fetch(ctx, "CLIPBOARD_MANAGER", "SAVE_TARGETS")
	return saved || !k.isOwner()
}

// giveTo runs a program that reads the form, and leaves a child behind to serve it.
func (k *Keeper) giveTo(env platform.Env, f form, args ...string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), heirWithin)
	defer cancel()
	heir := exec.CommandContext(ctx, args[0], args[1:]...)
	heir.Env, heir.Dir, heir.Stdin = env, "/", bytes.NewReader(f.data)
	heir.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // it outlives our terminal too
	if heir.Run() != nil {
		return false
	}
	for tick := time.Tick(5 * time.Millisecond); k.isOwner() && ctx.Err() == nil; {
		<-tick
	}
	return !k.isOwner()
}

func (k *Keeper) isOwner() bool {
	owner, _ := k.x.Owner(selection)
	return owner == k.window
}
