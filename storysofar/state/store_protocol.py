"""The `Store` protocol, and the types that its methods take and return.

Every method is atomic and safe to call twice. Writers hold no locks: a write names what its writer
read, and is refused if that has changed. Each story has a counter that every change raises; its
value at a change is that change's *stamp*. A store that is emptied or restored counts the same
stamps again, so each write also leaves a random *mark*, by which a reader can tell that what it
read is still part of the story's past.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal, Protocol

from storysofar.engine.domain.alert_types import AlertLog
from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import Decision, DecisionLog
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey
from storysofar.engine.domain.llm_types import Answer
from storysofar.engine.domain.model_readings import Readings
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state.delivery_types import DeliveryProgress, Destination
from storysofar.state.discovery_store import DiscoveryStore
from storysofar.state.heartbeat_types import Heartbeat
from storysofar.state.llm_records import LlmProgress, LlmUsage
from storysofar.state.rejection_types import RejectionCounts
from storysofar.state.routing_store import RoutingStore
from storysofar.state.side_table import SideTable
from storysofar.state.site_types import Site, SiteFile
from storysofar.state.token_types import Session, Token

# The version of the stored format. A store written with a higher one is refused.
FORMAT = 8
KEPT_REVISIONS = 100
# What a feed has in place of a story's name, if it goes to the wire.
WIRE = ""
# A reader that is more than this many writes behind reloads the whole story.
KEPT_MARKS = 512
# If more articles than this have changed, a snapshot has the whole of each month that changed.
FEW_ARTICLES = 50
# A backfill that has made no progress for this long counts as interrupted.
FILLING_SECONDS = 120

# When each proposal began to wait for an editor, by its place, in epoch seconds.
Waits = dict[str, float]


@dataclass(frozen=True, slots=True)
class StoredFeed:
    url: str = field(repr=False)  # It may hold a key.
    every: float
    trusted: bool = False  # an operator added it, so its address may be private
    paused: bool = False  # it came with an import, and waits to be added again


@dataclass(frozen=True, slots=True)
class BackfillProgress:
    """How far a story has been filled with the past articles that its query matches."""

    at: float
    done: int = 0
    total: int = 0

    def is_cut_short(self, now: float) -> bool:
        return now - self.at > FILLING_SECONDS


@dataclass(frozen=True, slots=True)
class StoryConfig:
    """A story's whole stored config: its settings, its feeds, and its filing and closing state."""

    settings: Settings
    rules: int  # the version of the rules that its articles are filed by
    refiling: bool = False  # some articles may still be filed under older rules or settings
    # Its articles' texts: kept, being dropped, or gone, so that its days keep only their digests.
    stage: Literal["open", "closing", "closed"] = "open"
    importing: str = ""  # the checksum of an import under way; readers do not see the story yet
    filling: BackfillProgress | None = None  # stays set if the backfill is interrupted
    feeds: tuple[StoredFeed, ...] = ()
    bans_near_copies: bool = True  # its bans and rejections still need `upgrade_near_copy_bans`
    due: float | None = None  # when to rank it again, for an article that is dated ahead
    closed: bool = False  # it rejects new articles; a story without its texts is always closed
    edits: int = 0  # the number of edits in force

    def with_log(self, log: DecisionLog) -> "StoryConfig":
        """Copy in the log's bans and number of edits, so that other steps need not read it."""
        settings = replace(self.settings, bans=log.bans)
        return replace(self, settings=settings, edits=len(log.standalone_edits))


@dataclass(frozen=True, slots=True)
class StoryHead:
    """A story's settings and counters, which every step reads first."""

    story: str
    counter: int = 0
    epoch: int = 0  # raised by deletion
    generation: int = 0  # raised by deletion, by a change of config, and by each decision
    config: StoryConfig | None = None  # None before its first change, and once deleted
    dirty: int = 0  # days that await a summary
    ranked: int = 0  # the stamp of its last ranking
    revision: int = 0
    delivered: int | None = None  # None until something takes on delivering its revisions
    # For operators only, in epoch seconds; no timeline depends on them.
    ranked_at: float | None = None
    waiting_since: float | None = None  # the arrival of its oldest article not yet ranked
    pending: int = 0  # proposals that wait for an editor, as of its last ranking
    pending_since: float | None = None  # when the oldest of them began to wait
    writes: int = 0
    mark: str = ""  # of its last write
    # The lowest number for its next revision. It is set when the store has lost a delivered one.
    revision_floor: int = 0
    news_at: float | None = None  # the arrival of its latest article or correction
    decisions: int = 0  # the length of its log
    alerts: int = 0  # the number that its log of alerts has reached

    def needs_ranking(self, now: float) -> bool:
        due = self.config.due if self.config else None
        return self.counter > self.ranked or (due is not None and due <= now)

    @property
    def is_closed(self) -> bool:
        return bool(self.config and self.config.closed) or not self.has_texts

    @property
    def has_texts(self) -> bool:
        return not self.config or self.config.stage == "open"

    @property
    def texts_dropped(self) -> bool:
        """Whether the texts are gone. It is False while they are still being dropped."""
        return bool(self.config and self.config.stage == "closed")

    @property
    def is_listed(self) -> bool:
        return bool(self.config and not self.config.importing)

    @property
    def feeds(self) -> tuple[StoredFeed, ...]:
        return self.config.feeds if self.config else ()

    @property
    def polled_feeds(self) -> list[StoredFeed]:
        """The feeds that are not paused. A closed story's are polled too, for corrections."""
        return [feed for feed in self.feeds if self.is_listed and not feed.paused]

    @property
    def filling(self) -> BackfillProgress | None:
        return self.config.filling if self.config else None


