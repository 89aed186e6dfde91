#!/bin/sh
# Prints the licences of all that is linked into run-task for GOOS and GOARCH. It fails if a module has none.
set -eu
cd "$(dirname "$0")/.."

show() {
	printf '\n======== %s ========\n\n' "$1"
	cat "$2"
}

# Code that a module has copied in keeps its licence beside it, so each folder up to the module's own is searched.
licences() {
	folder=$2
	while [ "$folder" != "${1%/*}" ]; do
		find "$folder" -maxdepth 1 -type f ! -name '*.go' \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -name PATENTS \)
		folder=${folder%/*}
	done
	case $2 in
	*/golang/freetype@*) echo "$1/licenses/ftl.txt" ;;
	*/font/gofont/*) echo "$1/font/gofont/ttfs/README" ;;
	esac
}

cat <<'END'
run-task contains the Go standard library and the Go modules below, unchanged.
`go mod download MODULE@VERSION` gets the source of each, which for River is under the Mozilla Public License 2.0.

Portions of this software are copyright (c) The FreeType Project (www.freetype.org). All rights reserved.
They are used under the FreeType License.
END

goroot=$(go env GOROOT)
# Some distributions keep Go's licence outside its folder. Go's x modules have the same one.
[ -f "$goroot/LICENSE" ] || goroot=$(go list -m -f '{{.Dir}}' golang.org/x/sys)
show "$(go env GOVERSION) LICENSE" "$goroot/LICENSE"

packages=$(go list -deps -f '{{if and .Module (not .Module.Main)}}{{.Module.Path}}@{{.Module.Version}}|{{.Module.Dir}}|{{.Dir}}{{end}}' ./cmd/run-task)
files=$(echo "$packages" | while IFS='|' read -r module root package; do
	found=$(licences "$root" "$package")
	[ -n "$found" ] || { echo "$module has no licence file" >&2 && exit 1; }
	echo "$found" | while read -r file; do echo "$module ${file#"$root"/}|$file"; done
done)
echo "$files" | LC_ALL=C sort -u | while IFS='|' read -r title file; do show "$title" "$file"; done
