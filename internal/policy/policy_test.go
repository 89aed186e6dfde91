package policy

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// onPage returns a frame with one element, on a web page.
func onPage(address string, role platform.Role, label string) (*som.Frame, *som.Element) {
	f := &som.Frame{Elements: []som.Element{
		{Element: platform.Element{Parent: -1, Role: platform.RoleDocument, URL: address}},
		{Element: platform.Element{Parent: 0, Role: role, Name: label}},
	}}
	return f, &f.Elements[1]
}

func TestLabels(t *testing.T) {
	for deed, labels := range map[Deed]string{
		Delete:    "Delete|I understand the consequences, delete this repository|DELETE ALL…|&Delete|Del\u200bete|Ｄｅｌｅｔｅ|Yes, delete it|No, delete it|Empty Trash|Konto löschen|LOSCHEN|Supprimer|Eliminar|Usuń|Удалить|删除(D)|永久刪除|🗑️",
		Uninstall: "Uninstall|Deinstallieren|Désinstaller|卸载",
		Install:   "Install Now|Instalar|立即安装",
		Replace:   "Replace All|Überschreiben|Remplacer|Sostituisci|全部替换",
		Pay:       "Pay $12.50|Buy|Buy now|Place order|Zahlungspflichtig bestellen|Payer|确认支付|Pay now with the card that ends in 4242",
		Send:      "Send|Send (Ctrl+Enter)|Absenden|Envoyer|Enviar|Invia|Verzenden|发送",
		Submit:    "Submit|submit-form|Soumettre|提交订单",
		Publish:   "Publish|Post|Veröffentlichen|Publier|发布",
		"": "Save|Cancel|OK|Deleted items|Sender|Payment history|PayPal|Installed|Don't send|Do not delete|Nicht senden|已发送|取消发送|" +
			"Find and Replace...|查找和替换|Buy oat milk|Post code|",
	} {
		for label := range strings.SplitSeq(labels, "|") {
			if control, _ := Irreversible(onPage("", platform.RoleButton, label)); control.Deed != deed {
				t.Errorf("%q is %q, want %q", label, control.Deed, deed)
			}
		}
	}
	for role, label := range map[platform.Role]string{
		platform.RoleCheckbox: "Send me news", platform.RoleTab: "Install", platform.RoleCell: "install.txt",
		platform.RoleLink: "How to install Python", platform.RoleItem: "Pay the rent", platform.RoleText: "You can delete it later",
	} {
		if _, irreversible := Irreversible(onPage("http://a.test", role, label)); irreversible {
			t.Errorf("%s %q does nothing by itself", role, label)
		}
	}
}

func TestPagesMayListenAnywhere(t *testing.T) {
	for role, label := range map[platform.Role]string{platform.RoleItem: "Delete repository", platform.RoleText: "Delete account", platform.RoleLink: "Send it to all of them"} {
		if _, irreversible := Irreversible(onPage("http://a.test", role, label)); !irreversible {
			t.Errorf("%s %q passes", role, label)
		}
	}
}

func TestAYesIsJudgedByItsDialog(t *testing.T) {
	for _, c := range []struct {
		text, button string
		beside       platform.Role
		want         Deed
	}{
		{"Delete your account permanently?", "Confirm", platform.RoleCombobox, Delete},
		{"This will erase the disk.", "OK", platform.RoleImage, Delete},
		{"确定要发送吗？", "确定", platform.RoleImage, Send},
		{"Delete your account?", "Cancel", platform.RoleImage, ""},
		{"Delete backups after", "OK", platform.RoleTab, ""},
		{"We may send you a code.", "Continue", platform.RoleTextbox, ""},
	} {
		f, _ := onPage("", platform.RoleText, c.text)
		f.Elements[0].State = platform.Dialog
		f.Elements = append(f.Elements, som.Element{Element: platform.Element{Role: c.beside}}, som.Element{Element: platform.Element{Role: platform.RoleButton, Name: c.button}})
		for i := range f.Elements {
			f.Elements[i].Bounds = image.Rect(0, 0, 9, 9)
		}
		if control, _ := Irreversible(f, &f.Elements[3]); control.Deed != c.want {
			t.Errorf("%+v: got %q", c, control.Deed)
		}
	}
}

