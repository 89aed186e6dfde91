//go:build linux

package clipboard

import (
	"cmp"
	"slices"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

// partSize fits a request, which ends at 256 KiB.
const partSize = 128 << 10

// A slot is where a program wants its paste.
type slot struct {
	window   xproto.Window
	property xproto.Atom
}

func (k *Keeper) serve(e xproto.SelectionRequestEvent) {
	k.mu.Lock()
	defer k.mu.Unlock()
	to := slot{e.Requestor, cmp.Or(e.Property, e.Target)}
	if e.Target == k.x.Atom("MULTIPLE") {
		k.putEach(to)
	} else if !k.put(to, e.Target) {
		to.property = xproto.AtomNone
	}
	answer := xproto.SelectionNotifyEvent{Time: e.Time, Requestor: e.Requestor, Selection: e.Selection, Target: e.Target, Property: to.property}
	xproto.SendEvent(k.x.Conn, false, e.Requestor, xproto.EventMaskNoEvent, string(answer.Bytes()))
}

// putEach answers a list of targets and properties, as a clipboard manager sends.
func (k *Keeper) putEach(list slot) {
	const mostPairs = 256
	reply, err := xproto.GetProperty(k.x.Conn, false, list.window, list.property, xproto.AtomAny, 0, 2*mostPairs).Reply()
	if err != nil {
		return
	}
	pairs := xconn.Atoms(reply.Value)
	for pair := range slices.Chunk(pairs, 2) {
		if len(pair) == 2 && !k.put(slot{list.window, pair[1]}, pair[0]) {
			pair[1] = xproto.AtomNone
		}
	}
	xconn.SetNumbers(k.x, list.window, list.property, reply.Type, pairs...)
}

func (k *Keeper) put(to slot, target xproto.Atom) bool {
	switch i := slices.Index(k.targets(), target); {
	case target == k.x.Atom("TARGETS"):
		xconn.SetNumbers(k.x, to.window, to.property, xproto.AtomAtom, append(k.targets(), target, k.x.Atom("MULTIPLE"), k.x.Atom("TIMESTAMP"))...)
	case target == k.x.Atom("TIMESTAMP"):
		xconn.SetNumbers(k.x, to.window, to.property, xproto.AtomInteger, k.since)
	case i < 0:
		return false
	case len(k.offered[i].data) <= partSize:
		k.write(to, k.offered[i].kind, k.offered[i].data)
	default:
		k.outgoing[to] = new(k.offered[i])
		k.watchProperties(to.window)
		xconn.SetNumbers(k.x, to.window, to.property, k.x.Atom("INCR"), uint32(len(k.offered[i].data)))
	}
	return true
}

// serveMore sends the next part once the last one is taken. An empty part is the end.
func (k *Keeper) serveMore(to slot) {
	rest := k.outgoing[to]
	if rest == nil {
		return
	}
	part := rest.data[:min(len(rest.data), partSize)]
	k.write(to, rest.kind, part)
	if rest.data = rest.data[len(part):]; len(part) == 0 {
		delete(k.outgoing, to)
	}
}

func (k *Keeper) write(to slot, kind xproto.Atom, data []byte) {
	xproto.ChangeProperty(k.x.Conn, xproto.PropModeReplace, to.window, to.property, kind, 8, uint32(len(data)), data)
}

func (k *Keeper) targets() (targets []xproto.Atom) {
	for _, f := range k.offered {
		targets = append(targets, k.x.Atom(f.name))
	}
	return targets
}
