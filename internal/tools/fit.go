package tools

import (
	"image"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// keysFit fails if keys would go anywhere but where the caller must think.
func (c *call) keysFit(f *som.Frame) error {
	v := c.view
	isOpen := func(w platform.Window) bool { return w.ID == v.Scene.Front }
	switch focused := f.Focused(); {
	case f.Window.ID == 0:
		return errNoWindow()
	case v.Scene == nil:
	case v.Scene.Front != c.front.ID && v.Scene.Front != 0 && !slices.ContainsFunc(c.stack, isOpen):
		return fault.New(fault.WindowGone, "the window that was in front has closed since your last call").
			WithEvidence("in front now is " + excerpt.Quote(c.front.Title, 80))
	case v.Scene.Front != c.front.ID:
		return c.errOtherFront()
	case v.Focus == nil || focused == nil:
	case v.Focus.Document.contradicts(digestOf(documentOf(f, focused))) && v.Focus.mayBe(focused):
		return fault.New(fault.StaleSnapshot, "%s is of another page or tab since your last call", focused)
	case !v.Focus.mayBe(focused):
		return fault.New(fault.StaleSnapshot, "the keyboard focus has moved since your last call").WithEvidence("it is on " + focused.String())
	}
	return v.Scene.showsSameIn(c.front, fault.StaleSnapshot)
}

// namesFit fails if a name would be looked for in another app or document than the caller must think.
func (c *call) namesFit() error {
	s := c.view.Scene
	if s == nil || s.Front == c.front.ID || s.Front == c.front.Owner {
		return nil
	}
	isFront := func(w placed) bool { return w.ID == s.Front }
	wasBehind := slices.ContainsFunc(s.Windows, func(w placed) bool { return w.ID == c.front.ID })
	isStillOpen := slices.ContainsFunc(c.scene().Windows, isFront)
	isSameApp := slices.ContainsFunc(s.Windows, func(w placed) bool { return isFront(w) && w.PID == c.front.PID })
	if wasBehind && isStillOpen || !isSameApp && (wasBehind || isStillOpen) {
		return c.errOtherFront()
	}
	return nil
}

func (c *call) errOtherFront() error {
	return fault.New(fault.StaleSnapshot, "another window has come to the front since your last call").WithEvidence("it is " + excerpt.Quote(c.front.Title, 80))
}

// stillMeans returns the gate's test of each later frame, as after a person has taken minutes over an approval.
func stillMeans(planned *som.Frame, a action.Action) func(*som.Frame) error {
	aimedAt := []*som.Element{planned.Marked(a.Target.Mark), planned.Marked(a.To.Mark)}
	if p := a.Target.Point; p != nil {
		at := image.Pt(p.X, p.Y)
		aimedAt[0] = controlAt(planned, platform.WindowAt(planned.Shown, at).ID, at)
	}
	traits := traitsOf(planned, slices.DeleteFunc(aimedAt, func(e *som.Element) bool { return e == nil }))
	return func(now *som.Frame) error {
		isOtherPage := a.Target.IsZero() && planned.Focused() != nil && now.Focused() != nil &&
			digestOf(documentOf(planned, planned.Focused())).contradicts(digestOf(documentOf(now, now.Focused())))
		if now.Window.ID == planned.Window.ID && (titleOf(now.Window) != titleOf(planned.Window) || isOtherPage) {
			return fault.New(fault.StaleSnapshot, "the window has come to show something else meanwhile")
		}
		for _, t := range traits {
			if e, fate := t.in(now); e == nil {
				return fault.New(fault.StaleSnapshot, "its target %s", fate)
			}
		}
		return nil
	}
}