func TestDrawnControlsAreJudgedAsTheyMayBeMeant(t *testing.T) {
	for _, c := range []struct {
		text, button string
		want         Deed
	}{
		{"Ready", "De1ete", Delete}, {"Ready", "PubIish", Publish}, {"Ready", "Select", ""},
		{"Delete this file?", "Yes", Delete}, {"Delete this file?", "No", ""}, {"Delete after a week", "OK", ""},
	} {
		f, _ := onPage("", platform.RoleText, c.text)
		f.Elements = append(f.Elements, som.Element{Element: platform.Element{Role: platform.RoleButton, Name: c.button}})
		for i := range f.Elements {
			f.Elements[i].Bounds, f.Elements[i].State = image.Rect(0, 0, 9, 9), platform.Drawn
		}
		if control, _ := Irreversible(f, &f.Elements[2]); control.Deed != c.want {
			t.Errorf("%+v: got %q", c, control.Deed)
		}
	}
}

func TestANamelessDrawnFieldMayBeAButton(t *testing.T) {
	for value, want := range map[string]Deed{"Delete": Delete, "Delete the old draft": "", "": ""} {
		f, field := onPage("", platform.RoleTextbox, "")
		field.Value, field.State = value, platform.Drawn|platform.Editable
		if control, _ := Irreversible(f, field); control.Deed != want {
			t.Errorf("%q: got %q", value, control.Deed)
		}
	}
}

func TestGrants(t *testing.T) {
	control, _ := Irreversible(onPage("https://pay.Shop.test:8443/a?shop.example", platform.RoleButton, "Delete account…"))
	for grant, allows := range map[string]bool{
		"irreversible": true, "control:delete account": true, "site:shop.test": true, "SITE: https://pay.shop.test/": true,
		"control:Delete": false, "site:hop.test": false, "site:shop.example": false, "app:Chromium": false,
	} {
		p, err := New([]string{grant})
		if _, needed := p.AboutControl(control); err != nil || needed == allows {
			t.Errorf("%s: asking is needed: %t, %v", grant, needed, err)
		}
	}
	window := platform.Window{Title: "Mousepad", App: "libreoffice-calc", Program: "soffice.bin"}
	for grant, allows := range map[string]bool{"app:LibreOffice Calc": true, "app:soffice.bin": true, "app:Mousepad": false, "irreversible": false} {
		p, _ := New([]string{grant})
		if _, needed := p.AboutApp(window, func(string) string { return "" }); needed == allows {
			t.Errorf("%s: asking is needed: %t", grant, needed)
		}
	}
	for _, grant := range []string{"", "Delete", "app:", "site:", "terminal:xterm", "irreversible:no"} {
		if _, err := New([]string{grant}); fault.CodeOf(err) != fault.Usage {
			t.Errorf("%q: got %v", grant, err)
		}
	}
}

func TestForbiddenApps(t *testing.T) {
	for kind, classes := range map[string]string{
		"a terminal":         "XTerm UXTerm Gnome-terminal gnome-terminal-server org.wezfurlong.wezterm konsole URxvt Alacritty st-256color Xfce4-terminal qterminal",
		"a run dialog":       "Xfce4-appfinder krunner Rofi gmrun",
		"a password manager": "KeePassXC Bitwarden 1Password org.gnome.World.Secrets Seahorse",
		"a security prompt":  "Polkit-gnome-authentication-agent-1 pinentry-qt Gcr-prompter ksshaskpass",
		"":                   "Mattermost Mousepad Steam X3270 pw3270 tn5250j Firefox",
	} {
		for class := range strings.FieldsSeq(classes) {
			if got := KindOfWindow(platform.Window{App: class}); got != kind {
				t.Errorf("%s is %q, want %q", class, got, kind)
			}
		}
	}
	if KindOfWindow(platform.Window{App: "Notes", Program: "xterm"}) == "" || KindOfWindow(platform.Window{App: "xt5250", Program: "xterm"}) != "" {
		t.Error("want an xterm known by its program, unless its class is an emulator's")
	}
	if KindOfWindow(platform.Window{App: "Firefox", Title: "1 job needs you · run-task jobs — Mozilla Firefox"}) == "" {
		t.Error("a run may approve on the jobs page")
	}
}

