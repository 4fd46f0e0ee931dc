"""The labelled lines, found again in their stories, and which fold each is left out of."""

import statistics
import zlib
from dataclasses import dataclass
from datetime import date

from scripts.marks import SAMPLES, Label, line_hash, press_stories, read_labels, read_story
from scripts.threads import written_days
from storysofar.engine.batch_timeline import Filed, file_all
from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.excerpt import ArticleGist, earliest_first
from storysofar.engine.domain.timeline_types import NamedDay, Quote
from storysofar.engine.language import tag

# The years of us-press that each fold leaves out. Other data is shared out by name.
FOLDS = ((2012, 2013), (2014, 2015), (2016, 2017))
# No fold learns from these, so the shipped reader can be judged on them.
NEVER_FITTED = {
    *("ukraine", "charleston", "cuba", "scalia-seat", "pope-francis", "haiti", "egypt"),
    *("Jacob_Zuma", "Dilma_Rousseff", "chrysler", "ecuador", "seamen"),
}
# A breaking day's lines name weekdays at will, so they are all read as of one day.
SOME_DAY = date(2024, 3, 26)


@dataclass(frozen=True)
class Example:
    story: str
    day: date
    line: CandidateLine
    label: Label
    fold: int  # the one that it is scored in
    unseen_by: frozenset[int]  # those that must not learn from it


@dataclass(frozen=True)
class FiledStory:
    filed: Filed
    keywords: tuple[str, ...]
    fold: int


def file_story(data, name):
    articles, keywords = read_story(data, name)
    if name in press_stories(data):
        fold = _fold_of_year(statistics.median_low(each.published.year for each in articles))
    else:
        fold = fold_of_name(name)
    return FiledStory(dict(file_all(articles)), keywords, fold)


def story_names(data):
    return sorted(name for name in read_labels(data) if not name.startswith("day:"))


def read_examples(data, stories):
    """A fold sees no line of its own years, and none from any article of its own stories."""
    labels, press = read_labels(data), {"us-press", *press_stories(data)}
    held = [set() for _ in FOLDS]
    for name in stories.keys() - SAMPLES.keys():
        excerpts = (each for period in stories[name].filed.values() for each in period)
        ids = {each.article_id for each in excerpts}
        for fold in held if name in NEVER_FITTED else [held[stories[name].fold]]:
            fold.update(ids)
    for name, story in stories.items():
        for day, line, label in _labelled(story.filed, labels[name]):
            id, year = line.quote.article_id, int(line.quote.published[:4])
            by_year = [_fold_of_year(year)] if name in press else []
            fold = next(iter(by_year), fold_of_name(id)) if name in SAMPLES else story.fold
            unseen_by = {fold, *by_year, *(n for n, ids in enumerate(held) if id in ids)}
            yield Example(name, day, line, label, fold, frozenset(unseen_by))
    yield from _breaking_days(labels)


def _labelled(filed, labels):
    for day, by_hash in labels.items():
        waiting = dict(by_hash)
        for excerpt in sorted(filed.get(str(day), ()), key=earliest_first):
            for sentence in filter(None, (*excerpt.sentences, excerpt.title)):
                if label := waiting.pop(line_hash(sentence.text), None):
                    yield day, CandidateLine(excerpt.quote(sentence), "", gist=excerpt.gist), label


def _breaking_days(labels):
    for written in written_days("invented"):
        by_hash = labels.get(name := f"day:{written.name}", {}).get(None, {})
        fold = fold_of_name(name)
        for text in written.texts:
            if label := by_hash.get(line_hash(text)):
                line = CandidateLine(_as_todays(text), "", gist=ArticleGist(text))
                yield Example(name, SOME_DAY, line, label, fold, frozenset([fold]))


def _as_todays(text):
    named = (
        NamedDay(each.start, each.end, each.text, SOME_DAY)
        for each in tag(text, SOME_DAY)
        if each.text.istitle() and each.text.endswith("day")
    )
    return Quote(text, "", None, None, SOME_DAY.isoformat(), dates=tuple(named))


def _fold_of_year(year):
    return next(n for n, years in enumerate(FOLDS) if year <= years[-1] or years == FOLDS[-1])


def fold_of_name(name):
    return zlib.crc32(name.encode()) % len(FOLDS)
