package gate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

const (
	// savePatience is how long an app may show no sign of work before a save is given up.
	savePatience = 5 * time.Second
	// longestSave bounds each wait for an app that stays busy.
	longestSave = time.Minute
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
	path := g.fillIn(t.Action.Path)
	file, err := newDestination(path, g.Veil.Redact(path))
	if err != nil {
		return err
	}
	s := &save{Gate: g, t: t, file: file, start: t.before}
	defer func() { t.before = s.start }() // the effect is that of the whole
	for _, stage := range []func(context.Context) error{s.clearOverwrite, s.open, s.enterPath, s.follow} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	t.Seen = append(t.Seen, file.String()+" was written")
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
	t := s.t
	if field := nameField(s.chooser); field != s.chooser.Focused() {
		if err := s.click(ctx, t, field.Centre()); err != nil {
			return err
		}
	}
	field, err := s.focusedName(ctx)
	if err != nil {
		return err
	}
	if err = s.setDirectly(ctx, t, field, s.file.path); fault.CodeOf(err) == fault.Unsupported {
		err = s.replaceText(ctx, t, s.file.path)
	}
	if err != nil {
		return err
	}
	workspace.Await(ctx, nil, s.file.untilRewriteShows())
	if field, err = s.focusedName(ctx); err != nil {
		return err
	}
	if field.Value != s.file.shown && field.State.Has(platform.Selected) { // it has been completed to a longer name
		if err := s.key(ctx, "delete"); err != nil {
			return err
		}
		if field, err = s.focusedName(ctx); err != nil {
			return err
		}
	}
	if field.Value != s.file.shown {
		return s.backOut(ctx, fault.New(fault.Unsupported, "the Save dialog does not take the path %s", s.file).
			WithEvidence("its field holds "+quotePath(field.Value)))
	}
	s.answered = append(s.answered, s.chooser.Window.ID)
	return s.key(ctx, "enter")
}

// focusedName returns the Save dialog's field, provided that keys would go to it and not into a document.
func (s *save) focusedName(ctx context.Context) (*som.Element, error) {
	now, err := s.enterFront(ctx)
	if err != nil {
		return nil, err
	}
	if field := nameField(now); now.Window.ID == s.chooser.Window.ID && field != nil && field == now.Focused() {
		return field, nil
	}
	return nil, fault.New(fault.StaleSnapshot, "the Save dialog's field has lost the keyboard")
}

// follow answers what the app asks, until the file has landed or cannot.
func (s *save) follow(ctx context.Context) error {
	for {
		if err := s.until(ctx, savePatience, func(f *som.Frame) bool { return s.asksAnew(f) || s.isOver(f) }); err != nil {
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
		return s.backOut(ctx, fault.New(fault.Unsupported, "the Save dialog does not take the path %s", s.file).WithEvidence(newWords(s.chooser, now)...))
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
	case isQuestion && s.file.landed() && !s.file.isEmpty():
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
		was := s.t.latest()
		if front := was.Window; front.ID == s.start.Window.ID || front.ID != s.chooser.Window.ID && front.Owner != s.chooser.Window.ID {
			break
		}
		err := s.key(ctx, "escape")
		if err == nil {
			err = s.until(ctx, savePatience, func(f *som.Frame) bool { return !slices.Equal(layout(f), layout(was)) })
		}
		if err != nil {
			return err
		}
	}
	return why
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

// until waits for something to hold of the latest frame, or for the app to have been idle for patience.
// It also looks when nothing is painted, since neither a file nor a tree announces itself.
func (s *save) until(ctx context.Context, patience time.Duration, holds func(*som.Frame) bool) error {
	const glance = 50 * time.Millisecond
	began := time.Now()
	for active := began; !holds(s.t.latest()) && time.Since(active) < patience && time.Since(began) < longestSave; {
		was := s.t.latest()
		if err := s.await(ctx, s.t, glance); err != nil {
			return err
		}
		if now := s.t.latest(); now.Gap == platform.Hung || now.Window.ID != was.Window.ID || showsProgress(now) {
			active = time.Now()
		}
	}
	return nil
}
