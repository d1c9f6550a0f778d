#!/usr/bin/env bash
# Installs the libraries that read yore's exports into a cache, and prints the exports that tests need:
#
#   eval "$(scripts/consumers.sh)"
#
# Needs Python and Node (see hosts.sh).
set -euo pipefail

cache=${YORE_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/yore-dev}
python=$cache/python-tools
mermaid=$cache/mermaid

[[ -x $python/bin/pip ]] || python3 -m venv "$python"
"$python/bin/pip" install -q 'networkx==3.*' 'rdflib==7.*' >&2
npm install --prefix "$mermaid" --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error \
	mermaid@11 jsdom@26 >&2

printf 'export YORE_TEST_PYTHON=%q YORE_TEST_MERMAID=%q\n' "$python/bin/python" "$mermaid"
