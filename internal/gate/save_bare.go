package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// isBareSaveDialog knows a dialog that has no tree, as Chromium's and Electron's have none, by its title alone.
func isBareSaveDialog(f *som.Frame) bool {
	isLabelledField := func(e som.Element) bool { return e.IsField() && e.Name != "" }
	return f.Gap == platform.NoTree && f.Window.Owner != 0 && saveWord.MatchString(f.Window.Title) &&
		(f.Window.Bounds.Dy() > tallestQuestion || slices.ContainsFunc(f.Elements, isLabelledField))
}

// tallestQuestion tells a file dialog from "Save changes?", whose buttons would take the keys.
const tallestQuestion = 300

// saveByKeys counts on the name field having the keyboard, as it does in a Save dialog that has just opened.
func (s *save) saveByKeys(ctx context.Context) error {
	s.answered = []platform.WindowID{s.chooser.Window.ID}
	if err := s.typePath(ctx); err != nil {
		return err
	}
	workspace.Await(ctx, nil, s.file.untilRewriteShows())
	if err := s.pressSave(ctx); err != nil {
		return err
	}
	asks := func(f *som.Frame) bool {
		return f.Window.Owner == s.chooser.Window.ID && !slices.Contains(s.answered, f.Window.ID)
	}
	for mayAnswer := s.file.existed(); ; mayAnswer = false {
		if err := s.untilSteady(ctx, func(f *som.Frame) bool { return asks(f) || s.isOver(f) }); err != nil {
			return err
		}
		now := s.t.latest()
		switch {
		case !asks(now):
			return s.conclude(ctx, now)
		case !mayAnswer:
			return fault.New(fault.Unsupported, "%s was not saved: a dialog has opened over %s, and cannot be read", s.file, excerpt.Quote(s.chooser.Window.Title, longestQuote))
		}
		s.answered = append(s.answered, now.Window.ID)
		if err := s.key(ctx, "enter"); err != nil { // Replace is the default answer
			return err
		}
	}
}

// pressSave does without Enter, since Chromium gives the dialog no default button.
func (s *save) pressSave(ctx context.Context) error {
	isSave := func(e *som.Element) bool {
		return e.IsButton() && len(strings.Fields(e.Name)) == 1 && saveWord.MatchString(e.Name)
	}
	if buttons := s.t.latest().Where(isSave); len(buttons) == 1 {
		return s.click(ctx, s.t, buttons[0].Centre())
	}
	return s.key(ctx, "alt+s")
}

// typePath drops what the dialog completes the path with, and closes its list of completions, which would take the next key.
func (s *save) typePath(ctx context.Context) error {
	if err := s.replaceText(ctx, s.t, s.file.path); err != nil {
		return err
	}
	if err := s.rest(ctx, timerDelay); err != nil {
		return err
	}
	if err := s.key(ctx, "delete"); err != nil {
		return err
	}
	if err := s.rest(ctx, timerDelay); err != nil {
		return err
	}
	if _, isOpen := s.t.latest().Popup(); isOpen {
		return s.escape(ctx)
	}
	return nil
}
