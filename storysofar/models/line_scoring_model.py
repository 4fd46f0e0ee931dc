"""The built-in reader: the sentence encoder with our own adapters, and an output for each label.

`scripts/fit_reader.py` writes its weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import numpy as np

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.engine.feature_scoring import Vector
from storysofar.engine.function_cache import cached_function
from storysofar.models import sentence_encoder
from storysofar.models.line_scoring_input import reader_input

WEIGHTS = Path(__file__).with_name("reader.npz")
# The chances that it gives: of each fault, of each least grade, and of each kind of article.
OUTPUTS = ("junk", "date", "lean", "thin", "grade 1", "grade 2", "grade 3", "comment", "preview")
SEPARATOR_ID = 102


@dataclass(frozen=True, slots=True)
class FittedLineScorer:
    """See `LineScorer`. What it loads and remembers is shared by the whole process."""

    weights: Path = WEIGHTS
    threads: int = field(default=1, compare=False)  # that may read side by side

    def read(self, lines: Sequence[tuple[date, CandidateLine]]) -> list[LineScores]:
        _loaded(self.weights)  # Even for no line, so that a missing encoder is found out early.
        texts = [reader_input(day, line) for day, line in lines]
        return sentence_encoder.side_by_side(
            lambda t: _scores(t, self.weights), texts, self.threads
        )


@sentence_encoder.load_once
def _loaded(file: Path) -> tuple[sentence_encoder.Encode, Vector, Vector]:
    """The adapted encoder, and the output layer's weights and bias."""
    weights = sentence_encoder.read_weights(file)
    return sentence_encoder.adapted(weights), weights["output"], weights["output_bias"]


@cached_function(bytes_per_character=3)
def _scores(text: str, file: Path) -> LineScores:
    encode, output, bias = _loaded(file)
    ids, tokens = encode(text)
    own, article = np.split(tokens, [ids.tolist().index(SEPARATOR_ID)])
    odds = output @ np.concatenate([own.mean(axis=0), article.mean(axis=0)]) + bias
    junk, misdated, lean, thin, _, *grades, comment, preview = 1 / (1 + np.exp(-odds))
    sound = (1 - junk) * (1 - lean) * (1 - thin)
    chances = sound, 1 - misdated, 1 - comment, preview, *grades
    return LineScores(*(round(float(each), sentence_encoder.CHANCE_PLACES) for each in chances))
