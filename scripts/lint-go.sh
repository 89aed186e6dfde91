#!/bin/sh
# Shows every Go file to go vet and golangci-lint. After Linux, a system adds only the packages with files that are still
# unseen. All that those import is compiled and analysed anew, so keep a system's own files in packages that import little.
set -eu
cd "$(dirname "$0")/.."
export CGO_ENABLED=0
seen=$(mktemp)
trap 'rm -f "$seen"' EXIT

files() {
	system=$1
	shift
	GOOS=$system go list -tags full -f '{{range .GoFiles}}{{$.Dir}}/{{.}} {{end}}{{range .TestGoFiles}}{{$.Dir}}/{{.}} {{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{.}} {{end}}' "$@" |
		sed "s|$PWD/|./|g" | tr -s ' \n' '\n\n'
}

unseen() { grep -v -x -F -f "$seen" || true; }
folders() { sed 's|/[^/]*$||' | sort -u; }

lint() {
	go vet -tags full "$@"
	.tools/lint/bin/golangci-lint run --allow-parallel-runners "$@"
}

lint ./...
files linux ./... >"$seen"

for system in windows darwin; do
	packages=$(files $system ./... | unseen | folders)
	# What is compiled here is only read for its types, so it is not optimised.
	(export GOOS=$system GOFLAGS="$(go env GOFLAGS) '-gcflags=all=-N -l -dwarf=false'" && lint $packages)
	files $system $packages >>"$seen"
done

# FreeBSD stands for all other systems. Their files are portable, and files given by name are read whatever their constraints.
for package in $(files freebsd ./... | unseen | folders); do
	lint $(files freebsd "$package" | tee -a "$seen")
done

left=$(find . -name '.?*' -prune -o -name testdata -prune -o -name '*.go' -print | unseen)
[ -z "$left" ] || { echo "No linter has seen these, since no system builds them with the tag full:" $left >&2 && exit 1; }
