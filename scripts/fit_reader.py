"""Fit the built-in reader, and score it on the stories and years that each fold leaves out.

    python -m scripts.fit_reader DATA [--write] [--folds FOLDER]

It needs the `fit` extra. Adapters are fitted three times, each without a third of the data. The
regressions learn from lines as they are read by the fold that has not seen them. What ships is the
mean of the three folds' adapters. A fold whose adapters are in FOLDER already is not fitted again.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.marks import SAMPLES, invented, read_labels
from scripts.reading import FOLDS_FOLDER, network, regressions
from scripts.reading.examples import FOLDS, NEVER_FITTED, file_story, read_examples, story_names
from storysofar.engine.batch_timeline import summarise_all
from storysofar.engine.domain.settings import Settings
from storysofar.models import LINE_WEIGHTS, line_scoring_model, shipped


def fit_adapters(data, stories, folder):
    examples, files = list(read_examples(data, stories)), []
    for fold in range(len(FOLDS)):
        files.append(file := folder / f"fold{fold}.npz")
        if not file.exists():
            seen = [each for each in examples if fold not in each.unseen_by]
            np.savez_compressed(file, **network.fit(seen))
    return files


def read_rows(data, stories, files, rarity):
    labels = read_labels(data)
    for name, story in stories.items():
        if name not in SAMPLES and name not in NEVER_FITTED:
            models = replace(
                shipped(),
                reader=line_scoring_model.FittedLineScorer(files[story.fold]),
                rarity=rarity,
            )
            summarised = summarise_all(story.filed, Settings(keywords=story.keywords), models)
            yield from regressions.rows_of(summarised, story.keywords, story.fold, labels[name])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="ship the result")
    parser.add_argument("--folds", type=Path, default=FOLDS_FOLDER)
    options = parser.parse_args()
    options.folds.mkdir(parents=True, exist_ok=True)
    stories = {name: file_story(options.data, name) for name in story_names(options.data)}
    files = fit_adapters(options.data, stories, options.folds)

    real = (s.filed for name, s in stories.items() if name not in (*SAMPLES, *invented()))
    rarity = regressions.rarities(list(real))
    rows = list(read_rows(options.data, stories, files, rarity))
    held_out = [regressions.fit([r for r in rows if r.fold != n]) for n in range(len(FOLDS))]
    for file, tables in zip(files, held_out, strict=True):
        regressions.write(tables | {"rarity": rarity}, file.with_suffix(".toml"))
    for name, area in regressions.areas(rows, held_out).items():
        print(f"{name}: area under the ROC curve on unseen stories {area:.3f}")
    if options.write:
        np.savez_compressed(
            line_scoring_model.WEIGHTS, **network.averaged([dict(np.load(f)) for f in files])
        )
        regressions.write(regressions.fit(rows) | {"rarity": rarity}, LINE_WEIGHTS)


if __name__ == "__main__":
    main()
