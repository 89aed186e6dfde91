package gate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// A save is one save_as on its way through an app's dialogs.
type save struct {
	*Gate
	t    *attempt
	file *destination
	// start is the frame in which the step began.
	start *som.Frame
	// chooser is the frame of the Save dialog, once there is one.
	chooser *som.Frame
	// answered is the dialogs that have had their input, and may take a while to go.
	answered []platform.WindowID
}

// saveAs works an app's own Save dialog, and believes only the disk.
func (g *Gate) saveAs(ctx context.Context, t *attempt) error {
	if err := g.Veil.CheckPlaceholders(t.Action.Path); err != nil {
		return err
	}
	path := g.fillIn(t, t.Action.Path)
	file, err := newDestination(path, g.Veil.Redact(path))
	if err != nil {
		return err
	}
	s := &save{Gate: g, t: t, file: file, start: t.before}
	t.foresees = true
	defer func() { t.before = s.start }() // the effect is that of the whole
	if err := inTurn(ctx, s.clearOverwrite, s.open, s.fill); err != nil {
		return err
	}
	t.Seen = append(t.Seen, file.String()+" was written")
	return nil
}

func (s *save) fill(ctx context.Context) error {
	switch {
	case isBareSaveDialog(s.chooser):
		return s.saveByKeys(ctx)
	case isMacPanel(s.chooser):
		return inTurn(ctx, s.goToFolder, s.enterPath, s.confirm, s.follow)
	}
	return inTurn(ctx, s.enterPath, s.confirm, s.follow)
}

