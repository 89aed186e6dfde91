package loop

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/eye"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
)

// pictures is one run's visual memory.
type pictures struct {
	*album.Album
	// worn has, by its id, each page that is to be learned again when the run ends, and relearned those that have been.
	worn      map[int64]*album.Survey
	relearned map[int64]bool
}

// openEye lets the run's looks read the picture where the tree is blank.
func (r *run) openEye() (end func()) {
	home, _ := r.home() // the run has it already
	e := eye.New(r.gate.Veil, r.OCRLanguages, experience.PagesIn(home, r.warn), r.warn)
	e.Album.IsSilent, r.workspace.Sight = r.task.Replay == NoReplay, e.See
	r.pictures = pictures{Album: e.Album, worn: map[int64]*album.Survey{}, relearned: map[int64]bool{}}
	return e.Close
}

func (r *run) mayLearn() bool {
	return r.memory.store != nil && r.task.Replay != Frozen && !r.task.DryRun
}

// findClicked finds what a description has led to earlier in this run, which is not in the store yet.
func (r *run) findClicked(f *som.Frame, t action.Target) (locate.Match, bool) {
	snap, isKnown := r.pictures.Described(f.Window.App, t.Name)
	if !isKnown {
		return locate.Match{}, false
	}
	spot, err := snap.Find(f)
	return locate.Match{Element: spot.Control, Point: spot.Centre()}, err == nil && !spot.IsPart
}

// notePictures learns from an action that has gone well: what was clicked, and whether its page is still as it was.
func (r *run) notePictures(ctx context.Context, order gate.Order, outcome gate.Outcome) {
	from := outcome.From
	if !r.mayLearn() || from == nil || from.Pixels == nil || outcome.Effect == action.NotSent {
		return
	}
	if order.Planned == nil && r.task.Replay != NoReplay { // a model's turn has seen to it
		if page, isWorn := r.pictures.Worn(ctx, from); isWorn && r.pictures.worn[page] == nil {
			r.pictures.worn[page] = r.pictures.Resurvey(ctx, from)
		}
	}
	isClick := order.Verb == action.Click && order.Keys == "" || order.Verb == action.DoubleClick
	if !isClick || outcome.Effect != action.Changed || outcome.Point == nil || outcome.OnlyTookFocus() {
		return
	}
	click := album.Click{Frame: from, At: image.Pt(outcome.Point.X, outcome.Point.Y), Description: order.Target.Name}
	if order.Planned != nil && !order.Follows {
		click.Earlier = order.Planned
	}
	click.Description = r.secrets.Redact(click.Description)
	r.pictures.Clicked(ctx, click)
}

// relearn learns the page in front again if it has changed, and has the model name its new icons. It returns the frame to go on with.
func (r *run) relearn(ctx context.Context, f *som.Frame) (*som.Frame, error) {
	if !r.mayLearn() || r.task.Replay == NoReplay {
		return f, nil
	}
	page, isDue := r.pictures.Due(ctx, f)
	if !isDue || r.pictures.relearned[page] {
		return f, nil
	}
	later, err := r.workspace.LookLater(ctx)
	if err != nil {
		return nil, err
	}
	if still, isDue := r.pictures.Due(ctx, later); !isDue || still != page {
		return later, nil
	}
	r.pictures.relearned[page] = true
	survey := r.pictures.Resurvey(ctx, f, later)
	if marks := survey.Questions(); len(marks) > 0 {
		names, content, err := r.planner.Name(ctx, later, marks)
		if err != nil && fault.CodeOf(err) != fault.BadReply {
			return nil, err
		}
		for mark, name := range names {
			names[mark] = r.secrets.Redact(name)
		}
		survey.Answer(names, content)
	}
	r.keepSurvey(ctx, survey)
	r.pictures.Reload()
	return r.workspace.LookAfresh(ctx)
}

func (r *run) keepSurvey(ctx context.Context, survey *album.Survey) {
	if revision, err := survey.Revision(); err == nil && r.revise(ctx, revision) && survey.Shown < survey.Known {
		r.warn(fmt.Sprintf("the page %s is learned again, since only %d of its %d controls matched", excerpt.Quote(revision.Title, 60), survey.Shown, survey.Known))
	}
}

func (r *run) revise(ctx context.Context, revision album.Revision) (isStored bool) {
	if r.memory.store == nil || experience.ValidatePage(revision.Page) != nil {
		return false
	}
	_, err := r.memory.store.Revise(ctx, revision)
	r.memory.doWithout(err)
	return err == nil
}

// keepPictures stores what the run has seen. Its clicks count only if it has not gone wrong, since an effect may have been the wrong one.
func (r *run) keepPictures(ctx context.Context) {
	seen := r.pictures.Seen()
	for page, survey := range r.pictures.worn {
		if !r.pictures.relearned[page] && !slices.Contains(seen, page) {
			r.keepSurvey(ctx, survey)
		}
	}
	if r.result.Reason != CheckFailed && r.result.Reason != Stuck {
		for _, revision := range r.pictures.Gathered() {
			r.revise(ctx, revision)
		}
	}
	if len(seen) > 0 && r.memory.store != nil {
		r.memory.doWithout(r.memory.store.NoteSeen(ctx, seen))
	}
}
