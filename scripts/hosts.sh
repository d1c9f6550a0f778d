#!/usr/bin/env bash
# Installs Node and the packages of integrations/package.json into a cache, and prints the exports that tests need:
#
#   eval "$(scripts/hosts.sh)"
#
# Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/../integrations"

cache=${YORE_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/yore-dev}
node=$cache/node-24
hosts=$cache/hosts
export PATH=$node/bin:$PATH

[[ -x $node/bin/node ]] || micromamba create -y -q -p "$node" -c conda-forge 'nodejs>=24.16,<25' >&2

if ! cmp -s package.json "$hosts/installed.json"; then
	mkdir -p "$hosts"
	cp package.json "$hosts"
	(cd "$hosts" && npm install --no-audit --no-fund --loglevel=error >&2)
	cp package.json "$hosts/installed.json"
fi
[[ -d node_modules && ! -L node_modules ]] || ln -sfn "$hosts/node_modules" node_modules

printf 'export YORE_TEST_HOSTS=%q PATH=%q:"$PATH"\n' "$hosts/node_modules/.bin" "$node/bin"
