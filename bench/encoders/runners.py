"""The two ways to run a model. Each takes texts, and gives a vector for each or, with a question, a score."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

LIMIT = 256  # tokens, as in yore's catalog
EXPORT = "Xenova/all-MiniLM-L6-v2"  # the embedder, as an ONNX graph


class Runner(Protocol):
    def run(self, question: str, texts: Sequence[str]) -> Any: ...

    def cpu_seconds(self) -> float: ...


@dataclass
class Worker:
    pid: int
    requests: IO[str]
    answers: IO[str]

    def run(self, question: str, texts: Sequence[str]) -> Any:
        print(json.dumps({"question": question, "texts": texts, "limit": LIMIT}), file=self.requests, flush=True)
        return np.array(json.loads(self.answers.readline()))

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


@contextmanager
def worker(binary: Path, model: Path, threads: int) -> Iterator[Worker]:
    env, pipe = os.environ | {"GOMAXPROCS": str(threads)}, subprocess.PIPE
    with subprocess.Popen([binary, model], stdin=pipe, stdout=pipe, text=True, env=env) as process:
        assert process.stdin and process.stdout
        yield Worker(process.pid, process.stdin, process.stdout)


def graph_with(weights: dict[str, Any]) -> bytes:
    """Returns the published graph with the weights of a model of the same shape."""
    model = onnx.load(hf_hub_download(EXPORT, "onnx/model.onnx"))
    # The export transposed each dense layer's weights, and left their name only on the node that uses them.
    dense = {n.input[1]: n.name[1:].replace("/MatMul", ".weight").replace("/", ".") for n in model.graph.node
             if n.op_type == "MatMul"}  # fmt: skip
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            numbers = weights[dense[tensor.name]].T if tensor.name in dense else weights[tensor.name]
            tensor.CopyFrom(onnx.numpy_helper.from_array(numbers, tensor.name))
    return bytes(model.SerializeToString())


class Session:
    def __init__(self, model: Path, threads: int) -> None:
        self.weights = {name.removeprefix("bert."): x for name, x in load_file(model / "model.safetensors").items()}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")  # or it takes a core in yore's turn
        self.session = onnxruntime.InferenceSession(graph_with(self.weights), options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(hf_hub_download(EXPORT, "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(LIMIT)
        self.tokenizer = tokenizer.compile()

    def answer(self, states: Any, scored: bool) -> Any:
        """Turns the final states of one text's tokens into its vector or its score."""
        if not scored:
            return (mean := states.mean(axis=0)) / np.linalg.norm(mean)
        pooled = np.tanh(self.weights["pooler.dense.weight"] @ states[0] + self.weights["pooler.dense.bias"])
        return (self.weights["classifier.weight"] @ pooled + self.weights["classifier.bias"])[0]


@dataclass
class Batches:
    """ONNX Runtime, given texts of like length together so that little is padding."""

    of: Session
    size: int

    def run(self, question: str, texts: Sequence[str]) -> Any:
        inputs = [self.of.tokenizer.encode((question, text) if question else text) for text in texts]
        order, answers = sorted(range(len(texts)), key=lambda i: len(inputs[i].ids)), {}
        for start in range(0, len(order), self.size):
            batch = order[start : start + self.size]
            ids, segments, mask = np.zeros((3, len(batch), len(inputs[batch[-1]].ids)), dtype=np.int64)
            for row, i in enumerate(batch):
                count = len(inputs[i].ids)
                ids[row, :count], segments[row, :count], mask[row, :count] = inputs[i].ids, inputs[i].type_ids, 1
            (states,) = self.of.session.run(
                None, {"input_ids": ids, "token_type_ids": segments, "attention_mask": mask}
            )
            for row, i in enumerate(batch):
                answers[i] = self.of.answer(states[row, : len(inputs[i].ids)], bool(question))
        return np.array([answers[i] for i in range(len(texts))])

    def cpu_seconds(self) -> float:
        return time.process_time()
