// On a Mac, package loop imports this one, so these tests would make a cycle.

//go:build linux

package macos

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/conform"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
)

// The editor and the system are both fakes, so this shows that the back end's parts fit together, and no more.
func TestConformsOnAFake(t *testing.T) {
	t.Parallel()
	onFake(t, func(r *rig) {
		desktest.Conform(r.T, r.Desktop, conform.Subject{Editor: []string{"TextEdit"}, Launcher: fakemac.Editors{Mac: r.fake}})
	}, func(m *fakemac.Mac) {
		m.Layout = fakemac.French
		m.Displays = []fakemac.Display{{Bounds: image.Rect(-200, -100, 0, 300), Scale: 1}, {Bounds: image.Rect(0, -100, 400, 300), Scale: 2}}
	})
}

// This one is on the real clock, since a run may start programs.
func TestARunWorksAWindowItsMenusAndASavePanel(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	defer r.Close()
	path, duplicate := filepath.Join(r.TempDir(), "note.txt"), filepath.Join(r.TempDir(), "copy.txt")
	editor := r.fake.OpenEditor(path)
	r.notes = editor.App
	r.withMenus()
	agent := loop.Agent{Desktop: r.Desktop, Home: r.TempDir()}
	result := must(agent.Lead(r.Context(), loop.Task{Goal: "Write a note"}, func(ctx context.Context, s *loop.Session) error {
		for _, step := range []action.Action{
			{Verb: action.Type, Text: "Café"}, {Verb: action.Press, Keys: "cmd+s"}, {Verb: action.SaveAs, Path: duplicate},
			{Verb: action.Click, Target: action.Target{Name: "File"}},
		} {
			if _, err := s.Act(ctx, loop.Exact{Action: step}); err != nil {
				return err
			}
		}
		return nil
	}))
	r.equal([3]any{result.Status, string(must(os.ReadFile(path))), r.fake.Pointer}, [3]any{loop.Completed, "Café", image.Pt(120, 12)})
	r.equal(string(must(os.ReadFile(duplicate))), "Café")
}
