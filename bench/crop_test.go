package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform/desktop"
)

func BenchmarkCrop(b *testing.B) {
	const most, reach = 60, 32
	sheet := desktest.File(b, "a.csv", strings.Repeat(strings.Repeat("Total,1207,open,38.5,", 6)+"\n", 60))
	frame := fullScreen(b, "soffice --calc --infilter=CSV:44,34,76 "+sheet, showing("Bold"))
	screen := frame.Pixels
	var near, anywhere, missing []time.Duration
	var wrong float64
	var nearSearches, wholeSearches [][2]image.Rectangle
	for _, mark := range frame.Marks {
		box := frame.Elements[mark].Bounds
		c, err := crop.Cut(crop.NewScene(screen, screen.Rect), box)
		if err != nil || box.Dx() > 300 || box.Dy() > 60 || len(near) == most {
			continue
		}
		find := func(in *image.RGBA, at image.Point, times *[]time.Duration) crop.Match {
			began := time.Now()
			m, _ := crop.NewScene(in, in.Rect).Find(c, at)
			*times = append(*times, time.Since(began))
			return m
		}
		moved, far := box.Add(image.Pt(7, -5)), image.Pt(900, (box.Min.Y+500)%1000)
		if find(screen, moved.Min, &near).Bounds != box || find(screen, far, &anywhere).Bounds != box {
			b.Errorf("%v was not found at %v", &frame.Elements[mark], box)
		}
		if m := find(without(screen, box), far, &missing); !m.Bounds.Empty() {
			b.Logf("%v is gone, and matched %+v", &frame.Elements[mark], m)
			wrong++
		}
		nearSearches = append(nearSearches, [2]image.Rectangle{box, moved.Inset(-reach).Intersect(screen.Rect)})
		wholeSearches = append(wholeSearches, [2]image.Rectangle{box, screen.Rect})
	}
	b.ReportMetric(float64(len(near)), "crops")
	b.ReportMetric(wrong, "wrong")
	reportWorst(b, "near", near)
	reportWorst(b, "anywhere", anywhere)
	reportWorst(b, "missing", missing)
	reportWorst(b, "opencv-near", timeOpenCV(b, screen, nearSearches))
	reportWorst(b, "opencv-anywhere", timeOpenCV(b, screen, wholeSearches))
}

