"""Fills the cache folder. This is the only step that uses the network."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .systems import REQUIREMENTS, Variant

ROOT = Path(__file__).resolve().parents[2]

FETCH_MODEL = """
import sys, huggingface_hub
huggingface_hub.snapshot_download(sys.argv[1], allow_patterns=["*.json", "*.txt", "model.safetensors"])
"""
FETCH_BM25 = "import fastembed; fastembed.SparseTextEmbedding('Qdrant/bm25')"


@dataclass(frozen=True)
class Cache:
    folder: Path

    @property
    def yore(self) -> Path:
        return self.folder / "yore" / "yore"

    @property
    def postgres(self) -> Path:
        return self.folder / "postgres"

    @property
    def spacy(self) -> Path:
        return self.folder / "spacy"

    def python(self, name: str) -> Path:
        return self.folder / name / "bin" / "python" if name in REQUIREMENTS else Path(sys.executable)

    def settings(self) -> dict[str, str]:
        """Where every system keeps its models, and that it reports to nobody."""
        return {
            "HF_HOME": str(self.folder / "hub"),
            "FASTEMBED_CACHE_PATH": str(self.folder / "fastembed"),
            "YORE_MODELS": str(self.folder / "yore" / "models"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "MEM0_TELEMETRY": "False",
            "DO_NOT_TRACK": "1",
        }

    def install(self, system: Variant) -> None:
        if system.name == "yore":
            self._run("go", "build", "-o", self.yore, "./cmd/yore")
            for model in system.models:
                self._run(self.yore, "model", "pull", Path(model).name)
            return
        python = self.python(system.name)
        self._install_environment(system.name)
        for model in system.models:
            self._run(python, "-c", FETCH_MODEL, model)
        if system.name == "hindsight":
            self._install_conda(self.postgres, "postgresql", "pgvector")
        if system.name == "mem0":
            self._install_conda(self.spacy, "--no-deps", "spacy-model-en_core_web_sm")
            try:
                self._run(python, "-c", FETCH_BM25)
            except subprocess.CalledProcessError:
                print("Qdrant/bm25 could not be fetched: mem0 will have no keyword search", file=sys.stderr)

    def _install_environment(self, name: str) -> None:
        python = self.python(name)
        if not python.exists():
            self._run("uv", "venv", "--python", sys.executable, self.folder / name)
        self._run("uv", "pip", "install", "--python", python, *REQUIREMENTS[name])

    def _install_conda(self, prefix: Path, *arguments: str) -> None:
        if not any(prefix.glob("conda-meta/*.json")):
            self._run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *arguments)

    def _run(self, *command: str | Path) -> None:
        env = os.environ | self.settings()
        subprocess.run(command, cwd=ROOT, env=env, check=True, text=True, capture_output=True)
