package sight_test

import (
	"image"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/sight"
	"github.com/runtask/runtask/platform"
)

// watch starts an app, and returns a way to look until its items are as wanted, and a way to click one.
func watch(t *testing.T, commandLine string) (await func(string, func([]sight.Item) bool) []sight.Item, click func(sight.Item)) {
	d, words := desktest.Desktop(t), tesseract(t)
	ws := desktest.Launch(t, d, commandLine)
	await = func(what string, holds func([]sight.Item) bool) (items []sight.Item) {
		t.Helper()
		defer func() { t.Logf("last seen: %q", describe(items)) }()
		desktest.Eventually(t, what, func() bool {
			frame := desktest.Look(t, ws)
			var err error
			if items, err = sight.Find(t.Context(), frame.Pixels, frame.Window.Bounds, words); err != nil {
				t.Fatal(err)
			}
			return holds(items)
		})
		return items
	}
	return await, func(item sight.Item) {
		at := item.Bounds.Min.Add(image.Pt(item.Bounds.Dx()/2, item.Bounds.Dy()/2))
		desktest.Run(t, d, "xdotool", "mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "click", "1")
	}
}

func TestXcalc(t *testing.T) {
	t.Parallel()
	await, click := watch(t, "xcalc")
	var keys []sight.Item
	await("there are 55 keys", func(items []sight.Item) bool {
		keys = slices.DeleteFunc(slices.Clone(items), func(item sight.Item) bool { return item.Role != platform.RoleButton })
		return len(keys) == 55
	})
	for _, name := range "9876*540-321=" {
		i := slices.IndexFunc(keys, func(key sight.Item) bool { return key.Name == string(name) })
		if i < 0 {
			t.Fatalf("no key is named %q", name)
		}
		click(keys[i])
	}
	await("the display has the result", func(items []sight.Item) bool {
		return slices.ContainsFunc(items, func(item sight.Item) bool { return item.Name == "5332719" })
	})
}

func TestTkForm(t *testing.T) {
	script, err := filepath.Abs("testdata/form.py")
	if err != nil {
		t.Fatal(err)
	}
	for _, look := range []string{"classic", "default"} {
		t.Run(look, func(t *testing.T) {
			t.Parallel()
			await, click := watch(t, "/usr/bin/python3 "+script+" "+look)
			shows := func(express string) func([]sight.Item) bool {
				return func(items []sight.Item) bool {
					return slices.Equal(describe(items), []string{"button Cancel", "button Save", express, "checkbox Gift wrap, checked",
						"radio Card, checked", "radio Cash", "text City", "text Name", "textbox", "textbox = Lisbon"})
				}
			}
			items := await("the form is seen", shows("checkbox Express"))
			click(items[slices.IndexFunc(items, func(item sight.Item) bool { return item.Name == "Express" })])
			await("the box under the pointer is ticked", shows("checkbox Express, checked"))
		})
	}
}
