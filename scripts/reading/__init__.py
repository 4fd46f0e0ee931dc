"""Fitting the built-in reader. `scripts.fit_reader` runs these parts in order."""

from dataclasses import replace
from pathlib import Path

from storysofar.models import line_tables, shipped
from storysofar.models.line_scoring_model import FittedLineScorer

# Where each fold's adapters and regressions are kept.
FOLDS_FOLDER = Path(__file__).parents[2] / ".cache" / "reader"


def fold_models(folder, fold):
    """The shipped models, with a reader that has not seen the fold's stories or years."""
    weights, rarity = line_tables(folder / f"fold{fold}.toml")
    reader = FittedLineScorer(folder / f"fold{fold}.npz")
    return replace(shipped(), reader=reader, line_weights=weights, rarity=rarity)
