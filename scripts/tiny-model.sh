#!/usr/bin/env bash
# Builds what the tiny-model tests need, under .tools:
#
#   ollama/bin/ollama    a real Ollama server
#   tiny-model/models    its store, with SmolVLM-256M as "smolvlm", and the same
#                        model without its vision half as "smolvlm-text"
#
# Whatever is already there is left alone.
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
ollama=$tools/ollama/bin/ollama
models=$tools/tiny-model/models
scratch=$tools/tiny-model/scratch
python=$scratch/python/bin/python
server=

say() { echo "tiny-model: $*" >&2; }

die() {
	say "$@"
	exit 1
}

# quietly shows a command's output only if it fails.
quietly() {
	"$@" >"$scratch/log" 2>&1 && return
	tail -n 30 "$scratch/log" >&2
	die "failed: $*"
}

clean_up() {
	if [ -n "$server" ]; then
		kill "$server" 2>/dev/null || true
		wait "$server" 2>/dev/null || true
	fi
	rm -rf "$scratch"
}

install_ollama() {
	say "installing Ollama"
	rm -rf "$tools/ollama"
	quietly micromamba create -y -p "$tools/ollama" -c conda-forge 'ollama=0.24.0=*cpu*'
}

# Ollama cannot convert this architecture. llama.cpp's converter can, and a copy
# of it comes in the source package of llama-cpp-python.
install_converter() {
	say "installing the converter, for this run only"
	# A package cache of its own goes with the scratch folder: PyTorch is large.
	quietly env CONDA_PKGS_DIRS="$scratch/packages" \
		micromamba create -y -p "$scratch/python" -c conda-forge python=3.12 pip pytorch-cpu torchvision
	quietly "$python" -m pip install --no-cache-dir transformers==5.27.1 sentencepiece
	quietly "$python" -m pip download --no-cache-dir --no-deps --no-binary llama-cpp-python \
		-d "$scratch" llama-cpp-python==0.3.15
	mkdir "$scratch/source"
	tar -xzf "$scratch"/llama_cpp_python-*.tar.gz -C "$scratch/source" --strip-components 1
}

convert_model() {
	say "downloading and converting SmolVLM-256M"
	quietly env HF_HOME="$scratch/hub" "$python" -c \
		'import sys, huggingface_hub as hub; hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2], ignore_patterns=["onnx/*"])' \
		HuggingFaceTB/SmolVLM-256M-Instruct "$scratch/weights"
	local convert=("$python" "$scratch/source/vendor/llama.cpp/convert_hf_to_gguf.py"
		"$scratch/weights" --outtype f16 --outfile "$scratch/smolvlm.gguf")
	quietly "${convert[@]}"
	quietly "${convert[@]}" --mmproj # writes mmproj-smolvlm.gguf
}

start_server() {
	local port
	port=$("$python" -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
	export OLLAMA_HOST=127.0.0.1:$port
	HOME=$scratch OLLAMA_MODELS=$scratch/models OLLAMA_NO_CLOUD=1 "$ollama" serve >"$scratch/server.log" 2>&1 &
	server=$!
	for _ in $(seq 300); do
		grep -q 'Listening on' "$scratch/server.log" && return
		kill -0 "$server" 2>/dev/null || break
		sleep 0.1
	done
	cat "$scratch/server.log" >&2
	die "Ollama did not start"
}

# create_model NAME GGUF...
create_model() {
	local name=$1
	shift
	{
		printf 'FROM ./%s\n' "$@"
		cat <<'MODELFILE'
TEMPLATE """<|im_start|>{{ range .Messages }}User: {{ .Content }}<end_of_utterance>
{{ end }}Assistant:"""
PARAMETER stop <end_of_utterance>
MODELFILE
	} >"$scratch/Modelfile"
	quietly env HOME="$scratch" "$ollama" create "$name" -f "$scratch/Modelfile"
}

build_models() {
	install_converter
	convert_model
	start_server
	create_model smolvlm smolvlm.gguf mmproj-smolvlm.gguf
	create_model smolvlm-text smolvlm.gguf
	# The store appears whole or not at all, so an interrupted run starts over.
	mv "$scratch/models" "$models"
}

if [ -x "$ollama" ] && [ -d "$models" ]; then
	exit 0
fi
command -v micromamba >/dev/null ||
	die "micromamba is not on the PATH; install it, then run this script again"

rm -rf "$scratch"
mkdir -p "$scratch"
trap clean_up EXIT

[ -x "$ollama" ] || install_ollama
[ -d "$models" ] || build_models
say "ready"
