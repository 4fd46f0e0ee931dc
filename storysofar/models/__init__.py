"""The models that ship with storysofar. The `fit` scripts in `scripts/` write their weights."""

import tomllib
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from storysofar.engine.domain.excerpt import RULES
from storysofar.engine.domain.model_protocols import Models
from storysofar.models.line_scoring_model import FittedLineScorer
from storysofar.models.sentence_encoder import embed
from storysofar.models.sentence_pair_model import FittedPairModel
from storysofar.models.story_matching_model import FittedStoryMatcher

WEIGHTS = Path(__file__).with_name("weights.toml")
LINE_WEIGHTS = Path(__file__).with_name("lines.toml")
_VERSIONED = ".py", ".npz", ".onnx"


@cache
def shipped() -> Models:
    weights = tomllib.loads(WEIGHTS.read_text(encoding="utf-8"))
    fitted = FittedPairModel(), FittedLineScorer(), FittedStoryMatcher()
    lines, rarity = line_tables(LINE_WEIGHTS)
    return Models(weights["sentences"], weights["days"], lines, rarity, embed, *fitted, _version())


def _version() -> str:
    """Of the rules, and of this package's code and weights."""
    files = sorted(each for each in WEIGHTS.parent.iterdir() if each.suffix in _VERSIONED)
    return f"{RULES}-{zlib.crc32(b''.join(map(Path.read_bytes, files))):08x}"


def line_tables(file: Path) -> tuple[Mapping[str, Mapping[str, float]], Mapping[str, float]]:
    """The weights of each regression, and the rarity of terms."""
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    return tables, tables.pop("rarity")
