//go:build unix

package macos

import (
	"image"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
)

func TestAMissingPermissionSaysWhereToGrantItAndToWhom(t *testing.T) {
	const terminal = "switch on Terminal (/System/Applications/Utilities/Terminal.app)"
	onFake(t, func(r *rig) {
		r.ok(r.CheckAccessibility(r.Context()))
		r.ok(r.CheckInput(r.Context()))
		r.equal(r.fake.Pointer, image.Point{})

		r.fake.Denied, r.fake.Posted = []string{"Accessibility"}, nil
		_, listing := r.Windows(r.Context())
		_, _, holding := r.Hold(r.Context(), "a test")
		for _, err := range []error{r.CheckAccessibility(r.Context()), r.CheckInput(r.Context()), listing, holding} {
			r.fails(err, fault.Desktop, "Privacy & Security > Accessibility", terminal)
		}
		r.equal(len(r.fake.Posted), 0)

		r.fake.Denied = []string{"Screen Recording"}
		_, err := r.Capture(r.Context(), r.Bounds())
		r.fails(err, fault.Desktop, "Privacy & Security > Screen Recording", terminal)

		for _, denied := range []string{"Input Monitoring", "taps"} {
			r.fake.Denied = []string{denied}
			_, _, err = r.Hold(r.Context(), "a test")
			r.fails(err, fault.Desktop, "Privacy & Security > Input Monitoring", terminal)
		}
	})
}

func TestTheGranteeIsTheOutermostHostIfTheSystemDoesNotSay(t *testing.T) {
	onFake(t, func(r *rig) {
		r.fake.Denied = []string{"Accessibility"}
		r.fails(r.CheckAccessibility(r.Context()), fault.Desktop, "switch on iTerm (/Applications/iTerm.app)")
	}, func(m *fakemac.Mac) {
		m.Native.ResponsiblePID = nil
		m.Apps[0].Path, m.Apps[0].Parent = "/bin/zsh", m.AddApp("/Applications/iTerm.app/Contents/MacOS/iTerm2").PID
	})
}

func TestSecureInputIsReported(t *testing.T) {
	onFake(t, func(r *rig) {
		r.fake.Session["kCGSSessionSecureInputPID"] = r.notes.PID
		r.fails(r.CheckInput(r.Context()), fault.Desktop, "Notes has secure input on")
	})
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	r := &rig{T: t, fake: fakemac.New(t)}
	opening := func(monitor string) error {
		_, err := open(t.Context(), r.fake.Native, t.TempDir(), Config{Monitor: monitor})
		return err
	}
	r.fails(opening("2"), fault.Usage, "1: 640x400 at 0,0")
	r.fake.Displays = nil
	r.fails(opening(""), fault.Desktop, "no display is awake")
	r.fake.Session = nil
	r.fails(opening(""), fault.Desktop, "--vnc")
}
