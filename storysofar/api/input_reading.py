"""Reading what a program hands to the library: articles, and a story's export."""

import gzip
import logging
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, cast

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Rejection
from storysofar.formats.input_limits import LISTED_REJECTIONS

# A batch summarises each of its days once, so larger is cheaper; this many fit easily in memory.
DEFAULT_BATCH = 1_000

Input = Mapping[str, object] | Article | IncomingRecord | Rejection

_log = logging.getLogger("storysofar")


def checked_articles(articles: Iterable[Input]) -> Iterator[IncomingRecord | Rejection]:
    """Each article as a validated record, or as a rejection that says what is wrong with it."""
    if isinstance(articles, str | bytes | Mapping | Article | PathLike):
        raise UnusableInput(f"expected a list of articles, not one {type(articles).__name__}")
    # The readers are slow to load, and a program that only shows stories needs none.
    from storysofar.formats.input_reading import read_objects

    return read_objects(articles)


def usable_articles(articles: Iterable[Input]) -> Iterator[IncomingRecord]:
    """The valid records only. The rest are logged and skipped."""
    skipped = 0
    for record in checked_articles(articles):
        if isinstance(record, IncomingRecord):
            yield record
        elif (skipped := skipped + 1) <= LISTED_REJECTIONS:
            _log.warning("skipped %s", record)
    if skipped > LISTED_REJECTIONS:
        _log.warning("skipped %s more", f"{skipped - LISTED_REJECTIONS:,}")


@contextmanager
def open_export(file: str | PathLike[str] | IO[bytes]) -> Iterator[IO[bytes]]:
    """Open the export at a path, which may end in `.gz`, or pass on one that is open already."""
    with ExitStack() as stack:
        if isinstance(file, str | PathLike):
            opener = gzip.open if Path(file).suffix.lower() == ".gz" else open
            file = cast(IO[bytes], stack.enter_context(opener(file, "rb")))
        try:
            yield file
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise UnusableInput(f"the export is damaged or cut short: {error}") from None