@dataclass(frozen=True, slots=True)
class StoredArticle:
    versions: ArticleVersions = field(default_factory=ArticleVersions)
    periods: tuple[PeriodKey, ...] = ()
    routed: bool = False  # it came only by the story's query, and counts only while it matches
    stamp: int = 0  # of its last write; 0 if there has been none


UNKNOWN = StoredArticle()


@dataclass(frozen=True, slots=True)
class ArticleWrite:
    """Replace what is stored for an article, provided that it is still what was `read`."""

    article_id: str
    read: StoredArticle
    versions: ArticleVersions
    excerpts: dict[PeriodKey, Excerpt] | None  # None leaves the stored excerpts as they are
    routed: bool = False
    is_news: bool = False  # a new article or a correction; not a refiling, restore or retraction

    @property
    def periods(self) -> tuple[PeriodKey, ...]:
        return self.read.periods if self.excerpts is None else tuple(self.excerpts)

    @property
    def touched(self) -> list[PeriodKey]:
        """The periods that the article enters, leaves or is replaced in."""
        return [] if self.excerpts is None else sorted({*self.read.periods, *self.excerpts})


@dataclass(frozen=True, slots=True)
class DirtyDay:
    head: StoryHead
    stamp: int
    excerpts: list[Excerpt]
    changed: list[str] | None = None  # if set, only these articles were read; None means all were


@dataclass(frozen=True, slots=True)
class StoryChanges:
    """What changed in a story since a reader last looked, as of `head.counter`."""

    head: StoryHead
    whole: bool  # the reader's copy is invalid, and this is the whole story
    digests: list[DayDigest]
    months: dict[PeriodKey, list[Excerpt]]
    dirty: list[date]
    decisions: list[Decision]
    answers: list[Answer]  # a language model's, once they are released
    changed: list[str] | None = None  # if set, `months` has only these articles' excerpts


@dataclass(frozen=True, slots=True)
class DecisionsAndRevisions:
    """A story's decisions and revisions, which cannot be rebuilt from its articles."""

    decisions: Sequence[Decision]
    waits: Waits
    revisions: Sequence[Timeline]
    generation: int  # the next decision's id
    delivered: int | None
    alerts: AlertLog | None = None  # if None, the stored log of alerts stays

    def numbers_after(self, head: StoryHead) -> tuple[int, int | None, int]:
        """Return the revision, delivery cursor and revision floor after restoring this history."""
        revision = max([head.revision, *(each.revision for each in self.revisions)])
        cursors = [each for each in (head.delivered, self.delivered) if each is not None]
        # Subscribers hold the very revision that has been brought back.
        is_restored = head.revision < revision == head.revision_floor - 1
        return revision, max(cursors, default=None), 0 if is_restored else head.revision_floor


def new_mark() -> str:
    return secrets.token_hex(4)


