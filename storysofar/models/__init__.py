"""The models that ship with storysofar. `scripts/fit.py` writes the weights."""

import tomllib
from functools import cache
from pathlib import Path

from storysofar.engine.domain.models import Models
from storysofar.models.embeddings import embed

WEIGHTS = Path(__file__).with_name("weights.toml")


@cache
def shipped() -> Models:
    weights = tomllib.loads(WEIGHTS.read_text(encoding="utf-8"))
    return Models(weights["sentences"], weights["days"], embed)
