//go:build linux

package clipboard

import (
	"context"
	"slices"
	"strings"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const (
	passwordHint = "x-kde-passwordManagerHint" // tells a clipboard's history to leave this out
	copiedFiles  = "x-special/gnome-copied-files"
	// keptForms come in the order of saving, with the slow ones last.
	keptForms = passwordHint + " UTF8_STRING text/plain;charset=utf-8 STRING text/plain TEXT " + copiedFiles + " text/uri-list text/html image/png"
)

// A transfer is a form on its way here. One that is given up is still read to
// its end, since some owners serve nobody else until then.
type transfer struct {
	form
	inParts bool
	done    chan struct{}
}

func (k *Keeper) fetchAll(ctx context.Context) (forms []form) {
	ctx, cancel := context.WithTimeout(ctx, saveWithin)
	defer cancel()
	list, _ := k.fetch(ctx, selection, "TARGETS")
	targets, room := xconn.Atoms(list.data), maxBytes
	for name := range strings.FieldsSeq(keptForms) {
		if !slices.Contains(targets, k.x.Atom(name)) {
			continue
		}
		if f, ok := k.fetch(ctx, selection, name); ok && len(f.data) <= room {
			forms, room = append(forms, f), room-len(f.data)
		}
	}
	return forms
}

// fetch has a selection converted, into the property that has the form's name.
func (k *Keeper) fetch(ctx context.Context, selection, name string) (f form, ok bool) {
	if ctx.Err() != nil {
		return form{}, false
	}
	target, t := k.x.Atom(name), &transfer{form: form{name: name}, done: make(chan struct{})}
	k.mu.Lock()
	k.incoming[target] = t
	k.mu.Unlock()
	xproto.ConvertSelection(k.x.Conn, k.window, k.x.Atom(selection), target, target, xproto.TimeCurrentTime)
	select {
	case <-t.done:
		return t.form, t.kind != xproto.AtomNone
	case <-ctx.Done():
		return form{}, false
	}
}

func (k *Keeper) receive(e xproto.SelectionNotifyEvent) {
	k.mu.Lock()
	defer k.mu.Unlock()
	t := k.incoming[e.Target]
	if t == nil {
		return
	}
	if e.Property != xproto.AtomNone {
		t.kind, t.data = k.take(e.Target)
	}
	if t.inParts = t.kind == k.x.Atom("INCR"); t.inParts {
		t.data = nil
		return
	}
	k.finish(e.Target)
}

func (k *Keeper) receiveMore(target xproto.Atom) {
	k.mu.Lock()
	defer k.mu.Unlock()
	t := k.incoming[target]
	if t == nil || !t.inParts {
		return
	}
	var part []byte
	switch t.kind, part = k.take(target); {
	case len(part) == 0:
		k.finish(target)
	case len(t.data) <= maxBytes:
		t.data = append(t.data, part...)
	}
}

func (k *Keeper) finish(target xproto.Atom) {
	close(k.incoming[target].done)
	delete(k.incoming, target)
}

// take reads and deletes a property. Of one that is too long, it reads enough to show that.
func (k *Keeper) take(property xproto.Atom) (kind xproto.Atom, data []byte) {
	reply, err := xproto.GetProperty(k.x.Conn, true, k.window, property, xproto.AtomAny, 0, maxBytes/4+1).Reply()
	if err != nil {
		return xproto.AtomNone, nil
	}
	if reply.BytesAfter > 0 {
		xproto.DeleteProperty(k.x.Conn, k.window, property)
	}
	return reply.Type, reply.Value
}