class Store(Protocol):
    @property
    def wire(self) -> RoutingStore: ...

    @property
    def tokens(self) -> SideTable[Token]:
        """Every token that was ever made, by the hash of its secret."""

    @property
    def sessions(self) -> SideTable[Session]:
        """The browsers that are signed in, by the hash of their cookie."""

    @property
    def under_approval(self) -> SideTable[bool]:
        """The names of deleted or lost stories that must have approval on if created again."""

    @property
    def archives(self) -> SideTable[bool]:
        """The paths of the archives used with this store, which an erasure must also clean."""

    @property
    def rejections(self) -> SideTable[RejectionCounts]:
        """The counts of rejected records, by story."""

    @property
    def dismissals(self) -> SideTable[float]:
        """When an operator last dismissed each worker or kind of alert."""

    @property
    def llm_usage(self) -> SideTable[LlmUsage]:
        """By the model's name."""

    @property
    def llm_progress(self) -> SideTable[LlmProgress]:
        """By story."""

    @property
    def discovery(self) -> DiscoveryStore: ...

    @property
    def wire_feeds(self) -> SideTable[tuple[StoredFeed, ...]]:
        """Its one record, under `WIRE`, has the feeds that go to the wire."""

    @property
    def destinations(self) -> SideTable[tuple[Destination, ...]]:
        """Where alerts go, by story or under `ALL_STORIES`."""

    @property
    def deliveries(self) -> SideTable[DeliveryProgress]:
        """By the destination's id."""

    @property
    def site(self) -> SideTable[Site]:
        """Its one record is under `THE_SITE`."""

    @property
    def site_files(self) -> SideTable[SiteFile]:
        """By `SiteFileName`."""

    def close(self) -> None: ...

    def heads(self, stories: Sequence[str] | None = None) -> list[StoryHead]:
        """The heads of these stories, or of all ever written to, deleted ones too, by name."""

    def head(self, story: str) -> StoryHead: ...

    def configure(
        self,
        read: StoryHead,
        config: StoryConfig,
        *,
        restamp: bool,
        decisions: Sequence[Decision] = (),
    ) -> bool:
        """Set the story's config and append to its log, if the generation is unchanged.

        The generation rises by one for each decision, or else by one. `restamp` marks every day
        dirty.
        """

    def delete(self, story: str) -> None:
        """Drop the story's content and config. Its counter, revision number and cursor stay, as
        do its newest revision and any undelivered ones, so that subscribers can be told."""

    def rewrite(self, read: StoryHead, config: StoryConfig, history: DecisionsAndRevisions) -> bool:
        """Replace the config and history, if the generation and revision are unchanged.

        The generation, revision number and cursor only go forward. Every reader's copy becomes
        void, and the readings go. A config whose texts are gone drops the days' excerpts, and
        leaves no day dirty.
        """

    def raise_revision_floor(self, read: StoryHead, revision: int, *, at_once: bool) -> None:
        """Have the next ranking make a revision this high, unless one was recorded since `read`.

        With `at_once` the story counts as changed, so that ranking is due.
        """

    def purge(self, *, erasing: bool = False) -> None:
        """Give back the space of what was deleted. If `erasing`, leave none of it on disk."""

    def article_ids(self, story: str, *, names: bool = False) -> list[str]:
        """Return the story's article ids. `names` adds the index keys for guids and links."""

    def articles(self, story: str, ids: Sequence[str]) -> list[StoredArticle]:
        """Return what is stored for each id, or a blank record for an unknown one."""

    def file(self, read: StoryHead, changes: Sequence[ArticleWrite], arrived: float) -> list[bool]:
        """Apply each change whose article and generation are as they were read, and say which.

        The days that it touches become dirty, and the months are stamped.
        """

    def dirty_days(self, story: str) -> list[date]: ...

    def read_day(
        self, story: str, day: date, since: StoryHead | None = None, most: int = 0
    ) -> DirtyDay | None:
        """The day's excerpts, stamp and settings together, or None if it is not dirty.

        If it can tell that at `most` so many articles have changed `since`, it reads only theirs.
        """

    def store_digests(self, read: StoryHead, digests: Sequence[tuple[int, DayDigest]]) -> None:
        """Keep each digest whose stamp is newer than the stored one's, if the epoch is unchanged.

        A day stays dirty unless that is still its stamp.
        """

    def snapshot(self, since: StoryHead) -> StoryChanges:
        """Return what is new since that head, or everything if it is invalid."""

    def hold_answers(self, read: StoryHead, answers: Sequence[Answer]) -> bool:
        """Keep answers, though out of snapshots for now, if the generation is unchanged."""

    def held_answers(self, story: str) -> list[Answer]: ...

    def release_answers(self, story: str) -> bool:
        """Stamp the held answers as one change. Returns whether there were any."""

    def drop_answers(self, story: str, answers: Sequence[Answer]) -> None:
        """Delete them, whether held or released. Readers' copies keep them until a `rewrite`."""

    def record_ranking(
        self,
        read: StoryHead,
        revision: Timeline | None,
        at: float,
        waits: Waits | None = None,
        alerts: AlertLog | None = None,
        readings: Readings | None = None,
    ) -> bool:
        """Note `read.counter` as ranked, append any revision, and replace the waits and any alerts.

        It is refused if a ranking as new has been recorded, or if the revision, its floor, the
        alerts or the epoch have changed. Any readings replace the stored ones, unless the
        generation has changed, since an erasure may have dropped what they were read from.
        """

    def readings(self, story: str) -> Readings | None: ...

    def alert_log(self, story: str) -> AlertLog | None:
        """None if the story has had none since it was created."""

    def waits(self, story: str) -> Waits: ...

    def revisions(self, story: str, first: int, last: int) -> list[Timeline]:
        """Return the revisions still kept in that range, inclusive, in order."""

    def mark_delivered(self, story: str, revision: int) -> None:
        """Move the cursor forward. From the first call on, revisions past it are never dropped."""

    def put_heartbeat(self, heartbeat: Heartbeat) -> None:
        """Replace the worker's heartbeat."""

    def drop_heartbeat(self, worker: str) -> None: ...

    def heartbeats(self) -> list[Heartbeat]: ...
