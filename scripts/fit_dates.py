"""Fit the date tagger's weights, and score it: python -m scripts.fit_dates DATA [--score-only]"""

import argparse
import re
from collections import Counter
from datetime import date
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from scripts.dates import read_documents, read_gold
from storysofar.engine.english.dates import tag
from storysofar.engine.english.dates.calendar_periods import days_from, period_of
from storysofar.engine.english.dates.certainty import certainty_features
from storysofar.engine.english.dates.date_resolution import place_expressions
from storysofar.engine.english.dates.direction import Directions, date_features, weekday_features
from storysofar.engine.english.dates.expression_patterns import find_expressions
from storysofar.engine.english.dates.expression_types import CalendarDate, DateOffset, Weekday
from storysofar.engine.english.dates.fitted_weights import path_of, weights_for
from storysofar.engine.english.dates.nearby_words import nearby_words
from storysofar.engine.english.dates.scannable_text import ScannableText

UNLABELLED = "reuters21578.jsonl.gz", "wikinews.jsonl.gz", "entities/*/articles.jsonl.gz"
FOLDS = 3
# A date with no year that lies this near publication is taken to show its direction.
NEAR_DAYS = 45
# A labelled direction counts for this many that give themselves away.
LABEL_WEIGHT = 5
# Weekdays that mean the last two days were labelled this many times more rarely than others.
UNDERSAMPLED = 6
# The penalty on a word's weight, and on that of any other feature.
PENALTY = {"direction": (3, 0.3), "certainty": (8, 3)}
# A feature is kept if it is seen this often, and its weight is at least this large.
FEWEST = {"direction": 12, "certainty": 4}
SMALLEST = {"direction": 0.15, "certainty": 0.04}

_WEEK = re.compile(r"(?<!the )\b(?:(?P<ahead>next|later this)|last|earlier this) week\b")


class Example(NamedTuple):
    features: dict[str, float]
    answer: bool
    weight: float = 1


def direction_examples(document):
    prose, published = ScannableText.fold(document.text), document.published
    for week in _WEEK.finditer(prose.lower):
        yield Example(nearby_words(prose, *week.span()) | {"_week": 1}, bool(week["ahead"]))
    for each in find_expressions(prose):
        label = document.label_at(each.start, each.end)
        meant = date.fromisoformat(label.day) if label and label.day[0].isdigit() else None
        days = meant and (meant - published).days
        # A labelled day that is far off lies in some background, and shows no direction.
        if abs(days or 0) <= 366 and (found := _direction(each.meaning, published, days)):
            words = nearby_words(prose, each.start, each.end)
            yield found._replace(features=words | found.features)


def _direction(meaning, published, days_meant):
    """An example without its words. A feature with `_` takes up the bias of a kind that teaches."""
    match meaning:
        case Weekday(pointer="last" | "next" as pointer):
            return Example({"_pointer": 1}, pointer == "next")
        case Weekday(weekday, weeks=None) if days_meant and abs(days_meant) < 7:
            is_that_day = (published.weekday() + days_meant) % 7 == weekday
            features = weekday_features(meaning, published)
            weight = LABEL_WEIGHT * (UNDERSAMPLED if days_meant in (-1, -2) else 1)
            return Example(features, days_meant > 0, weight) if is_that_day else None
        case DateOffset(amount=-1 | 1 as amount, origin="publication"):
            return Example({f"_{meaning.unit.name}": 1}, amount > 0)
        case CalendarDate(month, int(day), None, None, None):
            readings = (period_of(published.year + step, month, day) for step in (-1, 0, 1))
            days = sorted((days_from(published, each) for each in readings if each), key=abs)
            if days and 1 < abs(days[0]) <= NEAR_DAYS:
                return Example({"_near": 1}, days[0] > 0)
            if days_meant and len(days) == 3 and abs(days[0]) > 1 and days_meant in days[:2]:
                features = date_features(-min(days[:2]), max(days[:2]))
                return Example(features, days_meant > 0, LABEL_WEIGHT)
    return None


