//go:build unix

package macos

import (
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
)

func page(children ...*fakemac.Node) *fakemac.Node {
	return el("AXWebArea", box(50, 80, 400, 270), attrs{"AXTitle": "Shop", "AXURL": fakemac.URL("https://shop.test/")}, children...)
}

func TestAPage(t *testing.T) {
	onFake(t, func(r *rig) {
		shop := page(
			el("AXGroup", box(60, 90, 300, 100), attrs{"AXSubrole": "AXLandmarkForm"},
				button("Help", box(60, 90, 40, 20)),
				el("AXTextField", box(60, 120, 80, 20), attrs{"AXTitle": "Card", "AXDOMIdentifier": "card"}).Sets("AXValue"),
				button("Pay", box(60, 150, 40, 20)), button("Cancel", box(110, 150, 40, 20))),
			el("AXGroup", box(60, 200, 40, 20), attrs{"AXDescription": "Like"}).Pressable(),
			el("AXList", box(60, 230, 40, 20), nil, text("Red", box(60, 230, 40, 20)).Sets("AXSelected")),
			button("Below", box(60, 900, 40, 20)),
		)
		w := r.show(shop)
		r.equal(outline(r.tree(w).Elements), `document Shop +overflows
  group
    button Help
    textbox Card +editable
    button Pay
    button Cancel
  group Like +clickable
  list
    item Red +clickable`)
		card, pay := r.named(w, "Card"), r.named(w, "Pay")
		r.equal([3]any{r.tree(w).Lags, r.named(w, "Shop").URL, card.ID}, [3]any{true, "https://shop.test/", "card"})
		r.fails(r.SetValue(r.Context(), card, "1"), fault.Unsupported)
		submitter, _ := r.Submitter(r.Context(), card)
		r.equal(submitter.Ref, pay.Ref)
		_, isInAForm := r.Submitter(r.Context(), r.named(w, "Like"))
		r.equal(isInAForm, false)

		shop.Add(el("AXImage", box(60, 150, 20, 20), nil))
		_, isCovered := r.Cover(r.Context(), pay, image.Pt(70, 160))
		r.equal(isCovered, false)
		shop.Add(el("AXGroup", shop.Frame, attrs{"AXDescription": "Cookies"}))
		cover, _ := r.Cover(r.Context(), pay, image.Pt(70, 160))
		r.equal(cover.Name, "Cookies")
	})
}

func TestChromiumIsAskedForItsTreeAndLeftAsItWas(t *testing.T) {
	bundle := filepath.Join(t.TempDir(), "Chat.app", "Contents")
	resources := filepath.Join(bundle, "Frameworks", "Electron Framework.framework", "Resources")
	if err := os.MkdirAll(resources, 0o700); err != nil {
		t.Fatal(err)
	}
	must(os.Create(filepath.Join(resources, "chrome_100_percent.pak"))).Close()
	for _, c := range []struct {
		attribute string
		wasOn     bool
	}{{"AXManualAccessibility", false}, {"AXEnhancedUserInterface", false}, {"AXEnhancedUserInterface", true}} {
		onFake(t, func(r *rig) {
			app := r.fake.AddApp(filepath.Join(bundle, "MacOS", "Chat"))
			app.Sets(c.attribute).Attributes[c.attribute] = c.wasOn
			w := r.fake.OpenWindow(app, "Chat", box(50, 50, 400, 300), button("Back", somewhere))
			r.equal([3]any{r.tree(w).Gap, r.tree(w).Lags, app.Attributes[c.attribute]}, [3]any{platform.Gap(""), true, true})
			time.Sleep(time.Minute)
			r.equal(r.tree(w).Gap, platform.TreeOff)
			w.Node.Add(page())
			r.equal(r.tree(w).Gap, platform.Gap(""))
			r.ok(r.Close())
			r.equal(app.Attributes[c.attribute], c.wasOn)
		})
	}
}
