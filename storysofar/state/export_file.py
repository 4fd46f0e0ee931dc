"""The file that a story is exported as: JSON Lines, from a header to a checksum of the rest."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import IO, Literal

import msgspec
from msgspec import Struct

from storysofar.engine.domain.alert_types import AlertLog
from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import Decision
from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.excerpt import Filing
from storysofar.engine.domain.llm_types import Answer
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state.store_protocol import StoryConfig, Waits
from storysofar.state.upgrades.build_decision_log import OldDayVerdicts, OldLogEntry, upgraded

# Raised whenever an older release would misread the file.
VERSION = 4
# The first version with one log of decisions.
DECISIONS_VERSION = 3
# Bytes: two versions of the largest article, with every character escaped, and room to spare.
MAX_LINE = 64 * 2**20


class HeaderLine(Struct, tag="storysofar story", tag_field="is"):
    version: int
    story: str
    config: StoryConfig
    generation: int
    delivered: int | None
    waits: Waits


class RevisionLine(Struct, tag="revision", tag_field="is"):
    timeline: Timeline


class DecisionLine(Struct, tag="decision", tag_field="is"):
    decision: Decision


class AlertsLine(Struct, tag="alerts", tag_field="is"):
    log: AlertLog


class DigestLine(Struct, tag="digest", tag_field="is"):
    """Only a story without its texts exports its digests, and its articles' `months`."""

    digest: DayDigest


class ArticleLine(Struct, tag="article", tag_field="is"):
    id: str
    versions: ArticleVersions
    routed: bool
    months: Filing


class AnswerLine(Struct, tag="answer", tag_field="is"):
    answer: Answer
    held: bool


class _ChecksumLine(Struct, tag="end", tag_field="is"):
    sha256: str


class _OldLogLine(Struct, tag="logged", tag_field="is"):
    entry: OldLogEntry


class _OldVerdictsLine(Struct, tag="approved", tag_field="is"):
    approved: OldDayVerdicts


class _VersionHeader(Struct, rename={"kind": "is"}):
    """The fields of the header that every version of the file has."""

    kind: Literal["storysofar story"]
    version: int
    config: msgspec.Raw = msgspec.Raw()


ExportLine = (
    HeaderLine | RevisionLine | DecisionLine | AlertsLine | DigestLine | ArticleLine | AnswerLine
)

_decode = msgspec.json.Decoder(ExportLine | _ChecksumLine | _OldLogLine | _OldVerdictsLine).decode
_encode = msgspec.json.Encoder(order="deterministic").encode


def encode(lines: Iterable[ExportLine]) -> Iterator[bytes]:
    checksum = hashlib.sha256()
    for line in map(_encode, lines):
        checksum.update(line)
        yield line + b"\n"
    yield _encode(_ChecksumLine(checksum.hexdigest())) + b"\n"


def copy_if_whole(source: IO[bytes], copy: IO[bytes]) -> tuple[HeaderLine, str]:
    """Check every line, and copy the file in today's version. Returns its header and checksum."""
    checksum, lines, old_log, old_verdicts = hashlib.sha256(), _stripped(source), [], []
    header = first = None
    for number, text in lines:
        first = first or _first_line(text)
        match _checked(text, number):
            case _ChecksumLine(sha256):
                if sha256 != checksum.hexdigest() or next(lines, None):
                    raise UnusableInput(
                        "the export has been changed since it was made: its checksum differs"
                    )
                break
            case HeaderLine() as found:
                header = header or found
            case _OldLogLine(entry):
                old_log.append(entry)
            case _OldVerdictsLine(verdicts):
                old_verdicts.append(verdicts)
            case _:
                copy.write(text + b"\n")
        checksum.update(text)
    else:
        raise UnusableInput("the export is cut short: its last line is missing")
    assert header, "the first line was checked to be one"
    if header.version < DECISIONS_VERSION:
        header.config, decisions, header.generation = upgraded(
            bytes(first.config), old_log, old_verdicts, header.generation
        )
        copy.writelines(_encode(DecisionLine(each)) + b"\n" for each in decisions)
    copy.seek(0)
    return header, sha256


def decode(copy: IO[bytes]) -> Iterator[ExportLine]:
    return map(_decode, copy)


def _checked(text: bytes, number: int) -> object:
    try:
        return _decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UnusableInput(
            f"the export is damaged or cut short at line {number}: {error}"
        ) from None


def _stripped(source: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Remove line ends and a byte order mark, since a copy to Windows may change them."""
    for number, line in enumerate(iter(lambda: source.readline(MAX_LINE), b""), start=1):
        if text := line.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, text


def _first_line(text: bytes) -> _VersionHeader:
    try:
        first = msgspec.json.decode(text, type=_VersionHeader)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UnusableInput(
            "not a whole export of a story, in UTF-8; make one with `storysofar stories export`"
        ) from None
    if first.version > VERSION:
        raise UnusableInput(
            f"the export has version {first.version} and this storysofar reads up to {VERSION}; "
            "upgrade storysofar"
        )
    return first
