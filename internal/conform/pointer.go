package conform

import (
	"context"
	"image"
	"slices"
	"strings"

	"github.com/runtask/runtask/platform"
)

func (e *editor) clickAt(ctx context.Context, at image.Point, button platform.Button, times int, held ...platform.Key) {
	e.do(ctx, func(w platform.Window) error { return e.Click(ctx, w, at, button, times, held...) })
	e.settle(ctx, briefly)
}

func (s *suite) scroll(ctx context.Context) error {
	if s.editor == nil {
		return skip("no editor is open")
	}
	e := *s.editor
	e.write(ctx, "1") // the title has changed, too, before the word is looked for
	at := centre(e.writeWord(ctx))
	markAfter := func(notches int, mark string) {
		e.do(ctx, func(w platform.Window) error { return s.Scroll(ctx, w, at, image.Pt(0, notches)) })
		e.settle(ctx, 2*briefly)
		e.clickAt(ctx, at, platform.Left, 1)
		e.write(ctx, mark)
	}
	markAfter(4, "#")
	markAfter(-12, "@")
	return e.save(ctx, func(text string) error {
		lineOf := func(mark string) int {
			return 1 + slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, mark) })
		}
		if lineOf("#") < 3 || lineOf("@") != 1 {
			return wrong("the top line was line %d after scrolling down, and line %d after scrolling up again", lineOf("#"), lineOf("@"))
		}
		return nil
	})
}

// beginWithWord fills the editor with a word between other lines, and returns where that is drawn.
func (s *suite) beginWithWord(ctx context.Context) (*editor, image.Rectangle) {
	e := s.begin(ctx, "First\nSecond\n")
	word := e.writeWord(ctx)
	e.write(ctx, "\nLast")
	e.settle(ctx, briefly)
	return e, word
}

func (s *suite) click(ctx context.Context) error {
	e, word := s.beginWithWord(ctx)
	e.clickAt(ctx, centre(word), platform.Left, 2)
	e.write(ctx, "Clicked")
	return e.want(ctx, "First\nSecond\nClicked\nLast")
}

func (s *suite) shiftClick(ctx context.Context) error {
	e, word := s.beginWithWord(ctx)
	e.clickAt(ctx, image.Pt(word.Max.X+2*word.Dy(), centre(word).Y), platform.Left, 1, "shift") // from the caret, at the end
	e.write(ctx, "extended")
	return e.want(ctx, "First\nSecond\n"+wideWord+"extended")
}

func (s *suite) drag(ctx context.Context) error {
	e, word := s.beginWithWord(ctx)
	y := centre(word).Y
	e.do(ctx, func(w platform.Window) error {
		return s.Drag(ctx, w, image.Pt(word.Max.X+word.Dy(), y), image.Pt(word.Min.X+1, y))
	})
	e.settle(ctx, briefly)
	e.write(ctx, "Dragged")
	return e.want(ctx, "First\nSecond\nDragged\nLast")
}

func (s *suite) menu(ctx context.Context) error {
	e := s.begin(ctx, "Menu")
	word := e.writeWord(ctx)
	before := e.picture(ctx)
	e.clickAt(ctx, image.Pt(word.Max.X+word.Dy(), centre(word).Y), platform.Right, 1)
	e.do(ctx, func(platform.Window) error {
		return eventually(ctx, func() error {
			after, err := s.Capture(ctx, before.Rect)
			if err == nil && densestChange(before, after).Dy() < 3*word.Dy() {
				return wrong("no menu opened")
			}
			return err
		})
	})
	e.press(ctx, "escape")
	e.settle(ctx, 2*briefly)
	e.press(ctx, e.primary("a"))
	e.write(ctx, "Closed")
	return e.want(ctx, "Closed")
}
