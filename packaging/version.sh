#!/bin/sh
# Prints the checkout's version as Go would name it: its tag, or a pseudo-version, and +dirty if files have changed.
set -eu
cd "$(dirname "$0")/.."

if [ ! -e .git ] || ! command -v git >/dev/null || ! commit=$(TZ=UTC git log -1 --no-show-signature --date=format-local:%Y%m%d%H%M%S --abbrev=12 --format=%cd-%h); then
	echo v0.0.0-unknown
	exit
fi
tag=$(git describe --tags --abbrev=0 --match 'v[0-9]*.[0-9]*.[0-9]*' 2>/dev/null) || tag=
if [ -z "$tag" ]; then
	version=v0.0.0-$commit
elif [ "$(git rev-parse "$tag^{commit}")" = "$(git rev-parse HEAD)" ]; then
	version=$tag
elif [ "$tag" != "${tag%-*}" ]; then
	version=$tag.0.$commit
else
	version=${tag%.*}.$((${tag##*.} + 1))-0.$commit
fi
[ -z "$(git status --porcelain)" ] || version=$version+dirty
echo "$version"
