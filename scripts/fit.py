"""Fit the default method's weights, and score it on topics that it was not fitted on.

    python -m scripts.fit DATA/timeline17 DATA/entities [--write] [--method M] [--out DIR]
        [--folds FOLDER]

Two ridge regressions. A sentence's target is its overlap with the reference entry of its day; a
day's is whether the reference has it. Both are centred, within the day and within the timeline,
because only the order matters. With `--folds`, each topic is also read by the fold of
`scripts.fit_reader` that has not seen it.
"""

import argparse
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from scripts.compare import add_word_lists, figures
from scripts.reading import fold_models
from scripts.reading.examples import fold_of_name
from storysofar.engine.batch_timeline import file_all, summarise_all
from storysofar.engine.domain.settings import Settings
from storysofar.engine.language import terms
from storysofar.engine.summarising.candidate_pool import CandidatePool
from storysofar.engine.summarising.copy_deduplication import deduplicate
from storysofar.evaluation.benchmark_rules import settings_for
from storysofar.evaluation.datasets import read_topics
from storysofar.evaluation.rouge_word_lists import read_stems
from storysofar.evaluation.trial_runner import save, trials_of
from storysofar.models import WEIGHTS, shipped

# As a share of each feature's own variance, so that its scale does not matter.
RIDGE = 0.04
# Only a day's first few sentences are ever shown, so the fit attends to about this many.
CONTENDERS = 15
SHORTEST_REFERENCE = 5


@dataclass
class Moments:
    """The sums that weighted least squares needs. Those of several samples simply add up."""

    names: list[str]
    xx: np.ndarray
    xy: np.ndarray

    @classmethod
    def of(cls, features, target, weights):
        x = np.column_stack(list(features.values()))
        x, y = x - np.average(x, 0, weights), target - np.average(target, weights=weights)
        return cls(list(features), (x.T * weights) @ x, (x.T * weights) @ y)


def fit(samples):
    xx, xy = sum(s.xx for s in samples), sum(s.xy for s in samples)
    solution = np.linalg.lstsq(xx + RIDGE * np.diag(np.diag(xx)), xy)[0]
    return dict(zip(samples[0].names, solution.round(4).tolist(), strict=True))


def without(samples, name):
    return [sample for other in samples if other != name for sample in samples[other]]


def importance(topic, reference):
    """Each timeline counts alike whatever its length, and a topic with several only a bit more."""
    return 1 / len(reference) / len(topic.references) ** 0.5


def grams(text):
    return Counter([*terms(text), *pairwise(terms(text))])


def sentence_samples(topic, filed, settings):
    for reference in topic.references.values():
        sentences = settings_for(reference, settings).sentences
        for day, entry in reference.items():
            pool = CandidatePool(day, settings.keywords)
            for added in deduplicate(filed.get(day.isoformat(), ())):
                pool.add(added)
            if not (candidates := pool.chosen()).sentences:
                continue
            wanted = sum(map(grams, entry), Counter())
            share = max(sum(len(terms(text)) for text in entry) / sentences, SHORTEST_REFERENCE)
            texts = [sourced.sentence.text for sourced in candidates.sentences]
            overlap = [(grams(t) & wanted).total() / (len(terms(t)) + share) for t in texts]
            features = candidates.features()
            attention = (1 + (-features["common_words"]).argsort().argsort() / CONTENDERS) ** -2
            weights = importance(topic, reference) * attention / attention.sum()
            yield Moments.of(features, np.array(overlap), weights)


def day_samples(topic, story):
    for reference in topic.references.values():
        days = story.days(min(reference), max(reference))
        chosen = np.array([day in reference for day in days], float)
        weights = np.full(len(days), importance(topic, reference))
        yield Moments.of(story.ranking.features(days), chosen, weights)


def write(sentence_weights, day_weights):
    lines = ["# The default weights, written by scripts/fit.py. See docs/contributors/method.md."]
    for table, weights in (("sentences", sentence_weights), ("days", day_weights)):
        lines += ["", f"[{table}]", *(f"{name} = {weight}" for name, weight in weights.items())]
    WEIGHTS.write_text("\n".join(lines) + "\n")


def held_out(topics, filed, settings, folds):
    """For each topic, models fitted on all the others; and the weights fitted on them all."""
    sentences = {n: list(sentence_samples(t, filed[n], settings[n])) for n, t in topics.items()}
    base = {n: fold_models(folds, fold_of_name(n[1])) if folds else shipped() for n in topics}
    models = {n: replace(base[n], sentence_weights=fit(without(sentences, n))) for n in topics}
    days = {
        name: list(day_samples(topic, summarise_all(filed[name], settings[name], models[name])))
        for name, topic in topics.items()
    }
    models = {name: replace(models[name], day_weights=fit(without(days, name))) for name in topics}
    return models, (fit(without(sentences, None)), fit(without(days, None)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="ship the fit on every topic")
    parser.add_argument("--method", default="default", help="such as default,months=off")
    parser.add_argument("--out", type=Path, help="write DATASET/TOPIC/NAME.txt, held out")
    parser.add_argument("--folds", type=Path, help="where scripts.fit_reader kept them")
    add_word_lists(parser)
    options = parser.parse_args()
    stems = read_stems(options.stop_words, options.irregular_forms)
    topics = {(d.name, t.name): t for d in options.datasets for t in read_topics(d)}
    base = Settings().with_options(method=options.method)
    settings = {name: base.with_options(keywords=t.keywords) for name, t in topics.items()}
    filed = {name: file_all(topic.articles()) for name, topic in topics.items()}
    models, weights = held_out(topics, filed, settings, options.folds)
    if options.write:
        write(*weights)

    # Articles that reprint the answers are never fitted on, but the papers were scored with them.
    for dataset in options.datasets:
        for leaked in [False, True] if any(dataset.glob("*/leaked.*")) else [False]:
            label, rows = dataset.name + "-as-published" * leaked, []
            for topic in read_topics(dataset, leaked=leaked):
                name = dataset.name, topic.name
                articles = file_all(topic.articles()) if leaked else filed[name]
                story = summarise_all(articles, settings[name], models[name])
                for trial in trials_of(story, topic, settings[name], stems):
                    rows.append(trial.scores)
                    if options.out:
                        save(trial, options.out / label)
            print(label, figures(rows))


if __name__ == "__main__":
    main()
