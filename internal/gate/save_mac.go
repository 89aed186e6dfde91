package gate

import (
	"context"
	"path/filepath"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
)

// isMacPanel knows a Mac's Save panel in any language, also when it is folded and lists no files. Its field takes a name, and no path.
func isMacPanel(f *som.Frame) bool {
	field := nameField(f)
	return isDialog(f) && field != nil && field.ID == "saveAsNameTextField"
}

// entry returns what the Save dialog's field is to be given, and how that shows.
func (s *save) entry() (text, shown string) {
	if isMacPanel(s.chooser) {
		return filepath.Base(s.file.path), filepath.Base(s.file.shown)
	}
	return s.file.path, s.file.shown
}

// goToFolder takes a Mac's panel to the file's folder, through the sheet that it has for that.
func (s *save) goToFolder(ctx context.Context) error {
	isAsking := func(f *som.Frame) bool {
		return f.Window.Owner == s.chooser.Window.ID && f.Focused() != nil && f.Focused().TakesText()
	}
	isBack := func(f *som.Frame) bool { return f.Window.ID == s.chooser.Window.ID }
	if err := s.key(ctx, "cmd+shift+g"); err != nil {
		return err
	}
	if err := s.untilSteady(ctx, isAsking); err != nil {
		return err
	}
	sheet, err := s.enterFront(ctx)
	if err != nil {
		return err
	}
	if !isAsking(sheet) {
		return s.backOut(ctx, fault.New(fault.Unsupported, "the Save panel does not ask for a folder"))
	}
	// The slash keeps it from completing the folder's name to a longer one.
	if err := s.enter(ctx, sheet.Focused(), filepath.Dir(s.file.path)+"/"); err != nil {
		return err
	}
	if err := s.rest(ctx, timerDelay); err != nil {
		return err
	}
	if err := s.key(ctx, "enter"); err != nil {
		return err
	}
	if err := s.untilSteady(ctx, isBack); err != nil || isBack(s.t.latest()) {
		return err
	}
	return s.backOut(ctx, s.notTaken(newWords(sheet, s.t.latest())...))
}
