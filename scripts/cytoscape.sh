#!/usr/bin/env bash
# Refreshes the copy of Cytoscape.js that the viewer embeds. Needs npm: eval "$(scripts/hosts.sh)".
set -euo pipefail
version=3.35.1

target=$(cd "$(dirname "$0")/../graph/export/viewer/third_party/cytoscape" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
tar -xzf "$(npm pack --silent "cytoscape@$version")"
install -m 644 package/dist/cytoscape.min.js package/LICENSE "$target"
