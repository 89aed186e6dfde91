#!/bin/sh
# Installs what is missing for one purpose, of those at the end. It needs
# Debian or Ubuntu, and root or sudo if any package is missing.
set -eu
cd "$(dirname "$0")/.."

desktop="xvfb jwm dbus-daemon dbus-bin at-spi2-core fonts-dejavu-core galculator tesseract-ocr"
apps="mousepad gnome-calculator featherpad chromium libreoffice-calc libreoffice-gtk3 x11-apps xterm
	i3lock suckless-tools xcompmgr python3-tk tigervnc-standalone-server tigervnc-tools tesseract-ocr-chi-sim fonts-wqy-microhei
	dconf-gsettings-backend adwaita-icon-theme librsvg2-common python3-gi gir1.2-gtk-3.0"
# The tests judge by tools that are not ours, and the race detector needs a C compiler.
judges="xdotool xinput xclip x11-utils x11-xkb-utils x11-xserver-utils libglib2.0-bin gcc libc6-dev"
# The tests start a server of their own from its programs.
database=postgresql
# The apps on which marks from pixels were tuned, and those on which they are judged.
tuning_apps="gtk-3-examples geany qt5ct speedcrunch qpdfview qttools5-dev-tools"
held_out_apps="grsync gtkhash easytag xarchiver cutecom fraqtive xca lxqt-archiver"
# The twenty goals need these too.
goal_apps="libreoffice-writer pcmanfm mtpaint sqlitebrowser geany qpdfview qpdfview-pdf-poppler-plugin lxqt-archiver xca"
input_methods="fcitx5 fcitx5-pinyin fcitx5-frontend-gtk3 ibus ibus-libpinyin ibus-gtk3"
sway="sway swaylock xwayland wl-clipboard foot qtwayland5 gtk-4-examples"
# Node.js runs the script for KWin against a stand-in.
gnome="gnome-shell ibus xdg-desktop-portal xdg-desktop-portal-gnome pipewire wireplumber libgl1-mesa-dri
	gstreamer1.0-tools gstreamer1.0-pipewire gstreamer1.0-plugins-base nodejs"
go_version=1.26.8
linter_version=2.12.2
# It builds our Python client.
flit_pin=flit_core==4.2.0
# mcp is the official client, which judges our server.
python_pins="ruff==0.14.0 mypy==1.18.2 pytest==9.2.0 mcp==2.4.1 $flit_pin"
# A benchmark sets our search for pictures beside OpenCV's.
opencv_pins="opencv-python-headless==4.12.0.88 numpy==2.2.6"

packages() {
	if ! command -v dpkg-query >/dev/null; then
		echo "This is not Debian or Ubuntu. Install what matches these yourself: $*" >&2
		return
	fi
	missing=
	for package; do
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
	done
	[ -n "$missing" ] || return 0
	echo "Installing$missing"
	[ "$(id -u)" = 0 ] && sudo= || sudo=sudo
	$sudo apt-get update -qq
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

# Go 1.21 and later get the version in go.mod by themselves. An older one, such as Debian 12's, can still download it as a module.
toolchain() {
	! go list -m >/dev/null 2>&1 || return 0
	command -v go >/dev/null || packages golang-go ca-certificates
	command -v go >/dev/null || { echo "Install Go ${go_version%.*} from https://go.dev/dl/" >&2 && exit 1; }
	echo "Installing Go $go_version in .tools/go"
	module=golang.org/toolchain@v0.0.1-go$go_version.$(cd / && go env GOHOSTOS)-$(cd / && go env GOHOSTARCH)
	(cd / && go mod download "$module")
	mkdir -p .tools
	rm -rf .tools/go .tools/go.new
	cp -R "$(cd / && go env GOMODCACHE)/$module" .tools/go.new
	chmod -R u+w .tools/go.new
	chmod -R +x .tools/go.new/bin .tools/go.new/pkg/tool
	# A module cannot hold other modules, so these files travel under another name.
	find .tools/go.new -name _go.mod -exec sh -c 'mv "$1" "${1%_go.mod}go.mod"' - {} \;
	mv .tools/go.new .tools/go
}

linter() {
	[ ! -x .tools/lint/bin/golangci-lint ] || return 0
	echo "Installing golangci-lint"
	if command -v micromamba >/dev/null && micromamba create -q -y -p "$PWD/.tools/lint" -c conda-forge golangci-lint=$linter_version >/dev/null; then
		return
	fi
	echo "Compiling it, which takes minutes. With micromamba on the PATH, it is downloaded instead."
	GOGC=400 GOBIN="$PWD/.tools/lint/bin" go install -gcflags=all=-dwarf=false -ldflags=-s github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$linter_version
}

# The file "installed" is written last, so a venv with other pins, or half made, is brought up to date.
venv() {
	[ "$(cat ".tools/$1/installed" 2>/dev/null)" != "$2" ] || return 0
	echo "Installing $2"
	packages python3-venv
	/usr/bin/python3 -m venv ".tools/$1"
	".tools/$1/bin/pip" install -q $2
	echo "$2" >".tools/$1/installed"
}

# Only its pages are used, so its own dependencies are left out.
miniwob() {
	[ -d .tools/miniwob/miniwob/html ] || .tools/python/bin/pip install -q --no-deps --target .tools/miniwob miniwob==1.1.0
}

case ${1-} in
go) toolchain ;;
packages) shift; packages "$@" ;;
dist) packages zip; venv wheel $flit_pin ;;
dist-check) packages $desktop mousepad git lintian mmdebstrap zsh fish ;;
demo) packages $desktop ;;
test) packages $desktop $apps $judges $database; linter; venv python "$python_pins" ;;
bench) packages $desktop $apps $judges $database $tuning_apps $held_out_apps; venv opencv "$opencv_pins" ;;
eval) packages $desktop $apps $judges $goal_apps; venv python "$python_pins"; miniwob ;;
systems) packages $desktop $apps $judges $input_methods $sway $gnome; scripts/wine.sh install ;;
full) packages $desktop $apps $judges $database; scripts/tiny-model.sh ;;
*) echo "usage: $0 go|packages NAME...|dist|dist-check|demo|test|bench|eval|systems|full" >&2 && exit 2 ;;
esac
