#!/usr/bin/env bash
# Builds the packages for linux/amd64 into dist/, and prints the exports that the tests of installing them need:
#
#   eval "$(scripts/packages.sh)"
#
# Needs micromamba and Python; the tests also need Node (see hosts.sh), dpkg and bsdtar.
set -euo pipefail
cd "$(dirname "$0")/.."

cache=${YORE_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/yore-dev}
version=2.11
goreleaser=$cache/goreleaser-$version
python=$cache/python-tools

[[ -x $goreleaser/bin/goreleaser ]] || micromamba create -y -q -p "$goreleaser" -c conda-forge "goreleaser=$version" >&2
[[ -x $python/bin/pip ]] || python3 -m venv "$python"
"$python/bin/pip" install -q 'uv==0.13.*' >&2

"$goreleaser/bin/goreleaser" check >&2
YORE_LINUX_AMD64_ONLY=1 "$goreleaser/bin/goreleaser" release --snapshot --clean >&2

printf 'export YORE_TEST_DIST=%q YORE_TEST_UV=%q\n' "$PWD/dist" "$python/bin"