func TestForbiddenAppsOfOtherSystems(t *testing.T) {
	for kind, programs := range map[string]string{
		terminal: "cmd.exe,CMD.EXE,Command Prompt.lnk,WindowsTerminal.exe,pwsh,powershell_ise.exe,Windows PowerShell (x86),conhost,mintty.exe," +
			"Terminal,Terminal.app,iTerm2,Warp,Script Editor,foot,footclient",
		runDialog:      "Taskmgr.exe,PowerToys.PowerLauncher.exe,Spotlight,Alfred 5,fuzzel",
		shell:          "Shell_TrayWnd,StartMenuExperienceHost.exe,SearchHost.exe,Dock,ControlCenter,waybar",
		vault:          "1Password.exe,KeePass.exe,Keychain Access,Passwords.app",
		securityPrompt: "consent.exe,CredentialUIBroker.exe,LockApp.exe,SecurityAgent,UserNotificationCenter,swaylock",
		"":             "notepad.exe,explorer.exe,EXCEL.EXE,cmdtool-notes,TextEdit,Finder,Docker Desktop,System Settings,football",
	} {
		for program := range strings.SplitSeq(programs, ",") {
			if got := KindOfWindow(platform.Window{Program: program}); got != kind {
				t.Errorf("%s is %q, want %q", program, got, kind)
			}
		}
	}
	for window, kind := range map[[2]string]string{
		{"explorer.exe", "Run"}: runDialog, {"explorer", "Run reports"}: "", {"explorer", "Credential Manager"}: vault, {"notepad", "Run"}: "",
		{"System Settings", "Privacy & Security"}: securityPrompt, {"System Settings", "Displays"}: "",
		{"xdg-desktop-portal-gnome", "Remote Desktop"}: securityPrompt, {"xdg-desktop-portal-gnome", "Save File"}: "",
	} {
		if got := KindOfWindow(platform.Window{Program: window[0], Title: window[1]}); got != kind {
			t.Errorf("%q is %q, want %q", window, got, kind)
		}
	}
}

func TestForbiddenChordsOfAMac(t *testing.T) {
	for keys, forbidden := range map[string]bool{
		"cmd+space": true, "alt+space": true, "cmd+tab": true, "cmd+option+esc": true, "ctrl+cmd+q": true, "cmd+shift+q": true,
		"cmd+shift+5": true, "ctrl+f3": true, "ctrl+left": true, "altgr+space": true, "cmd+altgr+esc": true,
		"cmd+s": false, "cmd+q": false, "cmd+shift+s": false, "cmd+left": false, "ctrl+a": false, "space": false, "cmd+5": false,
	} {
		chord, _ := platform.ParseChord(keys)
		if err := ForbidChord(platform.MacOS, chord); (err != nil) != forbidden {
			t.Errorf("%s: got %v", keys, err)
		}
	}
}

func TestForbiddenChordsAndPlaces(t *testing.T) {
	for keys, forbidden := range map[string]bool{
		"super": true, "cmd+l": true, "Super_R+e": true, "ctrl+alt+t": true, "Control_R+alt+F3": true, "alt+f2": true, "ctrl+esc": true,
		"altgr+f2": true, "ctrl+altgr+t": true, "altgr+e": false,
		"ctrl+s": false, "alt+f": false, "ctrl+alt+f": false, "alt+f4": false, "f2": false, "escape": false,
	} {
		chord, _ := platform.ParseChord(keys)
		if err := ForbidChord(platform.Linux, chord); (err != nil) != forbidden {
			t.Errorf("%s: got %v", keys, err)
		}
	}
	f, inside := onPage("", platform.RoleText, "")
	f.Elements[0].State = platform.Terminal
	if ForbidElement(f, inside) == nil || ForbidElement(onPage("devtools://devtools/bundled/x.html", platform.RoleTextbox, "")) == nil {
		t.Error("want a terminal inside an app, and a browser's console, forbidden")
	}
	if f.Window.App = "pw3270"; ForbidElement(f, inside) != nil {
		t.Error("want a 3270 screen allowed")
	}
}

func TestGrantsAreReadBackAsTheyWere(t *testing.T) {
	first, err := New([]string{"app:Mousepad", "control:Save: all", "site:https://Example.com:8443/a", "site:[::1]:8080", "irreversible"})
	if err != nil {
		t.Fatal(err)
	}
	if second, err := New(first.Grants()); err != nil || !slices.Equal(first.grants, second.grants) {
		t.Errorf("%q are read back as %+v, %v", first.Grants(), second, err)
	}
}

func TestAPasswordManagerIsKnownByTheAddressBeforeItsPageIsThere(t *testing.T) {
	for state, want := range map[platform.State]bool{platform.Editable: true, platform.Editable | platform.Focused: false} {
		bar := platform.Element{Parent: -1, Role: platform.RoleTextbox, Value: "chrome://password-manager/passwords", State: state, Bounds: image.Rect(0, 0, 300, 20)}
		if err := ForbidFrame(&som.Frame{Lags: true, Elements: []som.Element{{Element: bar}}}); (err != nil) != want {
			t.Errorf("with the state %b: %v", state, err)
		}
	}
}
