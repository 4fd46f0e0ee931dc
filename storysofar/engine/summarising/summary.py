"""Summarising one day: a pure function of that day's excerpts and the story's settings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from storysofar.engine.domain.digest import Digest, Reference
from storysofar.engine.domain.edits import bans
from storysofar.engine.domain.excerpt import Excerpt, earliest_first
from storysofar.engine.domain.models import Models
from storysofar.engine.domain.settings import Settings
from storysofar.engine.summarising.developments import developments
from storysofar.engine.summarising.shortlist import MAX_CANDIDATES, candidates, shortlist
from storysofar.engine.summarising.syndication import find_copies
from storysofar.engine.text.words import has_keyword


def summarise(day: date, excerpts: Iterable[Excerpt], settings: Settings, models: Models) -> Digest:
    ordered = sorted(bans(settings.edits).apply(excerpts), key=earliest_first)
    published = [excerpt for excerpt in ordered if excerpt.day == day]
    statements, originals = find_copies(_thinned(day, ordered))
    best, agreement = shortlist(day, candidates(day, statements), settings, models)
    return Digest(
        day=day,
        published=len(published),
        shortlist=best,
        developments=developments(published, statements),
        references=_references(day, originals, settings.keywords),
        agreement=agreement,
    )


def _thinned(day: date, ordered: list[Excerpt]) -> list[Excerpt]:
    """On a flooded day, each article's first few sentences, and the one that carries its vote."""
    if sum(len(excerpt.sentences) for excerpt in ordered) <= 2 * MAX_CANDIDATES:
        return ordered
    depth = max(MAX_CANDIDATES // len(ordered), 1)
    thinned = []
    for excerpt in ordered:
        voting = next((s for s in excerpt.sentences if day in s.days), None)
        kept = (s for n, s in enumerate(excerpt.sentences) if n < depth or s is voting)
        thinned.append(replace(excerpt, sentences=tuple(kept)))
    return thinned


def _references(
    day: date, ordered: Sequence[Excerpt], keywords: tuple[str, ...]
) -> tuple[Reference, ...]:
    references = []
    for origin, excerpts in groupby(ordered, key=lambda excerpt: excerpt.day):
        naming = [
            texts
            for each in excerpts
            if (texts := [s.text for s in each.sentences if day in s.days])
        ]
        on_topic = sum(
            not keywords or any(has_keyword(t, keywords) for t in texts) for texts in naming
        )
        if naming:
            references.append(Reference(origin, len(naming), sum(map(len, naming)), on_topic))
    return tuple(references)
