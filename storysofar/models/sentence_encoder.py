"""The pretrained sentence encoder, all-MiniLM-L6-v2: finding its files, and running it.

Its libraries are slow to import, so nothing is loaded before the first use.
"""

import hashlib
import os
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.errors import StorysofarError
from storysofar.engine.function_cache import cached_function
from storysofar.models.encoder_network import Adapters, Array, EncoderNetwork

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER_FILE, MODEL_FILE = "tokenizer.json", "onnx/model.onnx"
# Other files would give other timelines, and two workers would disagree.
SHA256 = {
    TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    MODEL_FILE: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
}
# Names a folder with those two files, for a machine that cannot reach the hub.
FOLDER_VARIABLE = "STORYSOFAR_EMBEDDINGS"
# Where sentence-transformers cuts a text for this model.
MAX_TOKENS = 256
# The last digits of the sums that follow the encoder vary by processor.
CHANCE_PLACES = 3

# From a text to its tokens' ids, and a vector for each token.
Encode = Callable[[str], tuple[NDArray[np.int64], Array]]

T = TypeVar("T")


def load_once(loader: Callable[..., T]) -> Callable[..., T]:
    """Like `functools.cache`, but threads that ask together wait for one load."""
    cached, lock = cache(loader), threading.Lock()

    def loaded(*arguments: Hashable) -> T:
        with lock:
            return cached(*arguments)

    return loaded


def side_by_side(function: Callable[[str], T], texts: Sequence[str], threads: int) -> list[T]:
    """Like `map`. The network runs outside Python's lock, so threads can use several cores."""
    if min(threads, len(texts)) < 2:
        return list(map(function, texts))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, texts))


def embed(texts: Sequence[str]) -> Array:
    """A row of unit length for each text, from the encoder as it was published."""
    _as_published()  # Even for no text, so that a missing encoder is found out early.
    return np.stack(list(map(_embedding, texts))) if texts else np.zeros((0, 0), np.float32)


@load_once
def _as_published() -> Encode:
    return load({})


@cached_function(bytes_per_character=12, most=10_000)
def _embedding(text: str) -> Array:
    mean = _as_published()(text)[1].mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean), np.float32)


def read_weights(file: Path) -> dict[str, NDArray[np.float64]]:
    with np.load(file) as stored:
        return {name: stored[name].astype(np.float64) for name in stored}


def adapted(weights: Mapping[str, NDArray[Any]]) -> Encode:
    """The encoder with the low-rank adapters that are among some fitted `weights`."""
    return load(
        {n: (weights[f"down_{n}"], weights[f"up_{n}"]) for n in map(int, weights["offsets"])}
    )


def load(adapters: Adapters) -> Encode:
    tokenise, published = _files()
    network = EncoderNetwork(published, adapters)

    def encode(text: str) -> tuple[NDArray[np.int64], Array]:
        ids = np.array(tokenise(text), np.int64)
        return ids, network.run(ids)

    return encode


@load_once
def _files() -> tuple[Callable[[str], list[int]], bytes]:
    """The tokeniser and the published weights, which every adapted encoder shares."""
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_str(read(TOKENIZER_FILE).decode()).compile()
    encode = partial(tokenizer.encode, padding=None, truncation=Truncation(MAX_TOKENS))
    return lambda text: encode(text).ids, read(MODEL_FILE)


def read(name: str) -> bytes:
    """One of the encoder's files, from the folder if one is named, or else from the hub's cache."""
    folder = os.environ.get(FOLDER_VARIABLE)
    try:
        content = (Path(folder, name).expanduser() if folder else _download(name)).read_bytes()
        if hashlib.sha256(content).hexdigest() != SHA256[name]:
            raise ValueError(f"{name} is damaged, or is of another model")
    except Exception as error:  # The hub's client raises errors with no narrower base in common.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise StorysofarError(
            f"cannot get the sentence encoder from {folder or 'the Hugging Face hub'} ({cause}). "
            "Run `storysofar save-encoder FOLDER` on a machine that reaches the hub, copy the "
            f"folder here, and set {FOLDER_VARIABLE} to it. `--method sdf` needs no encoder."
        ) from error
    return content


def save(folder: Path) -> None:
    """Put the encoder's files where `FOLDER_VARIABLE` can name them."""
    for name in SHA256:
        content = read(name)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _download(name: str) -> Path:
    """Only once. The cache is asked first, since a download calls the hub even for what it has."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
    return Path(
        cached if isinstance(cached, str) else hf_hub_download(REPOSITORY, name, revision=REVISION)
    )
