#!/usr/bin/env bash
# Refreshes the libraries that the viewer embeds, each with its licences. Needs npm: eval "$(scripts/hosts.sh)".
set -euo pipefail

target=$(cd "$(dirname "$0")/../graph/export/viewer" && pwd)/third_party
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --silent --prefix . d3-force@3.0.1 d3-zoom@3.0.1 markdown-it@14.4.1
cd node_modules
mkdir -p "$target"/{d3,markdown-it}

# Each module comes after those that it needs.
for module in d3-{dispatch,timer,quadtree,force,selection,drag,color,interpolate,ease,transition,zoom}; do
	cat "$module/dist/$module.min.js"
done >"$target/d3/d3.min.js"
tail -n +1 d3-*/LICENSE >"$target/d3/LICENSE"

cp markdown-it/dist/markdown-it.min.js "$target/markdown-it/"
tail -n +1 {markdown-it,entities,linkify-it,mdurl,punycode.js,uc.micro}/LICENSE* >"$target/markdown-it/LICENSE"
