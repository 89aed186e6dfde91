// Package exam tests a model on a picture that is drawn for the purpose, so
// that nothing of the person's screen is sent. Call [Marks], then [Clicks].
package exam

import (
	"context"
	"fmt"
	"image"
	"math/rand/v2"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/planner"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

const tooWeak = "choose a stronger vision model, with --model or run-task setup"

type button struct {
	word   string
	bounds image.Rectangle
}

// Marks has the model pick a button whose word is only in the picture. It
// passes if the model sees, and answers in our format.
func Marks(ctx context.Context, model providers.Model) error {
	frame, buttons := draw()
	for i, b := range buttons {
		element := platform.Element{Parent: -1, Window: frame.Window.ID, Role: platform.RoleButton, Bounds: b.bounds}
		frame.Elements, frame.Marks = append(frame.Elements, som.Element{Element: element, Mark: i + 1, Control: true}), append(frame.Marks, i)
	}
	wanted := rand.IntN(len(buttons))
	plan, err := (&planner.Planner{Model: model}).Plan(ctx, planner.Situation{
		Task: fmt.Sprintf("Click the button that says %s, by its mark.", buttons[wanted].word), Frame: frame, StepsLeft: 1,
	})
	if fault.CodeOf(err) == fault.BadReply {
		return fault.From(err).WithHint(tooWeak)
	}
	if err != nil {
		return err
	}
	if first := plan.Actions[0]; first.Verb != action.Click || first.Target.Mark != wanted+1 && !hits(first.Target, buttons[wanted]) {
		return fault.New(fault.BadReply, "asked to click mark %d of a test picture, the model said: %s", wanted+1, first).WithHint(tooWeak)
	}
	return nil
}

// Clicks has the model point at two buttons that have no marks. If it misses,
// and the same answers hit in another convention, that one is returned with the error.
func Clicks(ctx context.Context, model providers.Model) (better providers.Coordinates, err error) {
	frame, buttons := draw()
	own := providers.TraitsOf(model)
	answers := &recorder{model: model, traits: own, replies: map[string]providers.Reply{}}
	hitsAll := func() (bool, error) {
		for _, b := range []button{buttons[2], buttons[len(buttons)-2]} { // far from the corner, where conventions agree
			answers.question = b.word
			target, err := (&planner.Planner{Model: answers}).Locate(ctx, frame, "the button that says "+b.word)
			if err != nil && fault.CodeOf(err) != fault.NotFound {
				return false, err
			}
			if !hits(target, b) {
				return false, nil
			}
		}
		return true, nil
	}
	if ok, err := hitsAll(); ok || err != nil {
		return "", err
	}
	missed := fault.New(fault.BadReply, "the model's clicks miss their buttons, read as %s", own.Coordinates)
	for _, other := range []providers.Coordinates{providers.Pixels, providers.Thousandths, providers.Fractions} {
		answers.traits.Coordinates = other
		if ok, _ := hitsAll(); ok {
			return other, missed.WithHint("they hit when read as %s: add --coordinates %[1]s", other)
		}
	}
	return "", missed.WithHint("apps that have marks will still work; for the others, %s", tooWeak)
}

func hits(t action.Target, b button) bool {
	return t.Point != nil && image.Pt(t.Point.X, t.Point.Y).In(b.bounds)
}

// A recorder asks each question once, so that one answer can be read in several conventions.
type recorder struct {
	model    providers.Model
	traits   providers.Traits
	question string
	replies  map[string]providers.Reply
}

func (r *recorder) Traits() providers.Traits { return r.traits }

func (r *recorder) Ask(ctx context.Context, request providers.Request) (reply providers.Reply, err error) {
	reply, asked := r.replies[r.question]
	if !asked {
		if reply, err = r.model.Ask(ctx, request); err == nil {
			r.replies[r.question] = reply
		}
	}
	return reply, err
}

// draw returns a window of nine buttons, in an order that cannot be guessed.
func draw() (*som.Frame, []button) {
	words := []string{"APPLE", "RIVER", "CLOUD", "STONE", "TIGER", "PIANO", "LEMON", "TRAIN", "CHAIR"}
	rand.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	canvas := image.NewRGBA(image.Rect(0, 0, 840, 560))
	pen := gg.NewContextForRGBA(canvas)
	bold, _ := opentype.Parse(gobold.TTF) // it is compiled in
	face, _ := opentype.NewFace(bold, &opentype.FaceOptions{Size: 22, DPI: 72})
	pen.SetFontFace(face)
	pen.SetHexColor("#f4f4f4")
	pen.Clear()

	var buttons []button
	for i, word := range words {
		bounds := image.Rect(0, 0, 140, 56).Add(image.Pt(60+i%3*280+rand.IntN(30), 60+i/3*180+rand.IntN(30)))
		x, y, width, height := float64(bounds.Min.X), float64(bounds.Min.Y), float64(bounds.Dx()), float64(bounds.Dy())
		pen.SetHexColor("#c8d4e4")
		pen.DrawRoundedRectangle(x, y, width, height, 8)
		pen.Fill()
		pen.SetHexColor("#101010")
		pen.DrawStringAnchored(word, x+width/2, y+height/2, 0.5, 0.3)
		buttons = append(buttons, button{word, bounds})
	}
	window := platform.Window{ID: 1, Title: "Buttons", Bounds: canvas.Rect, Outer: canvas.Rect}
	return &som.Frame{Window: window, Shown: []platform.Window{window}, Pixels: canvas}, buttons
}
