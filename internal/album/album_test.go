package album

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// A thing is a drawn button. Its seed decides its picture, and words is what the detector reads in it.
type thing struct {
	seed     uint64
	at       image.Point
	words    string
	isMissed bool
}

func bar(seeds ...uint64) (things []thing) {
	for i, seed := range seeds {
		things = append(things, thing{seed: seed, at: image.Pt(20+i%10*50, 20+i/10*50)})
	}
	return things
}

// A studio is a desktop with one window of things, a detector that knows them, and an album of pages.
type studio struct {
	platform.Desktop
	*Album
	t      testing.TB
	pages  []Page
	ids    int64
	things []thing
	scale  int
	url    string
}

func newStudio(t testing.TB) *studio {
	s := &studio{t: t, scale: 1}
	s.restart()
	return s
}

func (s *studio) restart() {
	s.Album = New(func(_ context.Context, _, site string) []Page {
		return slices.DeleteFunc(slices.Clone(s.pages), func(p Page) bool { return p.Site != site })
	})
}

func (*studio) Bounds() image.Rectangle                       { return image.Rect(30, 40, 730, 600) }
func (*studio) NextChange(...platform.Window) <-chan struct{} { return nil }

func (s *studio) Tree(context.Context, []platform.Window) (platform.Tree, error) {
	if s.url == "" {
		return platform.Tree{Gap: platform.NoTree}, nil
	}
	return platform.Tree{Lags: true, Elements: []platform.Element{
		{Parent: -1, Window: 1, Role: platform.RoleDocument, URL: s.url, Bounds: s.Bounds()},
		{Parent: 0, Window: 1, Role: platform.RoleImage, State: platform.Canvas, Bounds: s.Bounds()},
	}}, nil
}

func (s *studio) place(r image.Rectangle, at image.Point) image.Rectangle {
	return image.Rectangle{r.Min.Add(at).Mul(s.scale), r.Max.Add(at).Mul(s.scale)}.Add(s.Bounds().Min)
}

func (s *studio) Capture(_ context.Context, area image.Rectangle) (*image.RGBA, error) {
	pixels := image.NewRGBA(area)
	draw.Draw(pixels, area, grey(0xe0), image.Point{}, draw.Src)
	for _, thing := range s.things {
		for _, cell := range rand.New(rand.NewPCG(thing.seed, 0)).Perm(25)[:13] {
			draw.Draw(pixels, s.place(image.Rect(0, 0, 4, 4).Add(image.Pt(cell%5*4, cell/5*4)), thing.at), grey(0x20), image.Point{}, draw.Src)
		}
	}
	return pixels, nil
}

func (s *studio) detect(context.Context, *image.RGBA, som.Blank) (found []som.Element, err error) {
	for _, thing := range s.things {
		if ink := s.place(image.Rect(0, 0, 20, 20), thing.at); !thing.isMissed {
			found = append(found, som.Element{Element: platform.Element{Role: platform.RoleButton, Name: thing.words, Bounds: ink.Inset(-9 * s.scale)}, Ink: ink})
		}
	}
	return found, nil
}

func (s *studio) look(things []thing) *som.Frame {
	s.things = things
	w := platform.Window{ID: 1, Kind: platform.Normal, App: "Studio", Title: "Studio", Bounds: s.Bounds(), Outer: s.Bounds(), Active: true}
	f, err := som.ObserveWith(s.t.Context(), s, s.Naming(s.detect), []platform.Window{w}, w)
	if err != nil {
		s.t.Fatal(err)
	}
	return f
}

// learn stores a survey as a whole page, with each icon named for a prefix and its mark. It returns the marks that were asked about.
func (s *studio) learn(prefix string, looks ...*som.Frame) []int {
	survey, names := s.Survey(s.t.Context(), looks...), map[int]string{}
	asked := survey.Questions()
	for _, mark := range asked {
		names[mark] = fmt.Sprint(prefix, mark)
	}
	survey.Answer(names, nil)
	r, err := survey.Revision()
	if err != nil {
		s.t.Fatal(err)
	}
	if r.ID == 0 {
		r.ID, s.pages = int64(len(s.pages)+1), append(s.pages, Page{})
	}
	for i := range r.Controls {
		if s.ids++; r.Controls[i].ID == 0 {
			r.Controls[i].ID = s.ids
		}
	}
	s.pages[r.ID-1] = r.Page
	s.restart()
	return asked
}

