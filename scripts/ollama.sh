#!/usr/bin/env bash
# Runs a private Ollama with small instruction models, for development and tests.
#
#   eval "$(scripts/ollama.sh)"               install, start, import the test model, print the exports
#   scripts/ollama.sh start OWNER/MODEL...    the same with the first of these Hugging Face models that can be had
#   scripts/ollama.sh stop
#
# Needs micromamba, python3 and curl. A model must be in safetensors format and use the ChatML template.
# Everything lives under YORE_DEV_CACHE; the server listens on 127.0.0.1:YORE_DEV_OLLAMA_PORT.
set -euo pipefail

cache=${YORE_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/yore-dev}
host=127.0.0.1:${YORE_DEV_OLLAMA_PORT:-11535}
pidfile=$cache/ollama.pid
test_models=(HuggingFaceTB/SmolLM2-360M-Instruct HuggingFaceTB/SmolLM2-135M-Instruct)

say() { echo "ollama.sh: $*" >&2; }
die() { say "$@"; exit 1; }
need() { command -v "$1" >/dev/null || die "$1 is needed: install it, then run this again"; }
answers() { curl -fs --noproxy '*' --max-time 2 "http://$host/api/version" >/dev/null; }

# Its own HOME keeps this server away from the keys, settings and models of the user's Ollama.
ollama=(env HOME="$cache/home" OLLAMA_MODELS="$cache/models" OLLAMA_HOST="$host" OLLAMA_NO_CLOUD=1
	"$cache/ollama/bin/ollama")

# A process id can be reused, so the command line is checked too.
running() {
	[[ -f $pidfile && $(ps -ww -o args= -p "$(<"$pidfile")") == *"$cache/ollama/bin/ollama serve"* ]]
}

install_server() {
	[[ -x $cache/ollama/bin/ollama ]] && return
	need micromamba
	say "installing Ollama in $cache/ollama"
	micromamba create -y -q -p "$cache/ollama" -c conda-forge 'ollama=*=cpu*' >&2
}

start_server() {
	need curl
	if ! running; then
		answers && die "another server listens on $host: set YORE_DEV_OLLAMA_PORT to a free port"
		mkdir -p "$cache/home" "$cache/models"
		set -m # a process group of its own, so that the server outlives the caller's
		nohup "${ollama[@]}" serve </dev/null >"$cache/ollama.log" 2>&1 &
		echo $! >"$pidfile"
		set +m
	fi
	for _ in {1..120}; do
		answers && return
		sleep 0.5
	done
	die "the server did not answer on $host: see $cache/ollama.log"
}

install_downloader() {
	[[ -x $cache/hf/bin/hf ]] && return
	need python3
	python3 -m venv "$cache/hf" && "$cache/hf/bin/pip" install -q huggingface_hub >&2
}

import_model() {
	local repo=$1 name=$2 folder=$cache/downloads/$2
	install_downloader || die "could not install huggingface_hub in $cache/hf"
	say "downloading $repo"
	HF_HUB_DISABLE_TELEMETRY=1 "$cache/hf/bin/hf" download --quiet --local-dir "$folder" "$repo" \
		--include 'model*.safetensors' --include 'config.json' --include '*token*.json' \
		>"$cache/download.log" 2>&1 || return
	# Ollama does not run a model's own template, and drops the system message if it has none.
	cat >"$folder/Modelfile" <<-'MODELFILE'
		FROM .
		TEMPLATE """{{ range .Messages }}{{ printf "<|im_start|>%s\n%s<|im_end|>\n" .Role .Content }}{{ end }}<|im_start|>assistant
		"""
		PARAMETER stop "<|im_end|>"
	MODELFILE
	say "importing $name"
	(cd "$folder" && "${ollama[@]}" create --quantize q8_0 "$name") >"$cache/import.log" 2>&1 ||
		die "could not import $repo: see $cache/import.log"
	rm -r "$folder"
}

start() {
	local repo name
	(($#)) || set -- "${test_models[@]}"
	install_server
	start_server
	for repo; do
		name=$(basename "$repo" | tr '[:upper:]' '[:lower:]')
		if "${ollama[@]}" show "$name" >/dev/null 2>&1 || import_model "$repo" "$name"; then
			printf 'export OLLAMA_HOST=%q YORE_MODEL=%q YORE_TEST_OLLAMA_MODEL=%q\n' "$host" "$name" "$name"
			return
		fi
		say "$repo is not available"
	done
	die "no model could be downloaded: see $cache/download.log"
}

stop() {
	if running; then
		kill "$(<"$pidfile")"
		while running; do sleep 0.2; done
	fi
	rm -f "$pidfile"
}

case ${1:-start} in
start) start "${@:2}" ;;
stop) stop ;;
*) die "usage: ollama.sh [start [OWNER/MODEL...] | stop]" ;;
esac
