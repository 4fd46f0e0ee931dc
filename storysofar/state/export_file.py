"""The file that a story is exported as: JSON Lines, from a header to a checksum of the rest."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import IO, Literal

import msgspec
from msgspec import Struct

from storysofar.engine.domain.approvals import Approved
from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.digest import DayDigest
from storysofar.engine.domain.edits import LogEntry
from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.excerpt import Filing
from storysofar.engine.domain.timeline import Timeline
from storysofar.state.store import StoredSettings, Waits

# Raised whenever an older release would misread the file.
VERSION = 2
# Bytes: two versions of the largest article, with every character escaped, and room to spare.
MAX_LINE = 64 * 2**20


class Header(Struct, tag="storysofar story", tag_field="is"):
    version: int
    story: str
    config: StoredSettings
    generation: int
    delivered: int | None
    waits: Waits


class Revision(Struct, tag="revision", tag_field="is"):
    timeline: Timeline


class Logged(Struct, tag="logged", tag_field="is"):
    entry: LogEntry


class Verdicts(Struct, tag="approved", tag_field="is"):
    approved: Approved


class Summary(Struct, tag="digest", tag_field="is"):
    """Only of a story without its texts, as are an article's `months`."""

    digest: DayDigest


class Kept(Struct, tag="article", tag_field="is"):
    id: str
    versions: ArticleVersions
    routed: bool
    months: Filing


class _End(Struct, tag="end", tag_field="is"):
    sha256: str


class _Opening(Struct, rename={"kind": "is"}):
    kind: Literal["storysofar story"]
    version: int


Line = Header | Revision | Logged | Verdicts | Summary | Kept

_decode = msgspec.json.Decoder(Line | _End).decode


def encode(lines: Iterable[Line]) -> Iterator[bytes]:
    checksum = hashlib.sha256()
    for line in map(msgspec.json.encode, lines):
        checksum.update(line)
        yield line + b"\n"
    yield msgspec.json.encode(_End(checksum.hexdigest())) + b"\n"


def copy_if_whole(source: IO[bytes], copy: IO[bytes]) -> tuple[Header, str]:
    """The file's header and checksum, once every line has been checked and copied."""
    checksum, header = hashlib.sha256(), None
    lines = _stripped(source)
    for number, text in lines:
        if header is None:
            _check_version(text)
        try:
            line = _decode(text)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise UnusableInput(
                f"the export is damaged or cut short at line {number}: {error}"
            ) from None
        if isinstance(line, _End):
            if not header or line.sha256 != checksum.hexdigest() or next(lines, None):
                raise UnusableInput(
                    "the export has been changed since it was made: its checksum differs"
                )
            copy.seek(0)
            return header, line.sha256
        header = header or (line if isinstance(line, Header) else None)
        checksum.update(text)
        copy.write(text + b"\n")
    raise UnusableInput("the export is cut short: its last line is missing")


def decode(copy: IO[bytes]) -> Iterator[Line]:
    return (line for line in map(_decode, copy) if not isinstance(line, _End))


def _stripped(source: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Line ends and a byte order mark are left out, since a copy to Windows may change them."""
    for number, line in enumerate(iter(lambda: source.readline(MAX_LINE), b""), start=1):
        if text := line.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, text


def _check_version(text: bytes) -> None:
    try:
        version = msgspec.json.decode(text, type=_Opening).version
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UnusableInput(
            "not a whole export of a story, in UTF-8; make one with `storysofar stories export`"
        ) from None
    if version > VERSION:
        raise UnusableInput(
            f"the export has version {version} and this storysofar reads up to {VERSION}; "
            "upgrade storysofar"
        )
