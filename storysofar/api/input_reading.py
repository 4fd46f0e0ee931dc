"""Reading what a program hands to the library: articles, and a story's export."""

import gzip
import logging
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import IO, Any, Protocol, cast

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Rejection
from storysofar.formats.input_limits import LISTED_REJECTIONS

# A batch summarises each of its days once, so larger is cheaper; this many fit easily in memory.
DEFAULT_BATCH = 1_000

# Input that starts with this many values of some other kind is no list of articles.
MOST_STRAYS = 100


class DataFrame(Protocol):
    """A frame of pandas or Polars, with an article in each row."""

    @property
    def columns(self) -> Any: ...


Articles = Iterable[Mapping[str, object] | Article | IncomingRecord | Rejection] | DataFrame

_log = logging.getLogger("storysofar")


def checked_articles(articles: Articles) -> Iterator[IncomingRecord | Rejection]:
    """Each article as a validated record, or as a rejection that says what is wrong with it."""
    # The readers are slow to load, and a program that only shows stories needs none.
    from storysofar.api.data_frames import is_frame, rows_of
    from storysofar.formats.input_reading import read_objects

    if is_frame(articles):
        return read_objects(rows_of(articles))
    one = isinstance(articles, str | bytes | Mapping | Article | PathLike)
    if one or not isinstance(articles, Iterable):
        raise UnusableInput(f"expected a list of articles, not one {type(articles).__name__}")
    return read_objects(_unless_no_articles(map(_as_record, articles)))


def _as_record(row: Any) -> object:
    """A frame's row as a dict, whether it came as a Series or a named tuple."""
    if hasattr(row, "_asdict"):
        return row._asdict()
    return dict(row.items()) if type(row).__name__ == "Series" and hasattr(row, "items") else row


def _unless_no_articles(objects: Iterator[object]) -> Iterator[object]:
    """Pass the objects on, or raise if the first ones show that they are some other thing."""
    first = []
    for each in islice(objects, MOST_STRAYS):
        first.append(each)
        inside = each[:1] if isinstance(each, list) else [each]  # A list is a page of articles.
        if all(isinstance(one, Mapping | Article | IncomingRecord | Rejection) for one in inside):
            break
    else:
        if first:
            raise UnusableInput(
                f"expected articles, each a dict or an Article, not {type(first[0]).__name__} "
                "values; give each a 'published' and a 'text', or pass a whole DataFrame"
            )
    yield from chain(first, objects)


def usable_articles(articles: Articles) -> Iterator[IncomingRecord]:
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
