package check_test

import (
	"context"
	"testing"

	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/check"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/eye"
	"github.com/runtask/runtask/internal/secret"
)

func TestWhatIsDrawnIsJudgedAsItWasRead(t *testing.T) {
	message := desktest.File(t, "message", "Your newsletter could not\nbe sent today\n")
	ws := desktest.Launch(t, desktest.Desktop(t), "xmessage -buttons Register,Cancel -file "+message)
	reading := func(language string) *check.Checker {
		noPages := func(context.Context, string, string) []album.Page { return nil }
		seeing := eye.New(secret.NewVeil(ws.Desktop, secret.Set{}), []string{language}, noPages, func(string) {})
		t.Cleanup(seeing.Close)
		ws.Sight = seeing.See
		return &check.Checker{Workspace: ws}
	}
	wantVerdicts(t, reading("eng"), map[string]bool{
		`{text: newsletter}`: true, `{text: could not be sent}`: true, `{not: {text: could not be sent}}`: false, `{not: {text: Welcome}}`: true,
		`{element: Register}`: true, `{gone: Register}`: false, `{gone: Welcome}`: true,
		// A picture cannot tell these either way.
		`{text: newsletler}`: false, `{not: {text: newsletler}}`: false, `{not: {text: 保存失败}}`: false,
		`{element: Register, enabled: true}`: false, `{element: Register, enabled: false}`: false,
	})
	wantVerdicts(t, reading("not_installed"), map[string]bool{`{gone: Register}`: false, `{not: {text: newsletter}}`: false})
}
