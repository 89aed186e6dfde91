package policy

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// Never is the error for what no flag and no person can allow.
func Never(format string, args ...any) error {
	return fault.New(fault.HardDenied, format, args...).WithHint("no flag allows this; do that part yourself")
}

var (
	vaultPage    = regexp.MustCompile(`^(\w+://(password-manager|settings/passwords|wallet/passwords)|about:logins)`)
	vaultHost    = regexp.MustCompile(`^(passwords\.google\.com|vault\.bitwarden\.(com|eu)|[\w-]+\.1password\.(com|eu|ca)|pass\.proton\.me|app\.dashlane\.com)$`)
	consolePage  = regexp.MustCompile(`^(devtools://|chrome://devtools/|about:devtools)`)
	terminalArea = regexp.MustCompile(`^Terminal (input$|\d+, )`) // as xterm.js names it, in editors and on pages
	scriptURL    = regexp.MustCompile(`(?i)^\s*(javascript:|data:text/html|data:image/svg|data:application/xhtml)`)
)

// ForbidFrame refuses a window that shows a password manager's page, before anyone is shown it. A page is painted
// before it is in the tree, so a browser's address bar counts too.
func ForbidFrame(f *som.Frame) error {
	for _, e := range f.Where((*som.Element).Visible) {
		address := e.URL
		if f.Lags && e.TakesText() && !e.State.Has(platform.Focused) && f.PageOf(e) == nil {
			address = e.Value
		}
		if address != "" && (vaultPage.MatchString(address) || vaultHost.MatchString(hostOf(address))) {
			return Never("%s shows a password manager, which is never worked in", excerpt.Quote(f.Window.Title, 80))
		}
	}
	return nil
}

// ForbidElement refuses input to a terminal or a console that is part of another app.
func ForbidElement(f *som.Frame, e *som.Element) error {
	for around := range f.Outwards(e) {
		isTerminal := around.State.Has(platform.Terminal) || around.State.Has(platform.Editable) && terminalArea.MatchString(around.Name)
		if isTerminal && !mainframe.MatchString(f.Window.App) || consolePage.MatchString(around.URL) {
			return Never("that part of %s is a terminal or a console, which is never worked in", excerpt.Quote(f.Window.Title, 80))
		}
	}
	return nil
}

// ForbidAddress refuses an address that is itself a program, and could press any control of a page unseen.
func ForbidAddress(address string) error {
	if scriptURL.MatchString(address) {
		return Never("an address that holds a script is never opened")
	}
	return nil
}

// hostOf reads a URL or a bare host, and drops the port.
func hostOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
}
