"""The built-in reader: the sentence encoder with our own adapters, and an output for each label.

`scripts/fit_reader.py` writes its weights.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from storysofar.engine.domain.digest import CandidateLine
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.models import encoder
from storysofar.models.reader_input import reader_input

WEIGHTS = Path(__file__).with_name("reader.npz")
# The chances that it gives: of each fault, of each least grade, and of each kind of article.
OUTPUTS = ("junk", "date", "lean", "thin", "grade 1", "grade 2", "grade 3", "comment", "preview")
SEPARATOR_ID = 102
# The encoder's last digits vary by processor, so a chance is good to no more places than this.
CHANCE_PLACES = 3
# At about 600 bytes a line.
CACHED_LINES = 65_536

_LOADING = threading.Lock()


@dataclass(frozen=True, slots=True)
class FittedReader:
    """See `Reader`. What it loads and remembers is shared by the whole process."""

    weights: Path = WEIGHTS
    threads: int = field(default=1, compare=False)  # that may read side by side

    def read(self, lines: Sequence[tuple[date, CandidateLine]]) -> list[LineScores]:
        with _LOADING:  # Even for no line, so that asking tells whether it can be had.
            read = _loaded(self.weights)
        texts = [reader_input(day, line) for day, line in lines]
        if min(self.threads, len(texts)) < 2:
            return list(map(read, texts))
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(read, texts))


@cache
def _loaded(file: Path) -> Callable[[str], LineScores]:
    with np.load(file) as stored:
        weights = {name: stored[name].astype(np.float64) for name in stored}
    encode, output, bias = encoder.adapted(weights), weights["output"], weights["output_bias"]

    @lru_cache(CACHED_LINES)
    def read(text: str) -> LineScores:
        ids, tokens = encode(text)
        own, article = np.split(tokens, [ids.tolist().index(SEPARATOR_ID)])
        odds = output @ np.concatenate([own.mean(axis=0), article.mean(axis=0)]) + bias
        junk, misdated, lean, thin, _, *grades, comment, preview = 1 / (1 + np.exp(-odds))
        sound = (1 - junk) * (1 - lean) * (1 - thin)
        chances = sound, 1 - misdated, 1 - comment, preview, *grades
        return LineScores(*(round(float(each), CHANCE_PLACES) for each in chances))

    return read
