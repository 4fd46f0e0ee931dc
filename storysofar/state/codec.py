"""How values are written in every store: JSON, and articles compressed, since they are the bulk."""

import zlib

import msgspec

from storysofar.engine.domain.approvals import Approved
from storysofar.engine.domain.digest import Digest
from storysofar.engine.domain.edits import LogEntry
from storysofar.engine.domain.excerpt import Excerpt, Filing, PeriodKey
from storysofar.engine.domain.timeline import Timeline
from storysofar.engine.domain.versions import Versions
from storysofar.state.heartbeat import Heartbeat
from storysofar.state.rejections import Tally
from storysofar.state.store import Change, Head, StoredArticle, StoredSettings, Waits
from storysofar.state.tokens import Session, Token
from storysofar.state.wire import WireRecord

encode = msgspec.json.encode
approved = msgspec.json.Decoder(Approved).decode
config = msgspec.json.Decoder(StoredSettings).decode
excerpt = msgspec.json.Decoder(Excerpt).decode
flag = msgspec.json.Decoder(bool).decode
heartbeat = msgspec.json.Decoder(Heartbeat).decode
logged = msgspec.json.Decoder(LogEntry).decode
moment = msgspec.json.Decoder(float).decode
session = msgspec.json.Decoder(Session).decode
tally = msgspec.json.Decoder(Tally).decode
timeline = msgspec.json.Decoder(Timeline).decode
token = msgspec.json.Decoder(Token).decode
waits = msgspec.json.Decoder(Waits).decode
_article = msgspec.json.Decoder(tuple[Versions, tuple[PeriodKey, ...], bool]).decode
_digest = msgspec.json.Decoder(Digest).decode
_filing = msgspec.json.Decoder(Filing).decode
_versions = msgspec.json.Decoder(Versions).decode
_wire_record = msgspec.json.Decoder(WireRecord).decode


def pack(value: object) -> bytes:
    return zlib.compress(encode(value), zlib.Z_BEST_SPEED)


def encode_article(change: Change) -> bytes:
    return pack((change.versions, change.periods, change.routed))


def encode_wire_record(record: WireRecord) -> tuple[bytes, bytes]:
    """The record, and what replaces it on expiry: empty if nothing does."""
    return pack(record), pack(kept) if (kept := record.after_expiry) else b""


def article(body: bytes, stamp: int) -> StoredArticle:
    return StoredArticle(*_article(zlib.decompress(body)), stamp)


def encode_digest(digest: Digest, head: Head) -> bytes:
    """They are the bulk of a story without its texts, and seldom read."""
    return pack(digest) if head.texts_dropped else encode(digest)


def digest(body: bytes) -> Digest:
    return _digest(body if body.startswith(b"{") else zlib.decompress(body))


def filing(body: bytes) -> Filing:
    return _filing(zlib.decompress(body))


def versions(body: bytes) -> Versions:
    return _versions(zlib.decompress(body)) if body else Versions()


def wire_record(body: bytes) -> WireRecord:
    return _wire_record(zlib.decompress(body)) if body else WireRecord()
