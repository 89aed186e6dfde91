#!/bin/sh
# Fills dist/ afresh, with checksums. Each argument is SYSTEM/ARCH for an archive, deb/ARCH, or wheel.
set -eu
cd "$(dirname "$0")/.."
umask 022
export CGO_ENABLED=0

version=$(packaging/version.sh)
dist=$PWD/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
# Files bear the commit's time, so that the same commit gives the same bytes.
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

build() { go build -trimpath -buildvcs=false -ldflags "-s -w -X main.stampedVersion=$version" -o "$1/" ./cmd/run-task; }

completions() {
	build "$work/here"
	mkdir "$work/completions"
	for shell in bash zsh fish; do "$work/here/run-task" completion $shell >"$work/completions/run-task.$shell"; done
}

# stage sets $name, and puts what a user of one system gets in the folder $staged.
stage() {
	name=run-task_${version#v}_$1_$2
	staged=$work/$name
	[ ! -d "$staged" ] || return 0
	(export GOOS="$1" GOARCH="$2" && build "$staged" && packaging/notices.sh >"$staged/NOTICES")
	cp -R LICENSE README.md docs examples "$work/completions" "$staged"
	find "$staged" -name __pycache__ -prune -exec rm -r {} +
	chmod -R u=rwX,go=rX "$staged"
	find "$staged" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
}

archive() {
	stage "$1" "$2"
	if [ "$1" = windows ]; then
		(cd "$work" && find "$name" | LC_ALL=C sort | TZ=UTC zip -q -X -@ "$dist/$name.zip")
	else
		tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" "$name"
	fi
}

deb() {
	stage linux "$1"
	root=$work/deb-$1
	share=$root/usr/share
	doc=$share/doc/run-task
	# To dpkg, ~ marks what comes before a release, and - would begin a revision.
	deb_version=$(echo "${version#v}" | sed 's/-/~/; s/-/./g')

	install -D "$staged/run-task" "$root/usr/bin/run-task"
	install -D -m 644 "$staged/completions/run-task.bash" "$share/bash-completion/completions/run-task"
	install -D -m 644 "$staged/completions/run-task.zsh" "$share/zsh/vendor-completions/_run-task"
	install -D -m 644 "$staged/completions/run-task.fish" "$share/fish/vendor_completions.d/run-task.fish"
	install -D -m 644 packaging/lintian-overrides "$share/lintian/overrides/run-task"
	mkdir -p "$doc" "$root/DEBIAN"
	cp -R "$staged/README.md" "$staged/docs" "$staged/examples" "$staged/LICENSE" "$staged/NOTICES" "$doc"
	{ cat LICENSE && printf '\nThe licences of the code that is linked in are in /usr/share/doc/run-task/NOTICES.\n'; } >"$doc/copyright"

	(cd "$root" && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)
	printf 'Package: run-task\nVersion: %s\nArchitecture: %s\nInstalled-Size: %s\n' \
		"$deb_version" "$1" "$(du -sk --apparent-size "$root/usr" | cut -f1)" | cat - packaging/control >"$root/DEBIAN/control"
	dpkg-deb --root-owner-group -Zgzip --build "$root" "$dist/run-task_${version#v}_$1.deb" >/dev/null
}

wheel() { .tools/wheel/bin/pip wheel -q --no-index --no-deps --no-build-isolation -w "$dist" ./clients/python; }

rm -rf "$dist"
mkdir "$dist"
completions
for target; do
	echo "Building $target"
	case $target in
	wheel) wheel ;;
	deb/*) deb "${target#*/}" ;;
	*) archive "${target%/*}" "${target#*/}" ;;
	esac
done
cd "$dist"
sha256sum -- run?task* >SHA256SUMS
ls
