"""Fitting the regressions that weigh a line in its story, and the rarity of terms."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import date
from math import log

import numpy as np
from scipy import optimize, special, stats

from scripts.marks import Label, line_hash
from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.engine.grading.line_importance import (
    INTERCEPT,
    DayPositionInStory,
    chance,
    grade,
    measures,
)
from storysofar.engine.language import terms

# How hard each weight is pulled towards zero.
PENALTY = 0.5
# Feeds are full of brief reports and the datasets have few, so each counts this many times more.
BRIEFS = 5
# A story uses a term if this share of its articles do. A term that fewer stories use is rare.
USED_BY, FEWEST_USERS = 0.03, 4


@dataclass(frozen=True)
class LabelledLine:
    """A labelled line of a shortlist, read by the fold that left it out."""

    fold: int
    label: Label
    scores: LineScores
    about: list[dict[str, float]]  # the subject's measures, with the story's keywords and without
    line: CandidateLine
    position: DayPositionInStory

    def on_story(self, off_weights):
        return [1 - chance(off_weights, each) for each in self.about] or [1.0]

    def views(self, off_weights):
        return [
            measures(self.line, self.scores, p, self.position) for p in self.on_story(off_weights)
        ]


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


def rows_of(story, keywords, fold, labels):
    days, progress = story.days(date.min, max(story.published)), story.progress()
    for rank, day in enumerate(story.ranking.ranked(days, len(days), story.models.day_weights)):
        for line in story.digests[day].shortlist + story.digests[day].headlines:
            if (label := labels.get(day, {}).get(line_hash(line.quote.text))) and label.mark:
                [scores], subject = story.models.reader.read([(day, line)]), story.subject
                about = [subject.measures(line, k) for k in (keywords, ()) if subject.is_known]
                position = DayPositionInStory.of(rank, progress(day))
                yield LabelledLine(fold, label, scores, about, line, position)


def fit(rows):
    """The three regressions. A line off the story has grade 0, so the last two allow for that."""
    whole = [row for row in rows if row.label.mark != "junk"]
    about = [(each, row.label.mark == "off") for row in whole for each in row.about]
    off = _regression(about + BRIEFS * [each for each in about if "brief" in each[0]])
    views = [(measured, row.label) for row in rows for measured in row.views(off)]
    graded = [(measured, label.grade) for measured, label in views if label.grade is not None]
    return {
        "off": off,
        "development": _regression([(each, n >= 2) for each, n in graded]),
        "turning": _regression([(each, n == 3) for each, n in graded]),
    }


def _regression(samples):
    names = [INTERCEPT, *sorted({name for measured, _ in samples for name in measured})]
    x = np.array([[1, *(each.get(name, 0) for name in names[1:])] for each, _ in samples], float)
    y = np.array([holds for _, holds in samples], float)

    def loss(weights):
        odds = x @ weights
        value = np.logaddexp(0, odds).sum() - y @ odds + PENALTY * weights @ weights / 2
        return value, x.T @ (special.expit(odds) - y) + PENALTY * weights

    weights = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def areas(rows, held_out):
    """How well each fold's tables, in `held_out`, tell the graded lines that the fold left out."""
    graded = [row for row in rows if row.label.grade is not None]
    grades = [
        grade(
            r.line, r.scores, r.on_story(held_out[r.fold]["off"])[0], r.position, held_out[r.fold]
        )
        for r in graded
    ]
    passed = [row.label.mark == "pass" for row in graded]
    worthy = [row.label.mark == "pass" and row.label.grade >= 2 for row in graded]
    return {
        "lines that pass": _area_under_curve([each.fitness for each in grades], passed),
        "worthy lines": _area_under_curve([each.worth for each in grades], worthy),
    }


def _area_under_curve(chances, passed):
    chances, passed = np.array(chances), np.array(passed)
    above = stats.mannwhitneyu(chances[passed], chances[~passed]).statistic
    return above / passed.sum() / (~passed).sum()


def write(tables, file):
    text = ["# What weighs a line in its story, written by scripts/fit_reader.py."]
    for name, weights in tables.items():
        rows = (f"{json.dumps(c, ensure_ascii=False)} = {weight}" for c, weight in weights.items())
        text += ["", f"[{name}]", *rows]
    file.write_text("\n".join(text) + "\n", encoding="utf-8")
