"""Reading files, folders, standard input and bodies as a stream of checked records."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from storysofar.engine.domain.article import Arrival, Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.fields import Record
from storysofar.formats.limits import MAX_UNPACKED_RECORDS
from storysofar.formats.options import DEFAULTS, ReadOptions
from storysofar.formats.readers.recognise import find_records
from storysofar.formats.readers.source import Source
from storysofar.formats.readers.text_files import described_by
from storysofar.formats.records import WRONG_ENCODING, Found
from storysofar.formats.sequence import check_all

STDIN = Path("-")

# These only pick a folder's files. What a file holds is told from its content.
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xml", ".rss", ".atom", ".rdf")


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
) -> Iterator[Arrival | Rejection]:
    """Each record of the file. `watch` may wrap its bytes, to show progress."""
    return check_all(_in_file(path, watch, options), options)


def read_body(
    body: bytes, name: str = "body", options: ReadOptions = DEFAULTS
) -> Iterator[Arrival | Rejection]:
    """Each record of a whole document in any format: a request, a Kafka value or a feed."""
    return check_all(_in_stream(name, io.BytesIO(body), options), options)


def _holds_articles(file: Path, folder: Path) -> bool:
    if any(part.startswith(".") for part in file.relative_to(folder).parts) or not file.is_file():
        return False
    return file.name.lower().removesuffix(".gz").endswith(_SUFFIXES) or bool(described_by(file))


def _in_file(
    path: Path, watch: Callable[[BinaryIO], BinaryIO], options: ReadOptions
) -> Iterator[Found | Rejection]:
    name = "<stdin>" if path == STDIN else str(path)
    try:
        with ExitStack() as stack:
            raw = sys.stdin.buffer if path == STDIN else watch(stack.enter_context(path.open("rb")))
            if path.suffix.lower() != ".gz":
                yield from _in_stream(name, raw, options, described_by(path))
                return
            records = _in_stream(name, gzip.GzipFile(fileobj=raw), options, described_by(path))
            yield from islice(records, MAX_UNPACKED_RECORDS)
            if next(records, None):
                limit = f"the limit of {MAX_UNPACKED_RECORDS:,} records"
                yield Rejection(name, f"unpacks to over {limit}; the rest was not read")
    except (OSError, EOFError, zlib.error) as error:
        yield Rejection(name, f"cannot be read to the end: {error}")


def _in_stream(
    name: str, stream: BinaryIO | gzip.GzipFile, options: ReadOptions, as_text: Record | None = None
) -> Iterator[Found | Rejection]:
    # Bytes that do not decode are escaped, so that they cost only the record that holds them.
    text = io.TextIOWrapper(stream, options.encoding or "utf-8", "surrogateescape")
    try:
        yield from find_records(Source(name, text), options, as_text)
    except UnusableInput as error:
        yield Rejection(name, str(error))
    except UnicodeError:
        yield Rejection(name, WRONG_ENCODING)
    finally:
        if not text.closed:
            text.detach()
