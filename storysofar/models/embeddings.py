"""Sentence embeddings from all-MiniLM-L6-v2, for the summarisers that need them.

The libraries are an optional extra and slow to import, so nothing is loaded before the first use.
"""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.errors import StorysofarError

# The model as ONNX. The revision is exact, because other weights would give other timelines.
REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER_FILE, MODEL_FILE = "tokenizer.json", "onnx/model.onnx"
# Names a folder with those two files, for a machine that cannot reach the hub.
FOLDER_VARIABLE = "STORYSOFAR_EMBEDDINGS"

# Where sentence-transformers cuts a text for this model.
MAX_TOKENS = 256
# Enough sentences for the busiest days of many stories, at about 2 KB each.
_CACHED_SENTENCES = 32_768

_Encoder = Callable[[str], NDArray[np.float32]]
_LOADING = threading.Lock()


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """A row of unit length for each text, the same to the last bit whatever the other texts are."""
    with _LOADING:
        encode = _encoder(os.environ.get(FOLDER_VARIABLE, ""))
    return np.stack([encode(text) for text in texts]) if texts else np.zeros((0, 0), np.float32)


@cache
def _encoder(folder: str) -> _Encoder:
    # Unless this is set before it is imported, ONNX Runtime reports its use to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        return lru_cache(_CACHED_SENTENCES)(_load(folder))
    except ImportError as error:
        raise StorysofarError(
            f"This summariser needs the embeddings extra ({_first_line(error)}). "
            'In a clone of storysofar, run: pip install ".[embeddings]"; or pass --method default'
        ) from error
    except Exception as error:  # The three libraries' errors have no narrower base in common.
        source = folder or f"{REPOSITORY} on the Hugging Face hub"
        raise StorysofarError(
            f"Cannot load the embedding model from {source} ({_first_line(error)}). "
            f"Set {FOLDER_VARIABLE} to a folder with {TOKENIZER_FILE} and {MODEL_FILE} "
            f"from {REPOSITORY}."
        ) from error


def _load(folder: str) -> _Encoder:
    from onnxruntime import InferenceSession, SessionOptions
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(_locate(TOKENIZER_FILE, folder)).compile()
    truncation = Truncation(MAX_TOKENS)
    options = SessionOptions()
    options.intra_op_num_threads = 1  # More would compete with the other workers.
    model = InferenceSession(_locate(MODEL_FILE, folder), options, ["CPUExecutionProvider"])

    # One text at a time: in a batch, its neighbours' lengths would change a vector's last bits.
    def encode(text: str) -> NDArray[np.float32]:
        ids = np.array([tokenizer.encode(text, padding=None, truncation=truncation).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        (tokens,) = model.run(["last_hidden_state"], inputs)
        mean = tokens[0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)

    return encode


def _locate(name: str, folder: str) -> Path:
    if folder:
        return Path(folder, name).expanduser().resolve(strict=True)
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
