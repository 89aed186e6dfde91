#!/bin/sh
# Installs run-task in each way that a user may, and has each save a note in an editor, from an empty folder. It takes the
# packages from dist/, and the Go module from the last commit. It needs root, for a Debian of its own.
# Arguments choose among the ways: archive, wheel, deb, go_install and go_import.
set -eu
cd "$(dirname "$0")/.."
project=$PWD
module=$(go list -m)
version=$(packaging/version.sh)
arch=$(go env GOARCH)
built=$project/dist/run-task_${version#v}
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
trap 'exit 130' INT TERM
export RUN_TASK_HOME="$work/home" CGO_ENABLED=0

fail() { echo "FAIL $*" >&2 && exit 1; }
want_version() { [ "$1" = "run-task version $2" ] || fail "it is $2, and says: $1"; }
run_goal() { cp "$project/packaging/note.yaml" . && "$1" goal note.yaml --headless; }

archive() {
	tar -xzf "${built}_linux_$arch.tar.gz" --strip-components 1
	want_version "$(./run-task --version)" "$version"
	bash -n completions/run-task.bash
	zsh -n completions/run-task.zsh
	fish -n completions/run-task.fish
	run_goal ./run-task
}

wheel() {
	tar -xzf "${built}_linux_$arch.tar.gz" --strip-components 1
	/usr/bin/python3 -m venv venv
	venv/bin/pip install -q --no-index "$project"/dist/run_task-*.whl
	PATH=$PWD:$PATH venv/bin/python - <<-'END'
		import run_task
		with run_task.private_desktop(launch="mousepad note.txt") as desktop:
		    desktop.type_text("Buy oat milk")
		    desktop.hotkey("ctrl+s")
		    desktop.wait_stable()
	END
}

# This Debian has only what the package depends on, and the editor. Its user is not root.
deb() {
	lintian --allow-root --fail-on error,warning "${built}_"*.deb
	cp "${built}_$arch.deb" "$work/run-task.deb"
	chmod a+rx "$work"
	mmdebstrap --quiet --variant=apt --include="$work/run-task.deb" --include=mousepad --hook-dir=/usr/share/mmdebstrap/hooks/file-mirror-automount \
		--customize-hook='chroot "$1" useradd --create-home user' \
		--customize-hook="upload '$project/packaging/note.yaml' /home/user/note.yaml" \
		--customize-hook='chroot "$1" env -i /usr/sbin/runuser -l user -c "run-task --version >version && run-task goal note.yaml --headless"' \
		--customize-hook='download /home/user/version version' --customize-hook='download /home/user/note.txt note.txt' \
		bookworm /dev/null
	want_version "$(cat version)" "$version"
}

# Git is led from the module's address to a copy of this commit. Go gets a module cache of its own, so that yours never takes that copy for the real one.
use_local_module() {
	if [ ! -d "$work/origin" ]; then
		git clone -q --bare "$project" "$work/origin"
		git -C "$work/origin" update-ref refs/heads/under-test "$(git -C "$project" rev-parse HEAD)"
	fi
	GOPROXY=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
	export GOPROXY GOPRIVATE="$module" GOMODCACHE="$work/modules" GOFLAGS='-trimpath -modcacherw' \
		GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/origin.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
}

go_install() {
	use_local_module
	GOBIN=$PWD go install "$module/cmd/run-task@${version%+dirty}"
	want_version "$(./run-task --version)" "${version%+dirty}"
	run_goal ./run-task
}

go_import() {
	use_local_module
	cp "$project/packaging/importer/main.go" .
	go mod init example.com/importer
	go mod edit -require "$module@${version%+dirty}"
	go mod tidy
	go run .
}

(cd dist && sha256sum --quiet --check SHA256SUMS)
[ $# -gt 0 ] || set -- archive wheel deb go_install go_import
for way; do
	mkdir "$work/$way"
	(cd "$work/$way" && "$way")
	[ "$(cat "$work/$way/note.txt")" = "Buy oat milk" ] || fail "$way: the editor did not save the note"
	echo "ok   $way"
done
