"""How values are written in every store: JSON, and articles compressed, since they are the bulk."""

import zlib

import msgspec

from storysofar.engine.domain.alert_types import AlertLog
from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import Decision
from storysofar.engine.domain.discovery_types import Candidate, Member
from storysofar.engine.domain.excerpt import Excerpt, Filing, PeriodKey
from storysofar.engine.domain.llm_types import Answer
from storysofar.engine.domain.model_readings import Readings
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state.delivery_types import DeliveryProgress, Destination
from storysofar.state.discovery_store import Commit
from storysofar.state.heartbeat_types import Heartbeat
from storysofar.state.llm_records import LlmProgress, LlmUsage
from storysofar.state.rejection_types import RejectionCounts
from storysofar.state.routing_store import RoutingRecord
from storysofar.state.site_types import Site, SiteFile
from storysofar.state.store_protocol import (
    ArticleWrite,
    StoredArticle,
    StoredFeed,
    StoryConfig,
    StoryHead,
    Waits,
)
from storysofar.state.token_types import Session, Token

encode = msgspec.json.encode
alert_log = msgspec.json.Decoder(AlertLog).decode
answer = msgspec.json.Decoder(Answer).decode
candidate = msgspec.json.Decoder(Candidate).decode
commit = msgspec.json.Decoder(Commit).decode
config = msgspec.json.Decoder(StoryConfig).decode
decision = msgspec.json.Decoder(Decision).decode
delivery = msgspec.json.Decoder(DeliveryProgress).decode
destinations = msgspec.json.Decoder(tuple[Destination, ...]).decode
excerpt = msgspec.json.Decoder(Excerpt).decode
feeds = msgspec.json.Decoder(tuple[StoredFeed, ...]).decode
flag = msgspec.json.Decoder(bool).decode
heartbeat = msgspec.json.Decoder(Heartbeat).decode
llm_progress = msgspec.json.Decoder(LlmProgress).decode
llm_usage = msgspec.json.Decoder(LlmUsage).decode
moment = msgspec.json.Decoder(float).decode
session = msgspec.json.Decoder(Session).decode
site = msgspec.json.Decoder(Site).decode
site_file = msgspec.json.Decoder(SiteFile).decode
rejection_counts = msgspec.json.Decoder(RejectionCounts).decode
timeline = msgspec.json.Decoder(Timeline).decode
token = msgspec.json.Decoder(Token).decode
waits = msgspec.json.Decoder(Waits).decode
_article = msgspec.json.Decoder(tuple[ArticleVersions, tuple[PeriodKey, ...], bool]).decode
_digest = msgspec.json.Decoder(DayDigest).decode
_filing = msgspec.json.Decoder(Filing).decode
_member = msgspec.json.Decoder(Member).decode
_readings = msgspec.json.Decoder(Readings).decode
_versions = msgspec.json.Decoder(ArticleVersions).decode
_wire_record = msgspec.json.Decoder(RoutingRecord).decode


def pack(value: object) -> bytes:
    return zlib.compress(encode(value), zlib.Z_BEST_SPEED)


def encode_article(change: ArticleWrite) -> bytes:
    return pack((change.versions, change.periods, change.routed))


def encode_routing_record(record: RoutingRecord) -> tuple[bytes, bytes]:
    """Encode the record, and what is kept of it after expiry (empty if nothing is)."""
    return pack(record), pack(kept) if (kept := record.after_expiry) else b""


def article(body: bytes, stamp: int) -> StoredArticle:
    return StoredArticle(*_article(zlib.decompress(body)), stamp)


def encode_digest(digest: DayDigest, head: StoryHead) -> bytes:
    """Encode a digest. It is compressed if the story's texts are gone, being seldom read then."""
    return pack(digest) if head.texts_dropped else encode(digest)


def digest(body: bytes) -> DayDigest:
    return _digest(body if body.startswith(b"{") else zlib.decompress(body))


def filing(body: bytes) -> Filing:
    return _filing(zlib.decompress(body))


def member(body: bytes) -> Member:
    return _member(zlib.decompress(body))


def readings(body: bytes) -> Readings | None:
    """None if another release wrote them in another form. They are then made again."""
    try:
        return _readings(zlib.decompress(body))
    except msgspec.ValidationError:
        return None


def versions(body: bytes) -> ArticleVersions:
    return _versions(zlib.decompress(body)) if body else ArticleVersions()


def routing_record(body: bytes) -> RoutingRecord:
    return _wire_record(zlib.decompress(body)) if body else RoutingRecord()
