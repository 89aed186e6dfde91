package reply

import (
	"reflect"
	"strings"
	"testing"
)

func TestReadPlace(t *testing.T) {
	spot := point(120, 640)
	for text, want := range map[string]Place{
		`{"mark":7,"x":null,"y":null}`:    mark(7),
		`{"mark":4,"x":1,"y":2}`:          {Mark: new(4), Point: &Point{1, 2}},
		`{"mark":null,"x":null,"y":null}`: {},
		`{"found":false,"x":0,"y":0}`:     {},
		"```json\n[]\n```":                {},
		`{"point":[0.5,0.125]}`:           point(0.5, 0.125),
		"```json\n[{\"bbox_2d\":[100,600,140,680],\"label\":\"Go\"}]\n```":                    spot,
		`[{"box_2d":[600,100,680,140],"label":"Go"}]`:                                         spot,
		`[{"point_2d":[120,640]},{"point_2d":[120,640]}]`:                                     spot,
		"<|object_ref_start|>Go<|object_ref_end|><|box_start|>(100,600),(140,680)<|box_end|>": spot,
		"<ref>Go</ref><box>[[100, 600, 140, 680]]</box>":                                      spot,
		"<think>(1,2)?</think>(120, 640)":                                                     spot,
		"Action: click(start_box='(120,640)')":                                                spot,
		tagged(`{"action":"left_click","coordinate":[120,640]}`):                              spot,
	} {
		if got, err := ReadPlace(said(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n got %s, %v\nwant %s", text, show(got), err, show(want))
		}
	}
}

func TestReadPlaceErrors(t *testing.T) {
	for text, want := range map[string]string{
		`[{"point":[1,2]},{"point":[3,4]}]`: "several",
		`{"found":false} {"mark":4}`:        "several",
		`{"found":true,"mark":null}`:        "no place",
		`{"colour":"red"}`:                  "no place",
		"Between rows 3 and 4.":             "no place",
		"<|box_start|>(100,600),(140,6":     "no place",
		`{"x":12,"y":null}`:                 "both be given",
		`{"action":"type","mark":4}`:        "an action",
		"Action: click(start_box='')":       "needs a place",
		`{"mark":4`:                         ErrCutOff.Error(),
		"I can't help with this.":           ErrRefused.Error(),
	} {
		if _, err := ReadPlace(said(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v, want %q", text, err, want)
		}
	}
}
