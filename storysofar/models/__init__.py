"""The models that ship with storysofar. The `fit` scripts in `scripts/` write their weights."""

import tomllib
from functools import cache
from pathlib import Path

from storysofar.engine.domain.models import Models
from storysofar.models.encoder import embed
from storysofar.models.pairs import FittedPairModel

WEIGHTS = Path(__file__).with_name("weights.toml")
FAULT_WEIGHTS = Path(__file__).with_name("faults.toml")


@cache
def shipped() -> Models:
    weights = tomllib.loads(WEIGHTS.read_text(encoding="utf-8"))
    faults = tomllib.loads(FAULT_WEIGHTS.read_text(encoding="utf-8"))
    rarity = faults.pop("rarity")
    return Models(weights["sentences"], weights["days"], faults, rarity, embed, FittedPairModel())
