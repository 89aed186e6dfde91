package experience

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/platform"
)

// pageOf returns a page with a control for each seed, whose picture is noise.
func pageOf(t *testing.T, app string, seeds ...uint64) album.Page {
	t.Helper()
	page := album.Page{App: app, Title: app + " title"}
	for _, seed := range seeds {
		random, pixels := rand.New(rand.NewPCG(seed, 0)), image.NewRGBA(image.Rect(0, 0, 12, 12))
		for i := range 12 * 12 {
			pixels.Set(i%12, i/12, color.Gray{Y: uint8(random.IntN(256))})
		}
		cut, err := crop.Cut(crop.NewScene(pixels, pixels.Rect), pixels.Rect)
		must(t, err)
		at := image.Pt(int(seed)*40, 5)
		page.Controls = append(page.Controls, album.Control{
			Name: fmt.Sprint(app, "icon", seed), By: album.ByModel, Role: platform.RoleButton, Snap: album.Snap{Crop: cut, At: at}, Box: pixels.Rect.Add(at),
		})
	}
	return page
}

func store(t *testing.T, s *Store, page album.Page) album.Page {
	t.Helper()
	stored, err := s.Revise(t.Context(), album.Revision{Page: page})
	must(t, err)
	return stored
}

func TestRevisionsMergeWithWhatOthersHaveDone(t *testing.T) {
	ctx, s := t.Context(), open(t, t.TempDir())
	read := store(t, s, pageOf(t, "pad", 1, 2, 3))
	if again := store(t, s, pageOf(t, "pad", 1, 2, 3)); again.ID != read.ID || len(again.Controls) != 3 {
		t.Errorf("the same page came to be %+v", again)
	}
	_, err := s.Rename(ctx, read.Controls[0].ID, "Mine")
	must(t, err)
	_, err = s.Forget(ctx, Selection{Pictures: []int64{read.Controls[1].ID}})
	must(t, err)
	read.Controls = append(read.Controls, pageOf(t, "pad", 4).Controls...)
	var names []string
	for _, c := range store(t, s, read).Controls {
		names = append(names, c.Name)
	}
	if got := strings.Join(names, " "); got != "Mine padicon3 padicon4" {
		t.Errorf("got %s", got)
	}
	_, err = s.Forget(ctx, Selection{Pages: []int64{read.ID}})
	if must(t, err); store(t, s, read).ID != 0 {
		t.Error("a forgotten page has come back")
	}
}

func TestPagesThatShareAToolBarStayApart(t *testing.T) {
	s := open(t, t.TempDir())
	inbox, calendar := pageOf(t, "mail", 1, 2, 3, 4, 5), pageOf(t, "mail", 1, 2, 3, 4, 6)
	if calendar.Title = "Calendar"; store(t, s, inbox).ID == store(t, s, calendar).ID {
		t.Error("they have become one page")
	}
}

func TestPagesKeepToTheirLimits(t *testing.T) {
	ctx, home := t.Context(), t.TempDir()
	s := open(t, home)
	var seeds []uint64
	for seed := range uint64(album.MaxControls + 5) {
		seeds = append(seeds, seed)
	}
	full := pageOf(t, "browser", seeds...)
	if full.Site = "a.test"; len(store(t, s, full).Controls) != album.MaxControls {
		t.Error("a page is not held to its limit")
	}
	named := store(t, s, pageOf(t, "browser", 0))
	_, err := s.Rename(ctx, named.Controls[0].ID, "Mine")
	must(t, err)
	for _, seed := range seeds[1 : maxPages+3] {
		store(t, s, pageOf(t, "browser", seed))
	}
	source := PagesIn(home, func(warning string) { t.Error(warning) })
	if pages := source(ctx, "Browser", ""); len(pages) != maxPages || pages[0].ID != named.ID || pages[1].Controls[0].Name != "browsericon4" {
		t.Errorf("%d pages are left, and not the named and the latest", len(pages))
	}
	if len(source(ctx, "browser", "a.test")) != 1 || len(source(ctx, "browser", "b.test")) != 0 {
		t.Error("sites are not kept apart")
	}
}

func TestForgottenPicturesLeaveTheFiles(t *testing.T) {
	ctx, home := t.Context(), t.TempDir()
	s := open(t, home)
	alpha, bravo, charlie := store(t, s, pageOf(t, "alpha", 1, 2)), store(t, s, pageOf(t, "bravo", 3)), store(t, s, pageOf(t, "charlie", 4))
	if _, err := s.Forget(ctx, Selection{Pages: []int64{bravo.ID}, Pictures: []int64{99}}); err == nil {
		t.Error("a picture that is not there was forgotten")
	}
	for _, step := range []struct {
		what Selection
		gone album.Control
	}{
		{Selection{Pictures: []int64{alpha.Controls[0].ID}}, alpha.Controls[0]},
		{Selection{Pages: []int64{alpha.ID}}, alpha.Controls[1]},
		{Selection{App: "Bravo"}, bravo.Controls[0]},
		{Selection{All: true}, charlie.Controls[0]},
	} {
		if got, err := s.Forget(ctx, step.what); err != nil || got != (Counts{Pictures: 1}) {
			t.Errorf("%+v: %+v, %v", step.what, got, err)
		}
		for name, content := range files(t, home) {
			if strings.Contains(content, step.gone.Name) || strings.Contains(content, string(step.gone.Crop.PNG())) {
				t.Errorf("%s still has %s", name, step.gone.Name)
			}
		}
	}
}
