package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/internal/textfile"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// typeText types in pieces, and looks again wherever a key may have moved the
// focus or pressed something. So text is read back before the Enter that sends it.
func (g *Gate) typeText(ctx context.Context, t *attempt, text string) error {
	text = textfile.Newlines(text)
	hasSecret := g.Veil.Redact(text) != text
	var plainKeys string // those of Enter and Tab that the field has shown to be text
	for rest := text; rest != ""; {
		f := t.latest()
		piece := nextPiece(rest, breaksIn(f, plainKeys, hasSecret))
		if err := g.typePiece(ctx, t, piece, hasSecret); err != nil {
			if !hasSecret && fault.CodeOf(err) == fault.FocusFailed && g.regainKeyboard(ctx, t, f) {
				short, _ := errors.AsType[platform.CutShort](err)
				rest = rest[len(excerpt.Head(piece, short.Typed)):]
				continue
			}
			return stoppedAt(text, rest, err)
		}
		rest = rest[len(piece):]
		switch was, now := f.Focused(), t.after.Focused(); {
		case was == nil || now == nil || was.Ref != now.Ref:
			plainKeys = ""
		case (piece == "\n" || piece == "\t") && now.State.Has(platform.Multiline) && strings.Count(now.Value, piece) > strings.Count(was.Value, piece):
			plainKeys += piece
		}
		if slices.Contains(t.Divergence, action.TextLost) && rest != "" {
			return stoppedAt(text, rest, fault.New(fault.StaleSnapshot, "some of the text did not arrive"))
		}
	}
	return nil
}

func stoppedAt(text, rest string, err error) error {
	if rest == text {
		return err
	}
	return fmt.Errorf("from character %d on: %w", utf8.RuneCountInString(text)-utf8.RuneCountInString(rest)+1, err)
}

// breaksIn returns the test for whether a piece ends before a character. One that would be empty is that character alone.
func breaksIn(f *som.Frame, plainKeys string, hasSecret bool) func(piece string, r rune) bool {
	focused := f.Focused()
	inSheet := slices.ContainsFunc(slices.Collect(f.Outwards(focused)), func(e *som.Element) bool { return e.Role == platform.RoleSheet })
	inMenu := hasOpenMenu(f) && !focused.IsField()
	// A cover that grew piece by piece would tell where a digit repeats.
	onKeypad := f.IsKeypad() && (!hasSecret || !f.HasDrawn())
	mayAdvance := f.PageOf(focused) != nil && !focused.State.Has(platform.Multiline) && !hasSecret // a code's box passes the focus on once it is full
	return func(piece string, r rune) bool {
		switch last, _ := utf8.DecodeLastRuneInString(piece); {
		case inMenu || onKeypad && strings.ContainsRune(piece, r):
			return true
		case (inSheet || len(f.Marks) == 0) && !hasSecret: // a look would tell nothing new
			return false
		case r == ' ':
			return focused != nil && focused.IsButton() || mayAdvance && unicode.IsDigit(last)
		}
		return (r == '\n' || r == '\t') && !strings.ContainsRune(plainKeys, r)
	}
}

func nextPiece(text string, breaks func(piece string, r rune) bool) string {
	for at, r := range text {
		if breaks(text[:at], r) {
			return cmp.Or(text[:at], string(r))
		}
	}
	return text
}

func (g *Gate) typePiece(ctx context.Context, t *attempt, piece string, textHasSecret bool) error {
	var chords []platform.Chord
	for _, r := range slices.Compact(slices.Sorted(slices.Values([]rune(piece)))) {
		chords = append(chords, platform.Chord{platform.Key(strings.NewReplacer("\n", "enter", "\t", "tab").Replace(string(r)))})
	}
	f := t.latest()
	field, shown := f.Focused(), g.Veil.Redact(piece)
	// Outside a field, a piece may be only a part of a secret.
	isSecret := shown != piece || textHasSecret && !field.IsField() && piece != "\n" && piece != "\t"
	covered := func() {}
	defer func() { covered() }()
	err := g.sendKeys(ctx, t, chords, func(w platform.Window) error {
		if isSecret {
			g.expectSecret(field, w)
		}
		if isSecret && !field.IsField() {
			covered = g.Veil.Expose(w)
		}
		return g.Workspace.Desktop.Type(ctx, w, piece)
	})
	switch {
	case isSecret && !field.IsField() && t.sent:
		return cmp.Or(err, g.hideRedrawn(ctx, t, f))
	case err == nil && field.IsField() && field.Role == platform.RoleTextbox:
		return g.readBack(ctx, t, field, shown)
	case err == nil && !field.IsField() && t.after.HasDrawn() && utf8.RuneCountInString(piece) > 1:
		return g.awaitDrawn(ctx, t, piece)
	}
	return err
}

