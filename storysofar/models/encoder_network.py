"""The sentence encoder's network, run in 8-bit integers, which takes under half the time.

`scripts/encoder_graph.py` writes the graph and the layout. The layout gives the byte at which each
weight starts in the published file, and its shape. It also has a scale for each input channel of
each matrix, which evens the channels out so that rounding loses little.
"""

import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

GRAPH, LAYOUT = Path(__file__).with_name("encoder.onnx"), Path(__file__).with_name("encoder.npz")
LAYERS = [f"encoder.layer.{n}" for n in range(6)]
# Each of a layer's matrix products, and the published matrices that it has side by side.
PRODUCTS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
# With larger weights, the integer sums overflow on x86 processors that lack VNNI.
LARGEST_WEIGHT = 64

Array = NDArray[np.float32]
# The two halves of a low-rank change, by the byte at which the matrix that it changes starts.
Adapters = Mapping[int, tuple[NDArray[Any], NDArray[Any]]]


class EncoderNetwork:
    def __init__(self, published: bytes, adapters: Adapters) -> None:
        # Unless this is set before it is imported, ONNX Runtime reports its use to its makers.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from onnxruntime import InferenceSession, OrtValue, SessionOptions

        self._published, self._adapters = published, adapters
        with np.load(LAYOUT) as stored:
            self._layout = dict(stored)
        self._words = self._weight("embeddings.word_embeddings.weight")
        first_sentence = self._weight("embeddings.token_type_embeddings.weight")[0]
        self._places = self._weight("embeddings.position_embeddings.weight") + first_sentence

        weights = dict(self._graph_weights())
        options = SessionOptions()
        options.intra_op_num_threads = 1  # More would compete with the other workers.
        values = list(map(OrtValue.ortvalue_from_numpy, weights.values()))
        options.add_external_initializers(list(weights), values)
        self._session = InferenceSession(GRAPH.read_bytes(), options, ["CPUExecutionProvider"])

    def run(self, ids: NDArray[np.int64]) -> Array:
        """A vector for each token of one text. A batch would change the rounding."""
        embedded = self._words[ids] + self._places[: len(ids)]
        tokens: Array = self._session.run(None, {"embedded": embedded})[0]
        return tokens

    def _graph_weights(self) -> Iterator[tuple[str, NDArray[Any]]]:
        yield from ((n, self._weight(n).copy()) for n in self._layout if "LayerNorm" in n)
        for layer in LAYERS:
            for product, parts in PRODUCTS.items():
                name = f"{layer}.{product}"
                matrix, bias = (
                    np.hstack([self._weight(f"{layer}.{part}.{kind}") for part in parts])
                    for kind in ("weight", "bias")
                )
                scale = self._layout[f"{name}.scale"].astype(np.float32)
                matrix *= scale[:, None]
                step = abs(matrix).max(axis=0) / LARGEST_WEIGHT
                yield f"{name}.weight", np.rint(matrix / step).astype(np.int8)
                yield from {f"{name}.step": step, f"{name}.bias": bias}.items()
                yield f"{name}.shrink", 1 / scale

    def _weight(self, name: str) -> Array:
        start, *shape = self._layout[name].tolist()
        weight = np.frombuffer(self._published, "<f4", math.prod(shape), start).reshape(shape)
        if start not in self._adapters:
            return weight
        # In double precision, so that no processor's order of adding can change the rounding.
        down, up = (half.astype(np.float64) for half in self._adapters[start])
        adapted: Array = weight + (down @ up).astype(np.float32)
        return adapted
