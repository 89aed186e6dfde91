package ax

import (
	"testing"

	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
)

func TestElementsThatAreNoLongerSeenAreLetGo(t *testing.T) {
	fake := fakemac.New(t)
	c := NewClient(fake.Native, nil)
	defer c.Close()
	see := func(pid int) string {
		q := c.query(t.Context())
		defer q.Close()
		return c.refs.name(q.app(pid))
	}
	const unknown = 2 // of which the fake makes a new element each time
	oldest, steady := see(unknown), see(fake.Apps[0].PID)
	for i := range maxRefs {
		if see(unknown); i%1000 == 0 && see(fake.Apps[0].PID) != steady {
			t.Fatal("an element in use has got another name")
		}
	}
	if live := fake.Live(); c.refs.byName[oldest] != nil || c.refs.byName[steady] == nil || live >= maxRefs {
		t.Errorf("%d elements are kept, and not those last seen", live)
	}
}
