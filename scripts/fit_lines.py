"""Fit the line model, and score it on stories that it was not fitted on.

    python -m scripts.fit_lines DATA [--write]

A logistic regression for each fault. A line is marked with its first fault only, so each regression
learns from the lines that have none of the faults before its own.
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from math import log, prod
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special, stats

from scripts.marks import invented, line_hash, read_marks, read_story
from storysofar.engine.batch import file_all
from storysofar.engine.domain.digest import Candidate, Digest
from storysofar.engine.domain.excerpt import earliest_first, is_day
from storysofar.engine.judging.faults import ALWAYS, FAULTS, free_of
from storysofar.engine.judging.subject import Subject, subject_of
from storysofar.engine.summarising.fitness import line_clues, support_clues
from storysofar.engine.summarising.period import Statement
from storysofar.engine.summarising.sentence_features import SentenceFeatures
from storysofar.engine.summarising.shortlist import candidates
from storysofar.engine.summarising.syndication import quoted, sift
from storysofar.engine.text.words import terms
from storysofar.models import FAULT_WEIGHTS

# A clue seen in fewer stories than this says more about them than about lines.
FEWEST_STORIES = 5
# How hard each kind of weight is pulled towards zero. There are many words, and few of each.
PENALTY, WORD_PENALTY, SIGN_PENALTY = 6.0, 20.0, 0.5
SMALLEST_WEIGHT = 0.06
FOLDS = 6
# A story uses a term if this share of its articles do. A term that fewer stories use is rare.
USED_BY, FEWEST_USERS = 0.03, 3


@dataclass
class Line:
    story: str
    mark: str
    clues: list[str]
    measures: list[dict[str, float]]  # with the story's keywords, and without

    def views(self, fault):
        return self.measures if fault == "off" else [dict.fromkeys(self.clues, 1.0)]


def rarities(filings):
    """Inverse story frequency, scaled to end at 1."""
    users = Counter()
    for filed in filings:
        own = [e for period, excerpts in filed.items() for e in excerpts if str(e.day) == period]
        counts = Counter(t for e in own for t in {t for s in e.sentences for t in terms(s.text)})
        users.update(term for term, n in counts.items() if n > 1 and n >= USED_BY * len(own))
    most = len(filings) + 1
    return {
        term: round(log(most / count) / log(most), 2)
        for term, count in sorted(users.items())
        if count >= FEWEST_USERS
    }


def marked_lines(story, filed, keywords, marks, rarity):
    days = {p: sorted(filed[p], key=earliest_first) for p in filed if is_day(p)}
    published = ([e for e in days[p] if str(e.day) == p] for p in days)
    subject = Subject(rarity)
    subject.update(
        [], [Digest(es[0].day, len(es), subject=subject_of(es)) for es in published if es]
    )
    for day, marked in marks.items():
        excerpts = days.get(str(day), [])
        pool = candidates(day, sift(excerpts))
        # A line that would not be shortlisted still shows what a fault looks like.
        rest = {s.text: Statement(e, s) for e in excerpts for s in (*e.sentences, e.title) if s}
        known = {statement.sentence.text for statement in pool}
        pool += [s for text, s in rest.items() if text not in known and line_hash(text) in marked]
        support = support_clues(SentenceFeatures(day, ()).of(pool)) if pool else []
        for index, statement in enumerate(pool):
            if mark := marked.get(line_hash(statement.sentence.text)):
                candidate = Candidate(quoted(statement), "", gist=statement.excerpt.gist)
                about = [subject.measures(candidate, each) for each in (keywords, ())]
                clues = [*line_clues(day, statement), *support[index]]
                yield Line(story, mark, clues, about)


def penalty(fault, clue):
    if fault == "off" or clue == ALWAYS or "sign:" in clue or "brief:" in clue:
        return SIGN_PENALTY
    return WORD_PENALTY if clue.startswith("word:") else PENALTY


def fit_fault(lines, fault):
    earlier = FAULTS[: FAULTS.index(fault)]
    rows = [(line, {ALWAYS: 1.0, **clues}) for line in lines for clues in line.views(fault)]
    rows = [(line, clues) for line, clues in rows if line.mark not in earlier]
    stories = Counter(clue for _, clue in {(line.story, c) for line, cs in rows for c in cs})
    names = sorted(
        clue for clue, count in stories.items() if count >= FEWEST_STORIES or "sign:" in clue
    )
    column = {name: index for index, name in enumerate(names)}
    cells = {(n, column[c]): cs[c] for n, (_, cs) in enumerate(rows) for c in cs if c in column}
    values = np.array(list(cells.values()), float)
    x = sparse.csr_array((values, np.transpose(list(cells))), (len(rows), len(names)))
    y = np.array([line.mark == fault for line, _ in rows], float)
    penalties = np.array([penalty(fault, name) for name in names])

    def loss(weights):
        odds = x @ weights
        value = np.logaddexp(0, odds).sum() - y @ odds + penalties @ weights**2 / 2
        return value, x.T @ (special.expit(odds) - y) + penalties * weights

    weights = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    fitted = zip(names, weights.round(2).tolist(), strict=True)
    return {name: weight for name, weight in fitted if abs(weight) >= SMALLEST_WEIGHT}


def fit(lines):
    return {fault: fit_fault(lines, fault) for fault in FAULTS}


def held_out(lines):
    """Each line's chance of being fit to print, by a model that saw nothing of its story."""
    fold = {name: n % FOLDS for n, name in enumerate(sorted({line.story for line in lines}))}
    models = [fit([line for line in lines if fold[line.story] != n]) for n in range(FOLDS)]
    return [
        prod(free_of(models[fold[line.story]][fault], line.views(fault)[0]) for fault in FAULTS)
        for line in lines
    ]


def area_under_curve(chances, passed):
    chances, passed = np.array(chances), np.array(passed)
    above = stats.mannwhitneyu(chances[passed], chances[~passed]).statistic
    return above / passed.sum() / (~passed).sum()


def write(model):
    text = ["# The line model's weights, written by scripts/fit_lines.py. See docs/method.md."]
    for fault, weights in model.items():
        rows = (f"{json.dumps(c, ensure_ascii=False)} = {weight}" for c, weight in weights.items())
        text += ["", f"[{fault}]", *rows]
    FAULT_WEIGHTS.write_text("\n".join(text) + "\n", encoding="utf-8")


def read_lines(data):
    """The marked lines, and the rarity of terms in their stories."""
    marks, filings, keywords = read_marks(data), {}, {}
    for story in sorted(marks):
        articles, keywords[story] = read_story(data, story)
        filings[story] = file_all(articles)
    rarity = rarities([filings[story] for story in filings if story not in invented()])
    found = (marked_lines(s, filings[s], keywords[s], marks[s], rarity) for s in filings)
    return list(chain.from_iterable(found)), rarity


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="ship the fit on every story")
    options = parser.parse_args()
    lines, rarity = read_lines(options.data)
    area = area_under_curve(held_out(lines), [line.mark == "pass" for line in lines])
    print(f"{len(lines):,} lines; area under the ROC curve on unseen stories {area:.3f}")
    if options.write:
        write(fit(lines) | {"rarity": rarity})


if __name__ == "__main__":
    main()
