package crop

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"strings"
	"testing"
)

func TestCutRefuses(t *testing.T) {
	c := newCanvas(t, 1, 235)
	twin := c.write("Save", 20, 30)
	c.write("Save", 150, 30)
	for cause, r := range map[string]image.Rectangle{
		"too small":  image.Rect(0, 0, 7, 20).Add(twin.Min),
		"too large":  image.Rect(0, 0, 641, 20).Add(twin.Min),
		"too plain":  twin.Add(image.Pt(0, 50)),
		"not inside": twin.Sub(corner()),
		"not unique": twin,
	} {
		if _, err := Cut(c.scene(), r); !errors.Is(err, ErrUnfit) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestDecode(t *testing.T) {
	c := cropOf(t, "Save", 1)
	if back, err := Decode(c.PNG()); err != nil || !bytes.Equal(back.pixels.Pix, c.pixels.Pix) {
		t.Errorf("the picture did not come back: %v", err)
	}
	blank := func(width, height int) []byte {
		var b bytes.Buffer
		if err := png.Encode(&b, image.NewRGBA(image.Rect(0, 0, width, height))); err != nil {
			t.Fatal(err)
		}
		return b.Bytes()
	}
	for cause, data := range map[string][]byte{
		"not a PNG": []byte("GIF89a"), "damaged": c.PNG()[:60], "too large": blank(20, 161)[:60],
		"transparent": blank(20, 20), "bytes": make([]byte, maxFileSize+1),
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestSame(t *testing.T) {
	c := newCanvas(t, 1, 235)
	box := c.write("Item 12", 40, 60)
	first := cropOf(t, "Item 12", 1)
	for _, r := range []image.Rectangle{box, box.Inset(2), box.Inset(-1), box.Add(image.Pt(2, -1))} {
		if other := cut(t, c.scene(), r); !first.Same(other) || !other.Same(first) {
			t.Errorf("%v is not the same as %v", r, box)
		}
	}
	if first.Same(cropOf(t, "Item 13", 1)) || first.Same(cut(t, c.scene(), box.Inset(-6))) {
		t.Error("another picture is the same")
	}
}
