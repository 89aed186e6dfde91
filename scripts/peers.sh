#!/bin/sh
# Installs the peers of `make bench` under .tools/peers, from PyPI and npm. They take about 1.3 GB.
# It needs Debian 12 with Node.js 20 or later, and root or sudo if any package is missing.
set -eu
cd "$(dirname "$0")/.."
peers=.tools/peers

# Midscene captures with ImageMagick. PyAutoGUI imports Tk, and wants gnome-screenshot or scrot, whose fonts would change the look of xcalc.
# cua-auto compiles evdev.
debian="python3-venv python3-dev python3-tk python3-gi python3-pyatspi gir1.2-gtk-3.0 gcc libc6-dev libgl1 imagemagick gnome-screenshot x11-xserver-utils xdotool"

# once NAME INSTALLER PINS. The file "installed" is written last, so a folder with other pins, or half made, is brought up to date.
once() {
	[ "$(cat "$peers/$1/installed" 2>/dev/null)" != "$3" ] || return 0
	echo "Installing $3"
	mkdir -p "$peers/$1"
	$2 "$peers/$1" $3
	echo "$3" >"$peers/$1/installed"
}

from_npm() {
	folder=$1 && shift
	npm install --prefix "$folder" --silent --ignore-scripts --no-audit --no-fund --save-exact "$@"
}

from_pypi() {
	folder=$1 && shift
	/usr/bin/python3 -m venv ${venv_flags-} "$folder"
	"$folder/bin/pip" install -q --use-pep517 "$@"
}

# AT-SPI's bindings for Python come only from the system.
with_atspi() (
	venv_flags=--system-site-packages
	from_pypi "$@"
)

# Its own list has PaddlePaddle and other large packages that Agent S3 never imports.
agent_s() {
	folder=$1 agent=$2 && shift 2
	from_pypi "$folder" "$@"
	"$folder/bin/pip" install -q --no-deps "$agent"
}

scripts/install.sh packages $debian
once node from_npm "@midscene/computer@1.5.6 gpt-tokenizer@4.1.2"
once baseline with_atspi "mss==10.2.0 pillow==13.0.0 python-xlib==0.33"
once cua from_pypi "cua-agent==0.9.1 cua-auto==0.1.2"
once agent-s agent_s "gui-agents==0.3.2 anthropic==2.25.0 backoff==2.2.1 numpy==2.4.6 openai==3.77.0 pillow==13.0.0 pyautogui==0.9.54 pytesseract==0.3.13"
once openadapt with_atspi "openadapt-flow==2.4.0"
