#!/bin/sh
# Runs the Windows back end under Wine 10, which lives in a Debian folder of its own, .tools/wine. It needs root.
#
#   install          makes that folder (1.4 GB)
#   test [ARGS...]   runs the tests of Windows; ARGS go to go test, and may name other packages
#   shell CMD...     runs CMD on a private desktop, where `wine` is a command and go test uses it
set -eu
script=$(realpath "$0")
project=${script%/scripts/*}
root=$(realpath -m "$project/.tools/wine")

install() {
	[ ! -e "$root/installed" ] || return 0
	echo "Installing Wine in $root"
	if ! command -v debootstrap >/dev/null; then
		apt-get update -qq
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends debootstrap >/dev/null
	fi
	rm -rf --one-file-system "$root" # what an interrupted install has left
	mkdir -p "$root"
	debootstrap --variant=minbase --include=wine,wine64,fonts-wine,fonts-dejavu-core,mingw-w64-common trixie "$root" >/dev/null
	touch "$root/installed"
}

# Everything runs in namespaces of its own, so no mount and no process of Wine's outlasts it.
shell() {
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	trap 'exit 130' INT TERM
	(cd "$project" && go build -o "$scratch/run-task" ./cmd/run-task)
	# A private desktop has its own HOME, where go would find no cache and no settings.
	GOENV=$(go env GOENV) GOCACHE=$(go env GOCACHE) GOPATH=$(go env GOPATH) RUN_TASK_HOME="$scratch/home" \
		"$scratch/run-task" desktop -- unshare --mount --pid --fork --kill-child --mount-proc "$script" inside "$scratch" "$@"
}

inside() {
	scratch=$1
	shift
	mount -t proc proc "$root/proc"
	for shared in /dev /tmp "$scratch" "${XAUTHORITY%/*}" "$HOME" "$XDG_RUNTIME_DIR" "$project"; do
		mkdir -p "$root$shared"
		mount --bind "$shared" "$root$shared"
	done
	mkdir "$scratch/bin"
	printf '#!/bin/sh\nexec unshare --root="$WINE_ROOT" --wd="$PWD" /usr/bin/wine "$@"\n' >"$scratch/bin/wine"
	# The servers that Wine starts on demand would keep a pipe open, and go test would wait for them.
	printf '#!/bin/sh\nlog=$WINEPREFIX/log.$$\nwine "$@" >"$log" 2>&1\nstatus=$?\ncat "$log"\nexit $status\n' >"$scratch/bin/go_windows_amd64_exec"
	chmod +x "$scratch"/bin/*
	export PATH="$scratch/bin:$PATH" WINE_ROOT="$root" WINEPREFIX="$scratch/prefix" WINEDEBUG=-all LANG=C.UTF-8 \
		WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' GOOS=windows GOARCH=amd64 CGO_ENABLED=0
	unset TMPDIR # with which Debian's wineserver crashes
	mkdir "$WINEPREFIX"
	wine wineboot --init >/dev/null 2>&1
	unshare --root="$root" /usr/bin/wineserver --wait
	# Wine destroys a desktop that has no program left, and then takes input from no other. So one stays, as the shell does on Windows.
	mkfifo "$scratch/ready"
	tail -f /dev/null | wine cmd >"$scratch/ready" 2>&1 &
	exec 3<"$scratch/ready"
	read -r _ <&3
	"$@"
}

# The tests start these two programs, and there is no go inside Wine to build them.
tests() {
	cd "$project"
	export RUN_TASK_TEST_PROGRAMS='C:\programs'
	go build -tags full -o "$WINEPREFIX/drive_c/programs/" ./cmd/run-task ./platform/internal/windows/internal/testapp
	[ $# -gt 0 ] || set -- ./platform/internal/windows/... ./internal/home
	go test -count=1 -p 1 -tags full -timeout 15m "$@"
}

verb=${1-}
[ $# = 0 ] || shift
case $verb in
install | shell | inside | tests) "$verb" "$@" ;;
test) shell "$script" tests "$@" ;;
*) echo "usage: $0 install | test [ARGS...] | shell CMD..." >&2 && exit 2 ;;
esac