func inTurn(ctx context.Context, stages ...func(context.Context) error) error {
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

// clearOverwrite comes before any input, so that a refusal leaves nothing open, and an app that would not ask is no way around it.
func (s *save) clearOverwrite(ctx context.Context) error {
	switch {
	case !s.file.existed():
		return nil
	case !s.t.Action.Overwrite:
		return fault.New(fault.Unsupported, "%s exists already, and is replaced only with overwrite: true", s.file).
			WithHint("add overwrite: true, or choose another path")
	}
	if q, needed := s.Policy.AboutControl(policy.Overwriting(s.file.shown)); needed && s.t.Action.Origin != action.User {
		return s.clear(ctx, s.t, []policy.Question{q})
	}
	return nil
}

func (s *save) enterPath(ctx context.Context) error {
	if field := nameField(s.chooser); field != s.chooser.Focused() {
		if err := s.click(ctx, s.t, field.Centre()); err != nil {
			return err
		}
	}
	field, err := s.focusedName(ctx)
	if err != nil {
		return err
	}
	text, shown := s.entry()
	if err := s.enter(ctx, field, text); err != nil || !s.file.isCompletable {
		return err
	}
	// A dialog offers longer names in its own time, and may put the rest of one in the field.
	if err := s.rest(ctx, timerDelay); err != nil {
		return err
	}
	if field, err = s.focusedName(ctx); err == nil && field.Value != shown && field.State.Has(platform.Selected) {
		return s.key(ctx, "delete")
	}
	return err
}

func (s *save) enter(ctx context.Context, field *som.Element, text string) error {
	err := s.setDirectly(ctx, s.t, field, text)
	if fault.CodeOf(err) == fault.Unsupported {
		return s.replaceText(ctx, s.t, text)
	}
	return err
}

// confirm sends the path off, if the field holds exactly that.
func (s *save) confirm(ctx context.Context) error {
	workspace.Await(ctx, nil, s.file.untilRewriteShows())
	_, shown := s.entry()
	isReady := func(f *som.Frame) bool {
		field, button := nameField(f), defaultButton(f)
		return field != nil && field.Value == shown && (button == nil || !button.State.Has(platform.Disabled))
	}
	if err := s.until(ctx, readyTimeout, isReady); err != nil {
		return err
	}
	field, err := s.focusedName(ctx)
	if err != nil {
		return err
	}
	now := s.t.latest()
	if !isReady(now) {
		return s.backOut(ctx, s.notTaken("its field holds "+quotePath(field.Value)))
	}
	s.answered = append(s.answered, now.Window.ID)
	// A click is quicker, since GTK shows a button pressed for a while after Enter. But it would only close a list of completions.
	if button := defaultButton(now); button != nil && !s.file.isCompletable && slices.Equal(layout(now), layout(s.chooser)) {
		return s.click(ctx, s.t, button.Centre())
	}
	return s.key(ctx, "enter")
}

func (s *save) notTaken(evidence ...string) error {
	return fault.New(fault.Unsupported, "the Save dialog does not take the path %s", s.file).WithEvidence(evidence...)
}

// focusedName returns the Save dialog's field, provided that keys would go to it and not into a document.
func (s *save) focusedName(ctx context.Context) (*som.Element, error) {
	isOnField := func(f *som.Frame) bool {
		return f.Window.ID == s.chooser.Window.ID && f.Focused() != nil && f.Focused() == nameField(f)
	}
	if err := s.until(ctx, readyTimeout, isOnField); err != nil {
		return nil, err
	}
	switch now, err := s.enterFront(ctx); {
	case err != nil:
		return nil, err
	case isOnField(now):
		return now.Focused(), nil
	}
	return nil, fault.New(fault.StaleSnapshot, "the Save dialog's field has lost the keyboard")
}

// follow answers what the app asks, until the file has landed or cannot.
func (s *save) follow(ctx context.Context) error {
	for {
		if err := s.untilSteady(ctx, func(f *som.Frame) bool { return s.asksAnew(f) || s.isOver(f) }); err != nil {
			return err
		}
		now := s.t.latest()
		if !s.asksAnew(now) {
			return s.conclude(ctx, now)
		}
		button := s.answerTo(now)
		if button == nil {
			return s.stopAt(ctx, now)
		}
		s.answered = append(s.answered, now.Window.ID)
		s.t.mayReplace = s.asksToReplace(now)
		err := s.click(ctx, s.t, button.Centre())
		if s.t.mayReplace = false; err != nil {
			return err
		}
	}
}

// asksAnew reports whether a dialog is in front that the save has brought up, and not answered.
func (s *save) asksAnew(f *som.Frame) bool {
	wasOpen := slices.ContainsFunc(slices.Concat(s.start.Shown, s.start.Others), func(w platform.Window) bool { return w.ID == f.Window.ID })
	return isDialog(f) && !wasOpen && !slices.Contains(s.answered, f.Window.ID) && len(wordsOf(f)) > 0 && !showsProgress(f)
}

// isOver takes a file of another name for the result only once the title has it: until then it may be a temporary one.
func (s *save) isOver(f *som.Frame) bool {
	if s.isAtWork(f) {
		return false
	}
	stray, found := s.file.stray()
	return s.file.landed() || found && (f.Window.ID == 0 || strings.Contains(f.Window.Title, filepath.Base(stray)))
}

func (s *save) isAtWork(f *som.Frame) bool {
	return f.Gap == platform.Hung || slices.Contains(s.answered, f.Window.ID) || isDialog(f) && showsProgress(f)
}

func (s *save) conclude(ctx context.Context, now *som.Frame) error {
	switch stray, found := s.file.stray(); {
	case now.Gap == platform.Hung:
		return fault.New(fault.AppHung, "the app stopped responding while it saved %s", s.file)
	case s.file.landed():
		return nil
	case found:
		return fault.New(fault.Unsupported, "the app saved to %s, and not to %s", quotePath(stray), s.file).
			WithHint("give the path an extension that the app knows")
	case now.Window.ID == s.chooser.Window.ID:
		return s.backOut(ctx, s.notTaken(newWords(s.chooser, now)...))
	}
	return fault.New(fault.NotFound, "the app did not write %s", s.file).WithEvidence(newWords(s.start, now)...)
}

// stopAt ends the save at a dialog that is not its to answer.
func (s *save) stopAt(ctx context.Context, dialog *som.Frame) error {
	isQuestion, said := len(buttonsOf(dialog)) > 1, quoteDialog(dialog)
	switch {
	case s.asksToReplace(dialog):
		return s.backOut(ctx, fault.New(fault.Unsupported, "saving to %s would replace a file that it may not: %s", s.file, said).
			WithHint("give that file's whole name as the path, with overwrite: true"))
	case isQuestion && s.file.landed() && s.file.size() > 0:
		return nil // an app that is quitting has gone on to its next document
	case isQuestion:
		return fault.New(fault.Unsupported, "%s is not saved yet, since the app asks %s", s.file, said).
			WithEvidence("the question is left open, with " + quoteButtons(dialog))
	case s.file.landed():
		return fault.New(fault.Unsupported, "%s was written, but the app says %s", s.file, said)
	}
	return fault.New(fault.Unsupported, "%s was not saved: the app says %s", s.file, said)
}

// backOut closes the dialogs that the step has opened, and returns why.
func (s *save) backOut(ctx context.Context, why error) error {
	const most = 3 // a question, a list of completions, and the Save dialog
	for range most {
		if front := s.t.latest().Window; front.ID == s.start.Window.ID || front.ID != s.chooser.Window.ID && front.Owner != s.chooser.Window.ID {
			break
		}
		if err := s.escape(ctx); err != nil {
			return err
		}
	}
	return why
}

// escape closes the menu or dialog in front.
func (s *save) escape(ctx context.Context) error {
	was := layout(s.t.latest())
	if err := s.key(ctx, "escape"); err != nil {
		return err
	}
	return s.untilSteady(ctx, func(f *som.Frame) bool { return !slices.Equal(layout(f), was) })
}

// key presses a key in the window that the save last saw in front.
func (s *save) key(ctx context.Context, keys string) error {
	if _, err := s.enterFront(ctx); err != nil {
		return err
	}
	return s.press(ctx, s.t, keys)
}

// enterFront makes the window in front the attempt's own, since keys go to no other.
func (s *save) enterFront(ctx context.Context) (*som.Frame, error) {
	t := s.t
	if was := t.latest(); t.sent && !workspace.HasKeyboard(was) {
		now, err := s.Workspace.Raise(ctx)
		if t.after = now; err != nil || now.Window.ID != was.Window.ID {
			return nil, cmp.Or[error](err, fault.New(fault.StaleSnapshot, "another window is in front now"))
		}
	}
	if t.before = t.latest(); t.guarded != nil {
		t.guarded = t.before // a guard speaks of the window where the step began, and has held there
	}
	return t.before, nil
}
