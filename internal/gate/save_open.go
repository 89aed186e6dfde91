package gate

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// saveAsWords is in the languages of the policy's word lists.
const saveAsWords = `(save (\w+ )?as|speichern unter|enregistrer sous|guardar como|salva (con nome|come)|salvar como` +
	`|opslaan als|zapisz jako|spara som|сохранить как|另存为|另存為|另存新檔)\s*(\(\w\))?`

var saveAsLabel = regexp.MustCompile(`(?i)^` + saveAsWords + `\s*(\.\.\.|…)?$`)

// open finds the Save dialog in front, or asks the app for it.
func (s *save) open(ctx context.Context) error {
	if isSaveDialog(s.start) || isBareSaveDialog(s.start) {
		s.chooser = s.start
		return nil
	}
	const deepestMenu = 3
	for i := 0; i < deepestMenu && hasOpenMenu(s.t.latest()); i++ { // it would take the shortcut for itself
		if err := s.escape(ctx); err != nil {
			return err
		}
	}
	patience, err := s.askForDialog(ctx)
	if err != nil {
		return err
	}
	opened := func(f *som.Frame) bool {
		return f.Window.ID != s.start.Window.ID && (isChooser(f) || isBareSaveDialog(f))
	}
	err = s.until(ctx, patience, func(f *som.Frame) bool {
		return opened(f) && (f.Focused() != nil || f.Gap == platform.NoTree) || s.asksAnew(f)
	})
	if now := s.t.latest(); err == nil && (!opened(now) || now.Gap == platform.NoTree) { // a dialog that is half built is no answer yet
		err = s.rest(ctx, timerDelay)
	}
	if err != nil {
		return err
	}
	switch now := s.t.latest(); {
	case opened(now):
		s.chooser = now
		return nil
	case s.asksAnew(now):
		return fault.New(fault.Unsupported, "no Save dialog opened: the app says %s", quoteDialog(now))
	case now.Window.ID != s.start.Window.ID && now.Gap != "":
		return fault.New(fault.Unsupported, "%s opened, and cannot be read: %s", excerpt.Quote(now.Window.Title, longestQuote), now.Gap)
	default:
		return noSaveDialog("no Save dialog opened").WithEvidence(newWords(s.start, now)...)
	}
}

// askForDialog returns how long the dialog is worth waiting for. It never tries
// ctrl+s, which would write over the document's own file.
func (s *save) askForDialog(ctx context.Context) (time.Duration, error) {
	const guessPatience = 2 * time.Second
	f := s.t.latest()
	menu, item := s.findInMenus(ctx, f, func(item platform.Element) bool { return saveAsLabel.MatchString(item.Name) })
	switch {
	case item == nil && isDialog(f):
		return 0, fault.New(fault.Unsupported, "the dialog in front is no Save dialog: %s", quoteDialog(f)).WithHint("answer it in an earlier step")
	case item != nil:
		// Not its state: toolkits bring that up to date only as the menu opens.
		if chord := s.acceleratorOf(ctx, *item); chord != nil {
			return savePatience, s.pressChord(ctx, s.t, chord)
		}
		return savePatience, s.clickInMenu(ctx, menu, item.Name)
	}
	if isAsked, err := s.askInDrawnMenu(ctx); isAsked || err != nil {
		return savePatience, err
	}
	// In any language, an ellipsis tells Save As from Save All, which some apps give the same chord.
	usualSaveAs := s.usual("shift+s")
	usual, _ := platform.ParseChord(usualSaveAs)
	_, item = s.findInMenus(ctx, f, func(item platform.Element) bool {
		chord := s.acceleratorOf(ctx, item)
		return chord != nil && sameChord(chord, usual)
	})
	switch {
	case item == nil:
		return guessPatience, s.key(ctx, usualSaveAs)
	case strings.Contains(item.Name, "...") || strings.Contains(item.Name, "…"):
		return savePatience, s.key(ctx, usualSaveAs)
	}
	return 0, noSaveDialog("the app's menus have no Save As").WithEvidence(usualSaveAs + " is " + excerpt.Quote(item.Name, longestQuote))
}

// findInMenus returns the first item that fits, with its menu, which need not be open.
func (s *save) findInMenus(ctx context.Context, f *som.Frame, fits func(platform.Element) bool) (*som.Element, *platform.Element) {
	for _, menu := range f.Where(func(e *som.Element) bool { return e.Role == platform.RoleMenu || e.Role == platform.RoleMenuItem }) {
		items, _ := s.Workspace.Desktop.Options(ctx, menu.Element) // only a stop is an error, and ends the action anyway
		if i := slices.IndexFunc(items, fits); i >= 0 {
			return menu, &items[i]
		}
	}
	return nil, nil
}

// acceleratorOf leaves out mnemonics, which outside their menu would go into the document.
func (s *save) acceleratorOf(ctx context.Context, item platform.Element) platform.Chord {
	for _, chord := range s.Workspace.Desktop.Shortcuts(ctx, item) {
		if isCommand(chord) {
			return chord
		}
	}
	return nil
}

func (s *save) clickInMenu(ctx context.Context, menu *som.Element, name string) error {
	inSight := func(f *som.Frame) []*som.Element {
		return f.Where(func(e *som.Element) bool { return e.Role == platform.RoleMenuItem && e.Name == name && e.Visible() })
	}
	if err := s.click(ctx, s.t, menu.Centre()); err != nil {
		return err
	}
	if err := s.untilSteady(ctx, hasOpenMenu); err != nil {
		return err
	}
	items := inSight(s.t.latest())
	if len(items) == 0 {
		return noSaveDialog(menu.String() + " does not show " + excerpt.Quote(name, longestQuote))
	}
	return s.click(ctx, s.t, items[0].Centre())
}

func noSaveDialog(why string) *fault.Error {
	return fault.New(fault.NotFound, "%s", why).WithHint("open the Save dialog in an earlier step")
}
