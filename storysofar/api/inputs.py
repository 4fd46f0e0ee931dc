"""Checking the articles that a program hands in."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from os import PathLike
from typing import TYPE_CHECKING

from storysofar.engine.domain.article import Article, IncomingRecord, Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.limits import LISTED_REJECTIONS

if TYPE_CHECKING:
    from storysofar.formats.records.validation import RawRecord

Input = Mapping[str, object] | Article | IncomingRecord | Rejection

_log = logging.getLogger("storysofar")


def checked_articles(articles: Iterable[Input]) -> Iterator[IncomingRecord | Rejection]:
    if isinstance(articles, str | bytes | Mapping | Article | PathLike):
        raise UnusableInput(f"expected a list of articles, not one {type(articles).__name__}")
    # The readers are slow to load, and a program that only shows stories needs none.
    from storysofar.formats.read_options import DEFAULTS
    from storysofar.formats.records.day_month_order import check_all

    return check_all(_found(articles), DEFAULTS)


def _found(articles: Iterable[Input]) -> "Iterator[RawRecord | IncomingRecord | Rejection]":
    from storysofar.formats.read_options import DEFAULTS
    from storysofar.formats.readers.envelopes import unpack
    from storysofar.formats.records.field_names import table_for

    for number, article in enumerate(articles, start=1):
        if isinstance(article, IncomingRecord | Rejection):
            yield article
        else:
            record = asdict(article) if isinstance(article, Article) else article
            yield from unpack(f"record {number}", record, table_for(DEFAULTS.map))


def usable(articles: Iterable[Input]) -> Iterator[IncomingRecord]:
    skipped = 0
    for record in checked_articles(articles):
        if isinstance(record, IncomingRecord):
            yield record
        elif (skipped := skipped + 1) <= LISTED_REJECTIONS:
            _log.warning("skipped %s", record)
    if skipped > LISTED_REJECTIONS:
        _log.warning("skipped %s more", f"{skipped - LISTED_REJECTIONS:,}")
