package ax

import (
	"slices"
	"strconv"
	"sync"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// maxRefs is how many elements are kept. Past it, those that were seen longest ago are forgotten.
const maxRefs = 40_000

// refs gives an element the same Ref each time that it is seen, although each sight of it is a new object.
type refs struct {
	mu     sync.Mutex
	byHash map[uint][]*kept
	byName map[string]*kept
	clock  int
}

type kept struct {
	name   string
	ref    native.Ref // retained
	seenAt int
}

func (r *refs) name(e element) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byHash == nil {
		r.byHash, r.byName = map[uint][]*kept{}, map[string]*kept{}
	}
	r.clock++
	hash := e.q.CFHash(e.Ref)
	for _, k := range r.byHash[hash] {
		if e.q.CFEqual(k.ref, e.Ref) {
			k.seenAt = r.clock
			return k.name
		}
	}
	k := &kept{name: "ax:" + strconv.Itoa(r.clock), ref: e.q.CFRetain(e.Ref), seenAt: r.clock}
	r.byHash[hash], r.byName[k.name] = append(r.byHash[hash], k), k
	if len(r.byName) > maxRefs {
		r.forgetBefore(e.q.Mac, r.clock-maxRefs/2)
	}
	return k.name
}

func (r *refs) forgetAll(mac *native.Mac) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forgetBefore(mac, r.clock+1)
}

func (r *refs) forgetBefore(mac *native.Mac, moment int) {
	for hash, alike := range r.byHash {
		r.byHash[hash] = slices.DeleteFunc(alike, func(k *kept) bool {
			if k.seenAt < moment {
				mac.CFRelease(k.ref)
				delete(r.byName, k.name)
			}
			return k.seenAt < moment
		})
		if len(r.byHash[hash]) == 0 {
			delete(r.byHash, hash)
		}
	}
}

func (r *refs) lookUp(q *query, name string) element {
	r.mu.Lock()
	defer r.mu.Unlock()
	if k := r.byName[name]; k != nil {
		return q.element(q.Own(q.CFRetain(k.ref)))
	}
	return element{q: q}
}

// find fails unless the element is still there.
func (c *Client) find(q *query, e platform.Element) (element, error) {
	found := c.refs.lookUp(q, e.Ref)
	if _, status := found.try("AXRole"); status != native.Success && !q.isOver() {
		return found, fault.New(fault.StaleSnapshot, "%s %q is no longer there", e.Role, e.Name)
	}
	return found, q.err()
}
