package tools

import (
	"image"
	"regexp"
	"slices"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
)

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
