package gate

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// isBareSaveDialog knows a dialog that has no tree, as Chromium's and Electron's have none, by its title alone.
func isBareSaveDialog(f *som.Frame) bool {
	isLabelledField := func(e som.Element) bool { return e.IsField() && e.Name != "" }
	return f.Gap == platform.NoTree && f.Window.Owner != 0 && saveWord.MatchString(f.Window.Title) &&
		(f.Window.Bounds.Dy() > tallestQuestion || slices.ContainsFunc(f.Elements, isLabelledField))
}

// tallestQuestion tells a file dialog from "Save changes?", whose buttons would take the keys.
const tallestQuestion = 300

// fileLabel is in the languages of saveAsWords.
var fileLabel = regexp.MustCompile(`^(File|Datei|Fichier|Archivo|Arquivo|Bestand|Plik|Arkiv|Файл|文件|檔案)\s*(\(\w\))?$`)

// askInDrawnMenu reports whether it has found Save As in a File menu that only the picture shows. The usual chord is Save All in some apps.
func (s *save) askInDrawnMenu(ctx context.Context) (isAsked bool, err error) {
	labelled := func(label *regexp.Regexp) []*som.Element {
		return s.t.latest().Where(func(e *som.Element) bool { return e.IsDrawn() && e.Control && label.MatchString(e.Name) })
	}
	menus := labelled(fileLabel)
	if len(menus) != 1 {
		return false, nil
	}
	if err := s.click(ctx, s.t, menus[0].Centre()); err != nil {
		return false, err
	}
	if err := s.rest(ctx, timerDelay); err != nil {
		return false, err
	}
	if items := labelled(drawnSaveAs); len(items) == 1 {
		return true, s.click(ctx, s.t, items[0].Centre())
	}
	return false, s.key(ctx, "escape")
}

// drawnSaveAs allows for an icon in front, and an ellipsis, that are read as punctuation.
var drawnSaveAs = regexp.MustCompile(`(?i)^(\S{1,2} )?` + saveAsWords + `[\s.…]*$`)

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
	if _, err := s.enterFront(ctx); err != nil {
		return err
	}
	if err := s.selectBlindly(ctx, s.t, &som.Element{}); err != nil {
		return err
	}
	if err := s.typeText(ctx, s.t, s.file.path); err != nil {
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