func (s *studio) wantNames(things []thing, want string) {
	s.t.Helper()
	var names []string
	for _, e := range s.look(things).Where(func(e *som.Element) bool { return e.IsButton() }) {
		names = append(names, strings.TrimSuffix(e.Name+"="+e.Value, "="))
	}
	if got := strings.Join(names, ","); got != want {
		s.t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesFollowTheirPictures(t *testing.T) {
	s, things := newStudio(t), bar(1, 2, 3, 4)
	things[3].words = "Delete"
	s.learn("a", s.look(things))
	s.wantNames(things, "a1,a2,a3,Delete")
	s.pages[0].Controls[3].Name, s.pages[0].Controls[3].By = "Tidy", ByUser
	s.restart()
	s.wantNames(bar(1, 2, 9, 4), "a1,a2,,Tidy=Delete")

	moved := bar(1, 2, 3)
	for i := range moved {
		moved[i].at, moved[i].isMissed = moved[i].at.Add(image.Pt(210, 300)), true
	}
	s.wantNames(moved, "a1,a2,a3")
	s.scale = 2
	s.wantNames(things, "a1,a2,a3,Tidy=Delete")
	s.scale = 1
	s.restart()
	s.wantNames(append(bar(1, 2, 3), thing{seed: 1, at: image.Pt(20, 50)}), ",a2,a3,") // twins
	s.wantNames([]thing{{seed: 2, at: image.Pt(400, 400)}}, "")                        // one picture does not make a page
	s.IsSilent = true
	s.wantNames(things, ",,,Delete")
}

func TestSitesHavePagesOfTheirOwn(t *testing.T) {
	s := newStudio(t)
	s.url = "https://a.test/board"
	s.learn("a", s.look(bar(1, 2)))
	s.url = "https://b.test/"
	s.wantNames(bar(1, 2), ",")
	s.url = "https://A.test/other"
	s.wantNames(bar(1, 2), "a2,a3") // the canvas itself has mark 1
}

func TestOnlyAWornPageIsLearnedAgain(t *testing.T) {
	s := newStudio(t)
	s.learn("a", s.look(bar(1, 2, 3, 4, 5, 6)))
	if asked := s.learn("b", s.look(bar(1, 2, 13, 14, 15, 16))); len(s.pages) != 2 || len(asked) != 4 {
		t.Fatalf("a page with a shared bar made %d pages, and asked about %v", len(s.pages), asked)
	}
	for _, c := range []struct {
		things []thing
		isWorn bool
	}{{bar(1, 2, 3, 4, 7, 8), true}, {bar(1, 2, 21, 22), false}, {bar(1, 2, 3, 4, 5, 8), false}, {bar(1, 2, 3, 4, 7, 8), false}} {
		if page, isWorn := s.Worn(t.Context(), s.look(c.things)); isWorn != c.isWorn || isWorn && page != 1 {
			t.Errorf("%v: page %d, worn %v", c.things, page, isWorn)
		}
	}
	s.learn("c", s.look(bar(1, 2, 3, 4, 7, 8)))
	s.wantNames(bar(1, 2, 3, 4, 7, 8), "a1,a2,a3,a4,c5,c6")
	s.wantNames(bar(1, 2, 13, 14, 15, 16), "a1,a2,b3,b4,b5,b6")
	s.wantNames(bar(1, 2, 3, 4, 5, 6), "a1,a2,a3,a4,a5,a6")
}

func TestContentIsLeftOut(t *testing.T) {
	s, things := newStudio(t), bar(1, 2, 3, 4, 5, 6, 7, 7, 8, 9)
	for i, words := range []string{"7", "12:30", "Inbox (3)", "See you there.", "Hi {{PIN}}"} {
		things[i].words = words
	}
	first := s.look(things)
	things[5].seed = 20
	survey := s.Survey(t.Context(), first, s.look(things))
	survey.Answer(map[int]string{9: "  Say\n\x1b" + strings.Repeat("hello ", 20)}, []int{10})
	r, _ := survey.Revision()
	if len(r.Controls) != 2 || r.Controls[0].Name != "7" || CheckName(r.Controls[1].Name) != nil || len(survey.Omitted()) != 8 {
		t.Fatalf("kept %+v, and left out %+v", r.Controls, survey.Omitted())
	}
	r.ID, r.Controls[0].ID, r.Controls[1].ID = 1, 1, 2
	s.pages = []Page{r.Page}
	s.restart()
	if asked := s.Survey(t.Context(), s.look(things)).Questions(); !slices.Equal(asked, []int{6}) {
		t.Errorf("asked again about %v", asked)
	}
}

func TestClicksAreGatheredByPage(t *testing.T) {
	s, things := newStudio(t), bar(1, 2, 3, 4)
	things[1].words, things[2].words, things[3].isMissed = "Open", "Idle", true
	click := func(things []thing, i int, description string) {
		s.Clicked(t.Context(), Click{Frame: s.look(things), At: centreOf(s.place(image.Rect(0, 0, 20, 20), things[i].at)), Description: description})
	}
	for i, description := range []string{"", "the folder", "", "Open"} {
		click(things, i, description)
	}
	click(things, 0, "the pen")
	things[2].words = "Busy"
	s.look(things)
	click(bar(7), 0, "Back")
	var got []string
	for _, r := range s.Gathered() {
		for _, c := range r.Controls {
			got = append(got, c.Name)
		}
		got = append(got, "|")
	}
	if want := []string{"the pen", "Open", "", "|", "Back", "|"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTidySparesTheUsersNames(t *testing.T) {
	s := newStudio(t)
	s.learn("a", s.look(bar(1, 2, 3)))
	s.pages[0].Controls[0].By, s.pages[0].Controls[1].Crop = ByUser, nil
	litter := Tidy(s.pages, s.pages[0].Seen.Add(Unseen+time.Hour))
	if len(litter) != 2 || !strings.Contains(litter[0].Why, "corrupt") || litter[1].Name != "a3" {
		t.Errorf("got %+v", litter)
	}
}

func BenchmarkHundredControlsInPlace(b *testing.B) {
	var seeds []uint64
	for seed := range uint64(100) {
		seeds = append(seeds, seed)
	}
	s := newStudio(b)
	s.learn("a", s.look(bar(seeds...)))
	f, see := s.look(bar(seeds...)), s.Naming(s.detect)
	for b.Loop() {
		f.Pixels.Pix[0]++
		_, _ = see(b.Context(), f.Pixels, som.Blank{Window: f.Window, Area: f.Window.Bounds})
	}
}

func TestARememberedNameIsNoTextOfTheWindow(t *testing.T) {
	s, things := newStudio(t), bar(1, 2)
	things[1].words = "Open"
	s.learn("Saved", s.look(things))
	if texts := s.look(things).Texts(); slices.Contains(texts, "Saved1") || !slices.Contains(texts, "Open") {
		t.Errorf("got %q", texts)
	}
}

func TestAPageWithAnotherTitleAndMostControlsIsAnother(t *testing.T) {
	s, inbox, calendar := newStudio(t), bar(1, 2, 3, 4, 5, 6), bar(1, 2, 3, 4, 5, 7)
	s.learn("a", s.look(inbox))
	s.pages[0].Title = "Inbox"
	s.restart()
	s.learn("b", s.look(calendar))
	if litter := Tidy(s.pages, s.pages[0].Seen); len(s.pages) != 2 || len(litter) > 0 {
		t.Errorf("got %d pages, and the litter %+v", len(s.pages), litter)
	}
	s.wantNames(calendar, "a1,a2,a3,a4,a5,b6")
}
