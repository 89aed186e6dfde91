package cf

import (
	"flag"
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestTextComesBackExactly(t *testing.T) {
	fake := fakemac.New(t)
	rapid.Check(t, func(t *rapid.T) {
		pool := Open(fake.Native)
		defer pool.Close()
		if text := rapid.String().Draw(t, "text"); pool.String(text).Text() != text {
			t.Fatalf("got %q", pool.String(text).Text())
		}
	})
}

// The fake panics where CoreFoundation would crash.
func TestEveryGetterTakesEveryValue(t *testing.T) {
	pool := Open(fakemac.New(t).Native)
	defer pool.Close()
	for i, v := range []Value{
		pool.String("a"), pool.Number(1), pool.Strings([]string{"a"}), pool.PropertyList([]byte(`{"a": 1}`)), pool.Range(native.Range{}),
		pool.PropertyList([]byte("broken")), pool.PropertyList(nil), {},
	} {
		_, isRange := v.Range()
		for j, isOfType := range []bool{v.Text() != "", v.IsTrue(), v.Items() != nil, v.Get("a").Exists() && len(v.Entries()) == 1, isRange} {
			if isOfType != (i == j) || v.IsElement() || !Frame(v, v).Empty() {
				t.Errorf("value %d with getter %d: %v", i, j, isOfType)
			}
		}
	}
}

func TestARectangleKeepsItsSizeOnAnyDisplay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		half := func(name string, least int) float64 { return float64(rapid.IntRange(least, 200).Draw(t, name)) / 2 }
		r := native.Rect{X: half("x", -200), Y: half("y", -200), Width: half("width", 2), Height: half("height", 2)}
		moved, by := r, rapid.IntRange(-5000, 5000).Draw(t, "by")
		moved.X, moved.Y = r.X+float64(by), r.Y-float64(by)
		if got, want := Rectangle(moved), Rectangle(r).Add(image.Pt(by, -by)); got != want || got.Empty() {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
	for _, nonsense := range []native.Rect{{X: math.Inf(1), Width: 1, Height: 1}, {Y: math.NaN(), Width: 1, Height: 1}, {Width: -1, Height: 1}} {
		if got := Rectangle(nonsense); !got.Empty() {
			t.Errorf("%v became %v", nonsense, got)
		}
	}
}
