package report

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	_ "image/jpeg" // the two formats that a trace has
	_ "image/png"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"github.com/runtask/runtask/internal/trace"
)

const (
	// maxPictureBytes bounds a page's pictures and their marks, as they are embedded, and maxTextBytes its prompts, outputs and diffs.
	maxPictureBytes = 20_000_000
	maxTextBytes    = 4_000_000
	// onePicture is more than a run ever stores, and oneOutput is how much of an output's end is shown.
	onePicture = 8_000_000
	oneOutput  = 16_000
)

// An embedder puts the run's files into the page, each once, until there is no more room.
type embedder struct {
	Pictures []*picture
	Marks    []*marks
	// PicturesLeftOut and TextsLeftOut count what there was no room for.
	PicturesLeftOut, TextsLeftOut int

	run                   *trace.Run
	screens               map[int]trace.Screen
	pictureRoom, textRoom int
	byName                map[string]found
	byContent             map[string]*picture
	byBoxes               map[string]*marks
}

// A picture is embedded once, and shown by reference.
type picture struct {
	ID            string
	Width, Height int

	format, data string
}

// found is a file's picture, or why the page has none.
type found struct {
	picture *picture
	missing string
}

func newEmbedder(run *trace.Run, screens map[int]trace.Screen) *embedder {
	return &embedder{
		run: run, screens: screens, pictureRoom: maxPictureBytes, textRoom: maxTextBytes,
		byName: map[string]found{}, byContent: map[string]*picture{}, byBoxes: map[string]*marks{},
	}
}

// Limits says how much a page may hold.
func (e *embedder) Limits() string {
	return fmt.Sprintf("%s of pictures and %s of prompts, output and diffs", humanize.Bytes(maxPictureBytes), humanize.Bytes(maxTextBytes))
}

// fillAround goes outwards from one item, so that what is left out is what is furthest from it.
func (e *embedder) fillAround(items []*item, focus int) {
	for distance := range items {
		if i := focus - distance; i >= 0 {
			e.fill(items[i])
		}
		if i := focus + 1 + distance; i < len(items) {
			e.fill(items[i])
		}
	}
}

func (e *embedder) fill(it *item) {
	for _, f := range it.Figures {
		e.fillScreen(f)
	}
	for _, o := range it.Outputs {
		e.fillOutput(o)
	}
	if it.Recipe != nil && it.Recipe.Diff != nil {
		it.Recipe.Diff.text = e.fit(it.Recipe.Diff.Text, trace.FileName)
	}
	for _, c := range it.Calls {
		if f := c.Figure; f != nil && e.fillPicture(f, f.file) {
			f.Width, f.Height = f.Picture.Width, f.Picture.Height
		}
		c.Prompt = e.fit(c.Prompt.Text, trace.FileName)
	}
}

func (e *embedder) fillScreen(f *figure) {
	screen, came := e.screens[f.screen]
	area := rectangle(screen.Area)
	if !came || area.Empty() {
		f.Missing = "The run did not get to store this picture."
		return
	}
	if f.Window = screen.Window; !e.fillPicture(f, screen.File) {
		return
	}
	f.Width, f.Height, f.Action = area.Dx(), area.Dy(), drawAction(f.aim, area)
	if f.isMarked {
		f.Marks = e.marksOf(screen)
	}
}

func (e *embedder) marksOf(screen trace.Screen) *marks {
	if len(screen.Marks) == 0 {
		return nil
	}
	key := fmt.Sprint(screen.Area, screen.Marks)
	if e.byBoxes[key] == nil {
		m := drawMarks(screen.Marks, rectangle(screen.Area))
		m.ID = fmt.Sprint("marks-", len(e.Marks)+1)
		e.byBoxes[key], e.Marks = m, append(e.Marks, m)
		e.pictureRoom -= len(m.Boxes) + len(m.Labels) + len(m.X) + len(m.Y) + len(m.Digits)
	}
	return e.byBoxes[key]
}

func (e *embedder) fillPicture(f *figure, name string) bool {
	if _, isKnown := e.byName[name]; !isKnown {
		e.byName[name] = e.load(name)
	}
	f.Picture, f.Missing = e.byName[name].picture, e.byName[name].missing
	return f.Picture != nil
}

func (e *embedder) load(name string) found {
	if e.pictureRoom > 0 {
		data, isWhole, err := e.run.ReadEnd(name, onePicture)
		if known := e.byContent[string(data)]; known != nil {
			return found{picture: known}
		}
		size, format, notPicture := image.DecodeConfig(bytes.NewReader(data))
		if err != nil || !isWhole || notPicture != nil {
			return found{missing: "This picture is missing from the run's folder, or damaged."}
		}
		if e.pictureRoom -= base64.StdEncoding.EncodedLen(len(data)); e.pictureRoom >= 0 {
			p := &picture{fmt.Sprint("picture-", len(e.Pictures)+1), size.Width, size.Height, format, string(data)}
			e.byContent[p.data], e.Pictures = p, append(e.Pictures, p)
			return found{picture: p}
		}
	}
	e.PicturesLeftOut++
	return found{missing: leftOut(name)}
}

// Href is the whole attribute, since escaping megabytes of base64 as a URL would take most of a report's time.
func (p *picture) Href() template.HTMLAttr {
	return template.HTMLAttr(`href="data:image/` + p.format + `;base64,` + base64.StdEncoding.EncodeToString([]byte(p.data)) + `"`)
}

func (e *embedder) fillOutput(o *output) {
	if o.text != (text{}) { // another item shows it too
		return
	}
	if !e.run.HasSafeOutputs() {
		o.Missing = "Not shown: the run had secrets, and they are taken out of its output only when it ends."
		return
	}
	end, isWhole, err := e.run.ReadEnd(o.File, oneOutput)
	if _, lines, ok := bytes.Cut(end, []byte("\n")); !isWhole && ok && len(lines) > 0 {
		end = lines
	}
	switch printed := plain(string(end)); {
	case err != nil:
		o.Missing = "Its output is missing from the run's folder."
	case printed == "":
		o.Missing = "It printed nothing."
	default:
		o.text, o.IsCut = e.fit(printed, o.File), !isWhole
	}
}

func (e *embedder) fit(long, file string) text {
	if e.textRoom -= len(long); e.textRoom < 0 {
		e.TextsLeftOut++
		return text{Missing: leftOut(file)}
	}
	return text{Text: long}
}

func leftOut(file string) string {
	return "Left out to keep this page small. See " + file + " in the run's folder."
}

// plain drops the colours and other codes that a program meant for a terminal.
func plain(printed string) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(printed, "\uFFFD"))), " \r\n")
}
