// Package kind tells what a top-level window is for, from its class and its styles. Windows has no word for that.
package kind

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/platform"
)

// Bits of a window's style, of its extended style, and of its cloak.
const (
	caption = 0x00c00000

	transparent = 0x00000020
	toolWindow  = 0x00000080
	layered     = 0x00080000
	noActivate  = 0x08000000

	cloakedByApp = 1
)

// The classes of a packaged app's frame, which ApplicationFrameHost draws, and of the app's own window inside it.
const (
	AppFrame   = "ApplicationFrameWindow"
	AppContent = "Windows.UI.Core.CoreWindow"
)

var (
	popups   = strings.Fields("#32768 ComboLBox Xaml_WindowedPopupClass Microsoft.UI.Content.PopupWindowSiteBridge")
	consoles = strings.Fields("ConsoleWindowClass CASCADIA_HOSTING_WINDOW_CLASS PseudoConsoleWindow VirtualConsoleClass mintty")
	// Ghost stands in for a window that hangs.
	ornaments    = strings.Fields("SysShadow Ghost MSO_BORDEREFFECT_WINDOW_CLASS VisualStudioGlowWindow EdgeUiInputTopWndClass")
	shellClasses = strings.Fields(`Progman WorkerW Shell_TrayWnd Shell_SecondaryTrayWnd NotifyIconOverflowWindow
		TopLevelWindowForOverflowXamlIsland XamlExplorerHostIslandWindow MultitaskingViewFrame ForegroundStaging`)
	shellPrograms = strings.Fields("startmenuexperiencehost shellexperiencehost shellhost searchhost searchapp searchui textinputhost lockapp")
)

// Facts are what the system says of a visible window.
type Facts struct {
	Class, Program              string
	Style, ExtendedStyle, Cloak uint32
}

// IsListed is false for what takes no clicks and cannot be brought back, such as a shadow, a border like ours, or an app that is suspended.
// A window that the shell has cloaked is on another virtual desktop.
func (f Facts) IsListed() bool {
	letsClicksThrough := f.ExtendedStyle&layered != 0 && f.ExtendedStyle&transparent != 0
	isPutAway := f.Cloak&cloakedByApp != 0 || f.Cloak != 0 && (f.Class == AppContent || f.Kind() != platform.Normal)
	return !isPutAway && !slices.Contains(ornaments, f.Class) && (!letsClicksThrough || f.Kind() == platform.Tooltip)
}

// Kind says what the window is for.
func (f Facts) Kind() platform.WindowKind {
	switch {
	case slices.Contains(shellClasses, f.Class) || slices.Contains(shellPrograms, strings.ToLower(f.Program)):
		return platform.Shell
	case strings.Contains(strings.ToLower(f.Class), "tooltip"):
		return platform.Tooltip
	case slices.Contains(popups, f.Class) || f.Style&caption != caption && f.ExtendedStyle&(toolWindow|noActivate) != 0:
		return platform.Popup
	}
	return platform.Normal
}

// IsConsole also goes by the class, since a console's window may claim to be of whichever program runs in it.
func (f Facts) IsConsole() bool {
	return slices.Contains(consoles, f.Class) || strings.EqualFold(f.Program, "conhost")
}

// IsChromium is true of Chrome, Edge and Electron apps.
func IsChromium(class string) bool { return strings.HasPrefix(class, "Chrome_WidgetWin_") }

// IsBrowser is true of those, and of Firefox.
func IsBrowser(class string) bool { return IsChromium(class) || class == "MozillaWindowClass" }
