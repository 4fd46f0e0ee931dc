"""What the engine is handed besides articles and settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# One row of unit length for each text.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]


@dataclass(frozen=True, slots=True)
class Models:
    sentence_weights: Mapping[str, float]
    day_weights: Mapping[str, float]
    # For each fault that an editor would find in a line, the weight of each clue to it.
    fault_weights: Mapping[str, Mapping[str, float]]
    # From 0, for a term that every story uses, to 1, which is any term not listed.
    rarity: Mapping[str, float]
    embed: Embed
