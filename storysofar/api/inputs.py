"""Checking the articles that a program hands in."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from os import PathLike
from typing import TYPE_CHECKING

from storysofar.engine.domain.article import Arrival, Article, Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.limits import LISTED_REJECTIONS

if TYPE_CHECKING:
    from storysofar.formats.records import Found

Input = Mapping[str, object] | Article | Arrival | Rejection

_log = logging.getLogger("storysofar")


def checked_articles(articles: Iterable[Input]) -> Iterator[Arrival | Rejection]:
    if isinstance(articles, str | bytes | Mapping | Article | PathLike):
        raise UnusableInput(f"expected a list of articles, not one {type(articles).__name__}")
    # The readers are slow to load, and a program that only shows stories needs none.
    from storysofar.formats.options import DEFAULTS
    from storysofar.formats.sequence import check_all

    return check_all(_found(articles), DEFAULTS)


def _found(articles: Iterable[Input]) -> "Iterator[Found | Arrival | Rejection]":
    from storysofar.formats.fields import table_for
    from storysofar.formats.options import DEFAULTS
    from storysofar.formats.readers.envelopes import unpack

    for number, article in enumerate(articles, start=1):
        if isinstance(article, Arrival | Rejection):
            yield article
        else:
            record = asdict(article) if isinstance(article, Article) else article
            yield from unpack(f"record {number}", record, table_for(DEFAULTS.map))


def usable(articles: Iterable[Input]) -> Iterator[Arrival]:
    skipped = 0
    for record in checked_articles(articles):
        if isinstance(record, Arrival):
            yield record
        elif (skipped := skipped + 1) <= LISTED_REJECTIONS:
            _log.warning("skipped %s", record)
    if skipped > LISTED_REJECTIONS:
        _log.warning("skipped %s more", f"{skipped - LISTED_REJECTIONS:,}")
