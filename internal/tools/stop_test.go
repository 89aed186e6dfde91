package tools

import (
	"context"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/running"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

func (h *host) awaitStop() {
	h.Helper()
	desktest.Eventually(h, "the tools are stopped", func() bool { return h.call("list_windows", "").Error.Code == string(fault.Cancelled) })
}

func TestAStopLastsUntilThePersonResumes(t *testing.T) {
	s := newStage(t)
	h := s.hostInMemo()
	other := s.host(func(c *Config) { c.Home = t.TempDir() })
	esc := func() { desktest.Run(t, s.screen, "xdotool", "key", "Escape") }
	onDisplay := func() { _, _ = Resume(s.screen) }
	inHome := func() { running.ResumeAll(s.home) }
	for _, way := range []struct{ stop, resume func() }{
		{esc, onDisplay},
		{func() { running.StopAll(s.home) }, inHome},
		{func() { running.StopAll(s.home) }, onDisplay},
		{func() { _ = Stop(s.screen) }, onDisplay},
	} {
		way.stop()
		h.awaitStop()
		h.fails(fault.Cancelled, "click_element", `{"description": "Save"}`)
		other.fails(fault.Cancelled, "screenshot", "")
		way.resume()
		h.do("list_windows", "")
		other.do("list_windows", "")
	}
	s.wantEvents("saved")

	// A second stop counts, although no call has met the resuming of the first.
	running.StopAll(s.home)
	h.awaitStop()
	inHome()
	_ = Stop(s.screen)
	h.fails(fault.Cancelled, "list_windows", "")
}

func TestAStopEndsTheCallThatIsUnderWay(t *testing.T) {
	s := newStage(t)
	script := &desktest.Script{Replies: []string{desktest.Done}, Before: func(ctx context.Context, _ int) {
		desktest.Run(t, s.screen, "xdotool", "key", "Escape")
		<-ctx.Done()
	}}
	h := s.hostInMemo(withModel(script), func(c *Config) { c.Task.Limits.Steps = 5 })
	go func() {
		desktest.Eventually(t, "typing has begun", func() bool { return len(s.memo.Events("key")) > 0 })
		running.StopAll(s.home)
	}()
	h.fails(fault.Cancelled, "do_actions", `{"actions": [{"action": "type_text", "text": %q}, {"action": "press", "key": "enter"}]}`, strings.Repeat("a", 20_000))
	s.wantEvents("saved")
	running.ResumeAll(s.home)

	h.fails(fault.Cancelled, "run_task", `{"goal": "Think long"}`)
	h.fails(fault.Cancelled, "list_windows", "")
}

func TestACallThatIsWithdrawnIsNoStop(t *testing.T) {
	s := newStage(t)
	ctx, withdraw := context.WithCancel(t.Context())
	h := s.hostInMemo(withModel(&desktest.Script{Replies: []string{desktest.Done}, Before: func(context.Context, int) { withdraw() }}))
	if answer := h.desk.Call(ctx, "run_task", []byte(`{"goal": "Think long"}`), Caller{}); answer.Err == nil || answer.Err.Code != interrupted {
		t.Errorf("%s", answer.JSON)
	}
	h.do("press", `{"key": "enter"}`)
	s.wantEvents("saved", "saved ")
}

func TestBetweenCallsTheDesktopIsFree(t *testing.T) {
	s := newStage(t)
	first, second := s.hostInMemo(), s.host()
	first.do("do_actions", `{"actions": [{"action": "type_text", "text": "ab"}, {"action": "hotkey", "keys": "ctrl+a"}, {"action": "hotkey", "keys": "ctrl+x"}]}`)
	second.do("press", `{"key": "esc"}`) // which the first must not take for the person's
	second.do("hotkey", `{"keys": "ctrl+v"}`)
	first.do("press", `{"key": "enter"}`)
	s.wantEvents("saved", "saved ab")

	_, hold, err := s.screen.Hold(t.Context(), "a run")
	if err != nil {
		t.Fatal(err)
	}
	first.fails(fault.Busy, "press", `{"key": "enter"}`)
	first.do("list_ui_elements", "")
	hold.Release()
	first.do("press", `{"key": "enter"}`)
	s.wantEvents("saved", "saved ab", "saved ab")
}

func TestADesktopThatIsGoneIsOpenedAgain(t *testing.T) {
	var screens []desktop.Desktop
	h := stage{T: t, home: t.TempDir()}.host(func(c *Config) {
		c.Open = func(ctx context.Context) (platform.Desktop, error) {
			screen, err := desktop.Open(ctx, desktop.Options{Private: true})
			if err != nil {
				return nil, err
			}
			screens = append(screens, screen)
			return desktop.Open(ctx, desktop.Options{Env: screen.Env()})
		}
	})
	h.do("list_windows", "")
	_ = screens[0].Close()
	h.fails(fault.Desktop, "list_windows", "")
	h.do("screenshot", "")
	_ = h.desk.Close()
	_ = screens[1].Close()
}
