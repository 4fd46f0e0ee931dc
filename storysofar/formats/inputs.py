"""Reading files, folders, standard input and bodies as a stream of checked records."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from storysofar.engine.domain.article import IncomingRecord, Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.limits import (
    MAX_BODY_LINES,
    MAX_BRACKETS,
    MAX_FEED,
    MAX_UNPACKED_RECORDS,
    MAX_UNUSABLE,
    UNUSABLE_PER_USABLE,
)
from storysofar.formats.read_options import DEFAULTS, ReadOptions
from storysofar.formats.readers.feeds import read_feed
from storysofar.formats.readers.peekable_text import NOT_READ, PeekableText
from storysofar.formats.readers.recognise import find_records
from storysofar.formats.readers.text_files import described_by
from storysofar.formats.records.day_month_order import check_all
from storysofar.formats.records.field_names import Record
from storysofar.formats.records.validation import RawRecord

STDIN = Path("-")

# These only pick a folder's files. What a file holds is told from its content.
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xml", ".rss", ".atom", ".rdf")
# XML in UTF-16 or UTF-32, whose bytes would not survive being read as lines of text.
_WIDE_MARKUP = re.compile(rb"[\xff\xfe\0]{0,7}(?:<\0|\0<)")
_BODY_LIMITS = (
    ((b"\n",), "lines", MAX_BODY_LINES),
    ((b"{", b"["), "objects and arrays", MAX_BRACKETS),
)

# Is told an input's format, and passes on its records as they were found.
Tap = Callable[[str, Iterator[RawRecord | Rejection]], Iterator[RawRecord | Rejection]]


def untapped(_: str, records: Iterator[RawRecord | Rejection]) -> Iterator[RawRecord | Rejection]:
    return records


def list_files(inputs: Iterable[Path]) -> list[Path]:
    """The files that the inputs stand for, each folder's in order of name."""
    files = []
    for path in inputs:
        if path.is_dir():
            inside = sorted(file for file in path.rglob("*") if _holds_articles(file, path))
            if not inside:
                raise UnusableInput(
                    f"{path}: the folder holds no {', '.join(_SUFFIXES)} file, "
                    "and no text file in a dated folder such as 2024-03-26/"
                )
            files += inside
        elif path == STDIN or path.exists():
            files.append(path)
        else:
            raise UnusableInput(f"{path}: no such file or folder")
    return files


def read_file(
    path: Path,
    watch: Callable[[BinaryIO], BinaryIO] = lambda stream: stream,
    options: ReadOptions = DEFAULTS,
    tap: Tap = untapped,
) -> Iterator[IncomingRecord | Rejection]:
    """Each record of the file. `watch` may wrap its bytes, to show progress."""
    name = "<stdin>" if path == STDIN else str(path)
    records = check_all(_in_file(name, path, watch, options, tap), options)
    return _until_hopeless(name, records, UNUSABLE_PER_USABLE)


def read_body(
    body: bytes, name: str = "body", options: ReadOptions = DEFAULTS, tap: Tap = untapped
) -> Iterator[IncomingRecord | Rejection]:
    """Each record of a whole document in any format: a request, a Kafka value or a feed."""
    for marks, what, limit in _BODY_LIMITS:
        if sum(map(body.count, marks)) > limit:
            return iter([Rejection(name, f"over the limit of {limit:,} {what}; send it in parts")])
    records = check_all(_in_stream(name, io.BytesIO(body), options, tap), options)
    return _until_hopeless(name, records, 0)


def _holds_articles(file: Path, folder: Path) -> bool:
    if any(part.startswith(".") for part in file.relative_to(folder).parts) or not file.is_file():
        return False
    return file.name.lower().removesuffix(".gz").endswith(_SUFFIXES) or bool(described_by(file))


def _until_hopeless(
    name: str, records: Iterable[IncomingRecord | Rejection], more_per_usable: int
) -> Iterator[IncomingRecord | Rejection]:
    allowed = MAX_UNUSABLE
    for record in records:
        allowed += -1 if isinstance(record, Rejection) else more_per_usable
        if allowed < 0:
            limit = f"the limit of {MAX_UNUSABLE:,} unusable records"
            yield Rejection(name, f"has over {limit}; {NOT_READ}")
            return
        yield record


def _in_file(
    name: str, path: Path, watch: Callable[[BinaryIO], BinaryIO], options: ReadOptions, tap: Tap
) -> Iterator[RawRecord | Rejection]:
    try:
        with ExitStack() as stack:
            raw = sys.stdin.buffer if path == STDIN else watch(stack.enter_context(path.open("rb")))
            if path.suffix.lower() != ".gz":
                yield from _in_stream(name, raw, options, tap, described_by(path))
                return
            records = _in_stream(name, gzip.GzipFile(fileobj=raw), options, tap, described_by(path))
            yield from islice(records, MAX_UNPACKED_RECORDS)
            if next(records, None):
                limit = f"the limit of {MAX_UNPACKED_RECORDS:,} records"
                yield Rejection(name, f"unpacks to over {limit}; {NOT_READ}")
    except (OSError, EOFError, zlib.error) as error:
        yield Rejection(name, f"cannot be read to the end: {error}")


def _in_stream(
    name: str, stream: Any, options: ReadOptions, tap: Tap, as_text: Record | None = None
) -> Iterator[RawRecord | Rejection]:
    stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
    # Bytes that do not decode are escaped, so that they cost only the record that holds them.
    text = io.TextIOWrapper(stream, options.encoding or "utf-8", "surrogateescape")
    try:
        if not options.encoding and _WIDE_MARKUP.match(opening := stream.peek(1)):
            # feedparser would trust a declaration of UTF-8 that an editor left in place.
            encoding = json.detect_encoding(opening)
            format, records = read_feed(name, stream.read(MAX_FEED + 1), options, encoding)
        else:
            format, records = find_records(PeekableText(name, text), options, as_text)
        yield from tap(format, records)
    except UnusableInput as error:
        yield Rejection(name, str(error))
    except UnicodeError:
        yield Rejection(name, options.wrong_encoding())
    finally:
        if not text.closed:
            text.detach()
