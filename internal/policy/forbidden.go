package policy

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// forbiddenApps is matched against a window's class and its program's name, in lower case.
var forbiddenApps = []struct {
	kind string
	name *regexp.Regexp
}{
	// "term" must end a part of the name, so that Mattermost is no terminal.
	{"a terminal", regexp.MustCompile(`(term|terminal|terminator|terminology|konsole|alacritty|kitty|rxvt|tilix|ghostty|ptyxis|gnome\.console|yakuake|guake|tilda|putty)($|[-.\d])` +
		`|^(st|st-256color|foot|kgx|sakura|hyper|tabby|contour|rio|dev\.warp\.warp|com\.raggesilver\.blackbox)$`)},
	{"a run dialog", regexp.MustCompile(`appfinder|krunner|lxqt-runner|ulauncher|^(xfrun4|gmrun|bbrun|fbrun|grun|rofi|dmenu|wofi|albert|synapse|kupfer(\.py)?)$`)},
	{"the desktop's own shell", regexp.MustCompile(`^(gnome-shell|plasmashell|cinnamon|(gnome|mate|xfce4|lxqt|budgie)-panel|lxpanel)$`)},
	{"a password manager", regexp.MustCompile(`keepass|bitwarden|1password|lastpass|dashlane|enpass|nordpass|proton.?pass|qtpass|pwsafe|password.?safe|buttercup|keeweb|roboform` +
		`|seahorse|kwalletmanager|gnome\.world\.secrets|^(secrets|revelation|keeperpasswordmanager)$`)},
	{"a security prompt", regexp.MustCompile(`polkit|policykit|pinentry|askpass|gcr-prompter|gnome-keyring|kwalletd|ksecretd|screensaver|screenlocker|^(gksu|gksudo|kdesu|kdesudo|lxqt-sudo)$`)},
}

// mainframe matches the emulators of 3270 and 5250 screens, which are forms and no shells.
var mainframe = regexp.MustCompile(`3270|5250`)

// KindOf says what kind of forbidden app a class or a program's name is, or "".
func KindOf(name string) string {
	name = strings.ToLower(name)
	for _, app := range forbiddenApps {
		if app.name.MatchString(name) && !mainframe.MatchString(name) {
			return app.kind
		}
	}
	return ""
}

// KindOfWindow says what kind of forbidden app a window belongs to, or "".
func KindOfWindow(w platform.Window) string {
	if strings.Contains(w.Title, "· run-task jobs") { // where one run could approve another
		return "the jobs page"
	}
	if kind := KindOf(w.App); kind != "" || mainframe.MatchString(w.App) { // some run in an xterm of their own class
		return kind
	}
	return KindOf(w.Program)
}

// Never is the error for what no flag and no person can allow.
func Never(format string, args ...any) error {
	return fault.New(fault.HardDenied, format, args...).WithHint("no flag allows this; do that part yourself")
}

// ForbidChord refuses the keys that belong to the desktop and not to an app:
// they open its launcher or a terminal, or end the session.
func ForbidChord(chord platform.Chord) error {
	ctrl, alt, key := chord.Holds("ctrl"), chord.Holds("alt"), string(chord.Key())
	isFunctionKey := len(key) > 1 && key[0] == 'f'
	switch {
	case chord.Holds("super"):
		return Never("the Super key is never pressed")
	case ctrl && alt && (isFunctionKey || slices.Contains([]string{"t", "l", "delete", "kp_decimal", "backspace"}, key)),
		alt && slices.Contains([]string{"f1", "f2", "f3", " ", "print"}, key),
		ctrl && key == "escape":
		return Never("that chord is the desktop's own, and is never pressed")
	}
	return nil
}

var (
	vaultPage    = regexp.MustCompile(`^(\w+://(password-manager|settings/passwords|wallet/passwords)|about:logins)`)
	vaultHost    = regexp.MustCompile(`^(passwords\.google\.com|vault\.bitwarden\.(com|eu)|[\w-]+\.1password\.(com|eu|ca)|pass\.proton\.me|app\.dashlane\.com)$`)
	consolePage  = regexp.MustCompile(`^(devtools://|chrome://devtools/|about:devtools)`)
	terminalArea = regexp.MustCompile(`^Terminal (input$|\d+, )`) // as xterm.js names it, in editors and on pages
	scriptURL    = regexp.MustCompile(`(?i)^\s*(javascript:|data:text/html|data:image/svg|data:application/xhtml)`)
)

// ForbidFrame refuses a window that shows a password manager's page, before anyone is shown it.
func ForbidFrame(f *som.Frame) error {
	for _, page := range f.Where(func(e *som.Element) bool { return e.URL != "" && e.Visible() }) {
		if vaultPage.MatchString(page.URL) || vaultHost.MatchString(hostOf(page.URL)) {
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
