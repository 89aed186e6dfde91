package tools

import (
	"context"
	"image"
	"regexp"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// A view is what the caller has last been told of the desktop. Input that names no element goes only to that.
type view struct {
	// Scene is nil until the caller has been told anything.
	Scene *scene
	// Focus is the element that had the keyboard, if that is known.
	Focus *trait
	Shot  *shot
	// HasActed is set if the caller's last call sent input, whose effects may still be coming.
	HasActed bool
}

// A scene is where the windows stand.
type scene struct {
	Front platform.WindowID
	// Windows are those that show and take clicks, front to back.
	Windows []placed
}

type placed struct {
	ID      platform.WindowID
	PID     int
	IsPopup bool `json:",omitempty"`
	Outer   image.Rectangle
	Title   digest
}

// restless matches what changes in a title while the document stays: marks for unsaved work, counters, clocks and progress.
var restless = regexp.MustCompile(`[*•●]|^\(\d+\+?\) | \(\d{1,3}\+?\)( |$)|\d+:\d\d:\d\d|\d+ ?%|\s`)

func titleOf(w platform.Window) digest { return digestOf(restless.ReplaceAllString(w.Title, "")) }

// showsSameIn fails if a window has got another title since a scene, which may be nil. That is how another tab or page shows.
func (s *scene) showsSameIn(w platform.Window, code fault.Code) error {
	if s != nil && slices.ContainsFunc(s.Windows, func(was placed) bool { return was.ID == w.ID && was.Title != titleOf(w) }) {
		return fault.New(code, "the window shows something else since you looked").WithEvidence("its title is " + excerpt.Quote(w.Title, 80))
	}
	return nil
}

func (c *call) scene() *scene {
	s := &scene{Front: c.front.ID}
	for _, w := range c.stack {
		if !w.Hidden && !w.OffLimits && (w.Kind == platform.Normal || w.Kind == platform.Popup) {
			s.Windows = append(s.Windows, placed{w.ID, w.PID, w.Kind == platform.Popup, w.Outer, titleOf(w)})
		}
	}
	return s
}

// witness notes that the caller is being told of the last survey, and of a frame, which may be nil. It returns the front window's title.
// In a batch the caller is told too late.
func (c *call) witness(f *som.Frame) string {
	if c.batch == nil {
		c.accept(f)
	}
	return c.front.Title
}

// accept is for a change that the caller has seen, caused or waited for.
func (c *call) accept(f *som.Frame) {
	if f != nil || c.view.Scene == nil || c.view.Scene.Front != c.front.ID {
		c.view.Focus = nil
	}
	if f != nil && f.Window.ID == c.front.ID && f.Focused() != nil {
		c.view.Focus = new(traitOf(f, f.Focused()))
	}
	c.view.Scene, c.view.HasActed = c.scene(), false
}

// acceptLateEffects follows a wait. The window that the caller has just acted in may have got its new title or focus by now.
func (c *call) acceptLateEffects() {
	if c.view.HasActed && c.view.Scene.Front == c.front.ID {
		c.view.Scene, c.view.Focus = c.scene(), nil
	}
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

// lookAt returns the frame of a window of the last survey, as if nothing covered it. The caller may change its marks.
func (c *call) lookAt(ctx context.Context, w platform.Window) (*som.Frame, error) {
	if w.Hidden {
		return nil, fault.New(fault.WindowMinimized, "window %s is minimised, or on another workspace", excerpt.Quote(w.Title, 80))
	}
	c.ws.Adopt(w, c.stack)
	frame, err := c.ws.LookThrough(ctx)
	if err != nil {
		return nil, err
	}
	return new(*frame), nil
}

// lookAtFront gives an empty frame if no window is open.
func (c *call) lookAtFront(ctx context.Context) (*som.Frame, error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	return c.lookAt(ctx, c.front)
}

func errNoWindow() error {
	return fault.New(fault.WindowGone, "no window is open that could be worked in")
}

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

// fitsAt reports whether the same windows are open, and the one at a point is the same and unmoved. Other apps' popups do not count.
func (s *scene) fitsAt(p image.Point, now *scene) bool {
	at := now.at(p)
	isLacking := func(from, in *scene) bool {
		return slices.ContainsFunc(from.Windows, func(w placed) bool {
			return (!w.IsPopup || w.PID == at.PID) && !slices.ContainsFunc(in.Windows, func(other placed) bool { return other.ID == w.ID })
		})
	}
	return s.at(p).ID == at.ID && s.at(p).Outer == at.Outer && !isLacking(s, now) && !isLacking(now, s)
}

func (s *scene) at(p image.Point) placed {
	if i := slices.IndexFunc(s.Windows, func(w placed) bool { return p.In(w.Outer) }); i >= 0 {
		return s.Windows[i]
	}
	return placed{}
}

// lookAtPoint returns the frame of the window at a point, if the windows stand as in a scene, which may be nil.
func (c *call) lookAtPoint(ctx context.Context, p image.Point, seen *scene) (*som.Frame, error) {
	if screen := c.desktop.Bounds(); !p.In(screen) {
		return nil, fault.New(fault.Usage, "x and y: %v is outside the screen, which runs from %v to %v", p, screen.Min, screen.Max)
	}
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	if seen != nil && !seen.fitsAt(p, c.scene()) {
		return nil, fault.New(fault.StaleScreenshot, "a window or a menu has opened, closed or moved since you looked")
	}
	w := platform.WindowAt(c.stack, p)
	switch {
	case w.OffLimits && p.In(c.front.Outer):
		return nil, fault.New(fault.FocusFailed, "at %v, a window that is never worked in covers %s", p, excerpt.Quote(c.front.Title, 80))
	case w.OffLimits || w.Kind == platform.Shell:
		return nil, fault.New(fault.HardDenied, "%v is in a window that is never worked in", p)
	case w.ID == 0:
		return nil, fault.New(fault.NotFound, "there is no window at %v", p)
	case w.Kind == platform.Popup:
		w = c.front
	}
	if err := seen.showsSameIn(w, fault.StaleScreenshot); err != nil {
		return nil, err
	}
	return c.lookAt(ctx, w)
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
