"""Reading files, folders, standard input and bodies as a stream of checked records."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Rejection
from storysofar.engine.domain.native_values import native
from storysofar.formats.input_limits import (
    MAX_BODY_LINES,
    MAX_BRACKETS,
    MAX_FEED,
    MAX_UNPACKED_RECORDS,
    MAX_UNUSABLE,
    UNUSABLE_PER_USABLE,
)
from storysofar.formats.read_options import DEFAULTS, ReadOptions
from storysofar.formats.readers.api_unwrapping import unpack
from storysofar.formats.readers.detect_format import find_records
from storysofar.formats.readers.feeds import read_feed
from storysofar.formats.readers.peekable_text import NOT_READ, PeekableText
from storysofar.formats.readers.text_files import fields_from_path
from storysofar.formats.records.day_month_order import validate_records
from storysofar.formats.records.field_names import RecordDict, table_for
from storysofar.formats.records.validation import RawRecord, RawRecords

STDIN = Path("-")

# These only pick a folder's files. A file's format is detected from its content.
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xml", ".rss", ".atom", ".rdf")
# XML in UTF-16 or UTF-32, whose bytes would not survive being read as lines of text.
_UTF16_OR_32_XML = re.compile(rb"[\xff\xfe\0]{0,7}(?:<\0|\0<)")
_BODY_LIMITS = (
    ((b"\n",), "lines", MAX_BODY_LINES),
    ((b"{", b"["), "objects and arrays", MAX_BRACKETS),
)

# Lets `check` see an input: it is given the format's name and the raw records, and passes them on.
RecordObserver = Callable[[str, RawRecords], RawRecords]


def observe_nothing(_: str, records: RawRecords) -> RawRecords:
    return records


def list_files(inputs: Iterable[Path]) -> list[Path]:
    """The files to read, with each folder replaced by its article files in order of name."""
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
    observe: RecordObserver = observe_nothing,
) -> Iterator[IncomingRecord | Rejection]:
    """Each record of the file. `watch` may wrap its bytes, to show progress."""
    name = "<stdin>" if path == STDIN else str(path)
    records = validate_records(_read_raw_file(name, path, watch, options, observe), options)
    return _until_too_many_rejections(name, records, UNUSABLE_PER_USABLE)


def read_body(
    body: bytes,
    name: str = "body",
    options: ReadOptions = DEFAULTS,
    observe: RecordObserver = observe_nothing,
) -> Iterator[IncomingRecord | Rejection]:
    """Each record of a whole document in any format: a request, a Kafka value or a feed."""
    for marks, what, limit in _BODY_LIMITS:
        if sum(map(body.count, marks)) > limit:
            return iter([Rejection(name, f"over the limit of {limit:,} {what}; send it in parts")])
    records = validate_records(_read_raw_stream(name, io.BytesIO(body), options, observe), options)
    return _until_too_many_rejections(name, records, 0)


def read_objects(objects: Iterable[object]) -> Iterator[IncomingRecord | Rejection]:
    """Each record in a program's dicts and articles. Those that are checked already pass as is."""

    def raw_records() -> Iterator[RawRecord | IncomingRecord | Rejection]:
        for number, each in enumerate(objects, start=1):
            if isinstance(each, IncomingRecord | Rejection):
                yield each
            else:
                record = asdict(each) if isinstance(each, Article) else each
                if isinstance(record, Mapping):
                    record = {name: native(value) for name, value in record.items()}
                yield from unpack(f"record {number}", record, table_for(DEFAULTS.map))

    return validate_records(raw_records(), DEFAULTS)


def _holds_articles(file: Path, folder: Path) -> bool:
    if any(part.startswith(".") for part in file.relative_to(folder).parts) or not file.is_file():
        return False
    return file.name.lower().removesuffix(".gz").endswith(_SUFFIXES) or bool(fields_from_path(file))


def _until_too_many_rejections(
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


def _read_raw_file(
    name: str,
    path: Path,
    watch: Callable[[BinaryIO], BinaryIO],
    options: ReadOptions,
    observe: RecordObserver,
) -> RawRecords:
    try:
        with ExitStack() as stack:
            raw = sys.stdin.buffer if path == STDIN else watch(stack.enter_context(path.open("rb")))
            is_gzip = path.suffix.lower() == ".gz"
            stream = gzip.GzipFile(fileobj=raw) if is_gzip else raw
            records = _read_raw_stream(name, stream, options, observe, fields_from_path(path))
            yield from islice(records, MAX_UNPACKED_RECORDS if is_gzip else None)
            if next(records, None):
                limit = f"the limit of {MAX_UNPACKED_RECORDS:,} records"
                yield Rejection(name, f"unpacks to over {limit}; {NOT_READ}")
    except (OSError, EOFError, zlib.error) as error:
        yield Rejection(name, f"cannot be read to the end: {error}")


def _read_raw_stream(
    name: str,
    stream: Any,
    options: ReadOptions,
    observe: RecordObserver,
    path_fields: RecordDict | None = None,
) -> RawRecords:
    stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
    # Bytes that do not decode are escaped, so that they cost only the record that holds them.
    text = io.TextIOWrapper(stream, options.encoding or "utf-8", "surrogateescape")
    try:
        if not options.encoding and _UTF16_OR_32_XML.match(opening := stream.peek(1)):
            # feedparser would trust a declaration of UTF-8 that an editor left in place.
            encoding = json.detect_encoding(opening)
            format, records = read_feed(name, stream.read(MAX_FEED + 1), options, encoding)
        else:
            format, records = find_records(PeekableText(name, text), options, path_fields)
        yield from observe(format, records)
    except UnusableInput as error:
        yield Rejection(name, str(error))
    except UnicodeError:
        yield Rejection(name, options.wrong_encoding_message())
    finally:
        if not text.closed:
            text.detach()