// BenchmarkCropAcrossScales seeks Chromium's words at other display scales, and again with only their look-alikes left.
func BenchmarkCropAcrossScales(b *testing.B) {
	words := []string{"3", "8", "6", "5", "O", "Q", "+", "÷", "Item 12", "Item 13", "Save", "Sane", "Delete row", "Delete now"}
	page := `<!doctype html><meta charset=utf-8><style>body{background:#eef}button{position:fixed;font:14px/16px "DejaVu Sans";border:0;padding:4px 5px;background:none}</style>`
	for i, word := range words {
		page += fmt.Sprintf(`<button style="left:%dpx;bottom:%dpx">%s</button>`, 40+i%7*120, 40+i/7*48, word)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) }))
	defer server.Close()
	// At a fractional scale the tree is empty, so every box is worked out from that at 100%.
	plain := fullScreen(b, desktest.Browser(server.URL), showing("Delete now"))
	boxAt := func(name string, scale float64) image.Rectangle {
		foot := image.Pt(0, plain.Pixels.Rect.Max.Y)
		r := boxOf(plain, name).Sub(foot)
		return image.Rectangle{r.Min.Mul(int(4 * scale)).Div(4), r.Max.Mul(int(4 * scale)).Div(4)}.Add(foot)
	}
	screens := map[float64]*image.RGBA{1: plain.Pixels}
	for _, scale := range []float64{1.25, 1.5, 1.75, 2} {
		drawn := func(f *som.Frame) bool {
			_, err := crop.Cut(crop.NewScene(f.Pixels, f.Pixels.Rect), boxAt("Delete now", scale))
			return err == nil
		}
		screens[scale] = fullScreen(b, fmt.Sprintf("%s --force-device-scale-factor=%v", desktest.Browser(server.URL), scale), drawn).Pixels
	}
	area := image.Rect(0, 800, 1920, 1080)
	var tries, hits, wrong float64
	for from, screen := range screens {
		for _, name := range words {
			c, err := crop.Cut(crop.NewScene(screen, area), boxAt(name, from))
			if err != nil {
				b.Fatal(name, err)
			}
			for to, other := range screens {
				want := boxAt(name, to)
				if m, err := crop.NewScene(without(other, want), area).Find(c, want.Min); err == nil {
					b.Logf("%q from %v is gone at %v, and matched %+v", name, from, to, m)
					wrong++
				}
				if to == from {
					continue
				}
				tries++
				if m, err := crop.NewScene(other, area).Find(c, want.Min); m.Bounds.Overlaps(want) {
					hits++
				} else if err == nil {
					wrong++
				}
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(tries, "searches")
	b.ReportMetric(hits, "found")
	b.ReportMetric(wrong, "wrong")
}

// fullScreen returns an app's window at 1920x1080, once it is ready and has stopped changing.
func fullScreen(b *testing.B, launch string, ready func(*som.Frame) bool) (frame *som.Frame) {
	size := image.Pt(1920, 1080)
	d, err := desktop.Open(b.Context(), desktop.Options{Private: true, Size: size})
	if err != nil {
		b.Fatal(err)
	}
	defer d.Close()
	ws := desktest.Launch(b, d, launch)
	frame = desktest.Look(b, ws)
	desktest.Eventually(b, "the app is drawn", func() bool {
		last := frame
		if frame = desktest.Look(b, ws); frame.Pixels.Rect.Dx() < size.X-20 {
			desktest.Run(b, d, "xdotool", "getactivewindow", "windowmove", "0", "0", "windowsize", "100%", "100%")
			return false
		}
		return ready(frame) && frame.SameTree(last) && bytes.Equal(frame.Pixels.Pix, last.Pixels.Pix)
	})
	if frame.Pixels, err = d.Capture(b.Context(), image.Rectangle{Max: size}); err != nil {
		b.Fatal(err)
	}
	return frame
}

func showing(button string) func(*som.Frame) bool {
	return func(f *som.Frame) bool { return !boxOf(f, button).Empty() }
}

func boxOf(frame *som.Frame, name string) image.Rectangle {
	for _, e := range frame.Where(func(e *som.Element) bool { return e.IsButton() && e.Name == name }) {
		return e.Bounds
	}
	return image.Rectangle{}
}

// without paints over a control.
func without(screen *image.RGBA, box image.Rectangle) *image.RGBA {
	other := *screen
	other.Pix = slices.Clone(screen.Pix)
	draw.Draw(&other, box, image.NewUniform(screen.At(box.Min.X, box.Min.Y)), image.Point{}, draw.Src)
	return &other
}

// timeOpenCV times searches, each of which is a crop and the area to seek it in.
func timeOpenCV(b *testing.B, screen *image.RGBA, searches [][2]image.Rectangle) []time.Duration {
	var picture bytes.Buffer
	if err := png.Encode(&picture, screen); err != nil {
		b.Fatal(err)
	}
	input, _ := json.Marshal(searches)
	command := exec.Command("../.tools/opencv/bin/python", "opencv.py", desktest.File(b, "screen.png", picture.String()))
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	var result struct {
		Times   []time.Duration
		Threads float64
	}
	if output, err := command.Output(); err != nil || json.Unmarshal(output, &result) != nil {
		b.Fatalf("OpenCV, which `scripts/install.sh bench` installs: %v: %s", err, output)
	}
	b.ReportMetric(result.Threads, "opencv-threads")
	return result.Times
}

func reportWorst(b *testing.B, name string, times []time.Duration) {
	report(b, name, times)
	b.ReportMetric(slices.Max(times).Seconds()*1000, name+"-worst-ms")
}