// awaitDrawn waits until a text is in the picture, or no more comes. An app with no tree may pause between keys, and cannot say so.
func (g *Gate) awaitDrawn(ctx context.Context, t *attempt, text string) (err error) {
	const pause = 250 * time.Millisecond
	hasText := func(shown string) bool { return spelling.MayBeMisread(shown, text) }
	for deadline := time.Now().Add(workspace.MaxSettle); time.Now().Before(deadline); {
		was := t.after
		if was.IsKeypad() || slices.ContainsFunc(was.Texts(), hasText) || !workspace.Await(ctx, was.Changed(), pause) {
			break
		}
		if t.after, _, err = g.Workspace.Settle(ctx, was, was.Changed()); err != nil || t.after.SameTree(was) {
			break
		}
	}
	return err
}

// expectSecret is called just before a secret goes to an element, which may be nil.
func (g *Gate) expectSecret(e *som.Element, in platform.Window) {
	g.Veil.Entering = true
	if e.IsField() {
		g.Veil.HideField(e.Element, in)
	}
}

// hideRedrawn covers what a secret has changed in a window that names no field, or all of it if that is unknown.
func (g *Gate) hideRedrawn(ctx context.Context, t *attempt, before *som.Frame) (err error) {
	const margin = 6
	area := before.Window.Bounds
	if t.after != nil && t.after.Gap != platform.Hung {
		if len(t.after.Marks) > 0 && !t.after.HasDrawn() && !before.HasDrawn() && !t.after.SameTree(before) {
			return nil // the veil has seen in the tree where it went
		}
		_, area = before.PixelsDiffering(t.after, area, image.Rectangle{})
	}
	if !area.Empty() {
		g.Veil.HideArea(area.Inset(-margin), before.Window)
	}
	covered, err := g.Workspace.LookAfresh(ctx) // so that no frame from before the cover is kept
	if t.after != nil && t.after.HasDrawn() {   // it has read the secret, and may have misread it past redacting
		t.after = covered
	}
	return err
}

// readBack tells where a field does not hold what went into it.
func (g *Gate) readBack(ctx context.Context, t *attempt, field *som.Element, text string) (err error) {
	wanted := spelling.Plain(text)
	had := strings.Count(spelling.Plain(field.Value), wanted)
	replaced, isLong := field.State.Has(platform.Selected), field.Caret < 0
	if replaced || isLong {
		had = 0
	}
	arrived := func() bool {
		now := counterpart(field, t.after)
		return wanted == "" || now == nil || strings.Count(spelling.Plain(now.Value), wanted) > had
	}
	if !arrived() && t.after.Lags {
		workspace.Await(ctx, nil, workspace.BrowserLag)
		if t.after, err = g.Workspace.LookAfresh(ctx); err != nil {
			return err
		}
	}
	if arrived() {
		return nil
	}
	t.Seen = append(t.Seen, "the field does not show the text as it was typed")
	// A field that holds as much, but otherwise, has only put it in its own form.
	holds := counterpart(field, t.after).Value
	gained := utf8.RuneCountInString(holds)
	if !replaced && strings.HasPrefix(holds, excerpt.Head(field.Value, field.Caret)) { // a calculator replaces its last result
		gained -= utf8.RuneCountInString(field.Value)
	}
	if gained < utf8.RuneCountInString(wanted) && !isLong {
		t.diverge(action.TextLost)
	}
	return nil
}