def certainty_examples(document):
    prose, published = ScannableText.fold(document.text), document.published
    directions = Directions(expressions := find_expressions(prose), prose, published)
    placed = place_expressions(expressions, prose, published, directions)
    judged_by = certainty_features(placed, prose, published, directions)
    for each, features in zip(placed, judged_by, strict=True):
        label = document.label_at(each.expression.start, each.expression.end)
        if features and label and label.day != "unsure":
            yield Example(features, label.day == each.period.isoformat())


def regression(question, examples):
    """The weights of a logistic regression, by feature."""
    counts = Counter(name for each in examples for name in each.features)
    names = sorted(name for name, count in counts.items() if count >= FEWEST[question])
    column = {name: number for number, name in enumerate(names)}
    cells = [
        (value, row, column[name])
        for row, each in enumerate(examples)
        for name, value in each.features.items()
        if name in column
    ]
    values, rows, columns = zip(*cells, strict=True)
    matrix = sparse.csr_array((values, (rows, columns)), shape=(len(examples), len(names)))
    answers, weights = np.array([(each.answer, each.weight) for each in examples], dtype=float).T
    penalty = np.array([PENALTY[question][":" not in name] for name in names])

    def loss(fitted):
        odds = matrix @ fitted
        value = weights @ (np.logaddexp(0, odds) - answers * odds) + penalty @ fitted**2 / 2
        return value, matrix.T @ (weights * (special.expit(odds) - answers)) + penalty * fitted

    fitted = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted, strict=True))


def write(question, weights):
    rows = [
        f"{name}\t{weight:.2f}\n"
        for name, weight in weights.items()
        if not name.startswith("_") and (":" not in name or abs(weight) >= SMALLEST[question])
    ]
    path_of(question).write_text("".join(rows))
    weights_for.cache_clear()


def score(documents, part):
    counts = Counter()
    for document in documents:
        labels = [each for each in document.labels if each.part == part and each.day != "unsure"]
        tagged = tag(document.text, document.published) if labels else []
        for label in labels:
            day = next((d for d in tagged if d.start < label.end and label.start < d.end), None)
            counts["days"] += label.day != "none"
            for name in ("tagged", "sure")[: 1 + day.sure] if day else ():
                counts[name] += 1
                counts[name, "right"] += day.value == label.day
    for name in ("tagged", "sure") if counts else ():
        right, all_days = counts[name, "right"], counts["days"]
        print(
            f"{part}, {name}: {right} of {counts[name]} right, {right / counts[name]:.1%}", end=""
        )
        print(f"; {right / all_days:.1%} of the {all_days} labelled days")


def fit(labelled, unlabelled):
    teaching = list(chain(*map(direction_examples, unlabelled)))
    folds = [labelled[number::FOLDS] for number in range(FOLDS)]
    by_fold = [list(chain(*map(direction_examples, fold))) for fold in folds]
    judged = []
    # Certainty must learn from directions as they come out on text that they were not fitted on.
    for number, fold in enumerate(folds):
        others = chain(*by_fold[:number], *by_fold[number + 1 :])
        write("direction", regression("direction", [*teaching, *others]))
        judged += chain(*map(certainty_examples, fold))
    write("direction", regression("direction", [*teaching, *chain(*by_fold)]))
    write("certainty", regression("certainty", judged))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--score-only", action="store_true")
    arguments = parser.parse_args()
    data = arguments.data
    press = list(read_documents(data.glob("us-press/*.jsonl.gz")))
    if not arguments.score_only:
        fitting = [each for each in press if not each.is_held_out]
        gold = read_gold(sorted(data.glob("dates/*.jsonl")))
        others = read_documents(chain(*map(data.glob, UNLABELLED)))
        labelled = [*(each for each in fitting if each.labels), *gold]
        fit(labelled, chain((each for each in fitting if not each.labels), others))
    score(press, "test")


if __name__ == "__main__":
    main()
