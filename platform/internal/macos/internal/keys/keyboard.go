package keys

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"time"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
)

// layoutScript runs in a process of its own. The calls that read a layout kill a process that makes them
// off its main thread, and a library has no say over that thread.
//
//go:embed layout.js
var layoutScript string

const scriptTimeout = 5 * time.Second

// A Keyboard follows the current layout. One goroutine at a time uses it.
type Keyboard struct {
	Mac    *native.Mac
	Source *quartz.Source
	Env    platform.Env

	known   *layout
	knownAs string
}

func (k *Keyboard) layout(ctx context.Context) layout {
	if id := k.layoutID(); k.known == nil || id != k.knownAs {
		read := k.read(ctx)
		if ctx.Err() != nil {
			return read
		}
		k.known, k.knownAs = &read, id
	}
	return *k.known
}

func (k *Keyboard) layoutID() string {
	pool := cf.Open(k.Mac)
	defer pool.Close()
	domain := pool.String("com.apple.HIToolbox").Ref
	pool.CFPreferencesAppSynchronize(domain)
	return pool.Own(pool.CFPreferencesCopyAppValue(pool.String("AppleCurrentKeyboardLayoutInputSourceID").Ref, domain)).Text()
}

// read falls back on what the window server says of each key, which is without modifiers.
func (k *Keyboard) read(ctx context.Context) (l layout) {
	ctx, cancel := context.WithTimeout(ctx, scriptTimeout)
	defer cancel()
	output, err := k.Mac.Run(ctx, k.Env, "/usr/bin/osascript", "-l", "JavaScript", "-e", layoutScript)
	if err == nil && json.Unmarshal(output, &l) == nil && slices.Contains(l.Command, "a") {
		return l
	}
	l = layout{}
	for code := range uint16(len(american)) {
		l.Plain = append(l.Plain, k.Source.Legend(code))
	}
	return l
}
