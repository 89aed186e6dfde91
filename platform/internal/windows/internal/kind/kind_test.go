package kind

import (
	"testing"

	"github.com/runtask/runtask/platform"
)

func TestWindowsAreToldApart(t *testing.T) {
	const unlisted, overlapped, popup, byShell = platform.WindowKind(-1), 0x14cf0000, 0x96000000, 2
	for what, c := range map[string]struct {
		Facts
		want platform.WindowKind
	}{
		"an editor":                   {Facts{Class: "Notepad", Style: overlapped}, platform.Normal},
		"one on another desktop":      {Facts{Class: "Notepad", Style: overlapped, Cloak: byShell}, platform.Normal},
		"a palette with a title":      {Facts{Class: "#32770", Style: overlapped, ExtendedStyle: toolWindow}, platform.Normal},
		"a window with its own frame": {Facts{Class: "Qt6QWindowIcon", Style: popup}, platform.Normal},
		"a folder":                    {Facts{Class: "CabinetWClass", Program: "explorer", Style: overlapped}, platform.Normal},
		"a menu":                      {Facts{Class: "#32768", Style: popup}, platform.Popup},
		"a browser's menu":            {Facts{Class: "Chrome_WidgetWin_1", Style: popup, ExtendedStyle: toolWindow | noActivate}, platform.Popup},
		"a tooltip":                   {Facts{Class: "tooltips_class32", Style: popup, ExtendedStyle: layered | transparent}, platform.Tooltip},
		"the taskbar":                 {Facts{Class: "Shell_TrayWnd", Style: popup, ExtendedStyle: toolWindow}, platform.Shell},
		"the Start menu":              {Facts{Class: AppContent, Program: "StartMenuExperienceHost", Style: popup}, platform.Shell},
		"the Start menu, closed":      {Facts{Class: AppContent, Program: "StartMenuExperienceHost", Cloak: byShell}, unlisted},
		"a suspended app":             {Facts{Class: AppContent, Program: "SystemSettings", Cloak: byShell}, unlisted},
		"a window that is not ready":  {Facts{Class: "Chrome_WidgetWin_1", Style: overlapped, Cloak: cloakedByApp}, unlisted},
		"an overlay":                  {Facts{Class: "CEF-OSC-WIDGET", Style: popup, ExtendedStyle: layered | transparent}, unlisted},
		"a shadow":                    {Facts{Class: "SysShadow", Style: popup}, unlisted},
	} {
		got := unlisted
		if c.IsListed() {
			got = c.Kind()
		}
		if got != c.want {
			t.Errorf("%s is of kind %d, want %d", what, got, c.want)
		}
	}
}
