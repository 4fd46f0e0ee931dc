"""The `Store` protocol.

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

from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.decisions import Decision, DecisionLog
from storysofar.engine.domain.digest import DayDigest
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline import Timeline
from storysofar.state.heartbeat import Heartbeat
from storysofar.state.key_value import KeyValueTable
from storysofar.state.newswire import WireStore
from storysofar.state.rejections import RejectionCounts
from storysofar.state.tokens import Session, Token

# The version of the stored format. A store written with a higher one is refused.
FORMAT = 5
KEPT_REVISIONS = 100
# A reader that is more writes behind than this reads the story whole.
KEPT_MARKS = 512
# Filling a story that has made no step for this long has been cut short.
FILLING_SECONDS = 120

# When each proposal began to wait for an editor, by its place, in epoch seconds.
Waits = dict[str, float]


@dataclass(frozen=True, slots=True)
class StoredFeed:
    url: str = field(repr=False)  # It may hold a key.
    every: float
    trusted: bool = False  # an operator gave its address, so that may be a private one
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
class StoredSettings:
    """What the stores keep as a story's `config`: its settings, and how it has been filed."""

    settings: Settings
    rules: int  # the version of the rules that its articles are filed by
    refiling: bool = False  # some may still be filed the old way
    # Its articles' texts: kept, being dropped, or gone, so that its days keep only their digests.
    stage: Literal["open", "closing", "closed"] = "open"
    importing: str = ""  # the checksum of the file that it is being made from, unseen by readers
    filling: BackfillProgress | None = None  # stays if the filling is cut short
    feeds: tuple[StoredFeed, ...] = ()
    bans_near_copies: bool = True  # its bans and rejections are older than the rule for copies
    due: float | None = None  # when to rank it again, for an article that is dated ahead
    closed: bool = False  # it takes no new article, as one without its texts never does
    edits: int = 0  # how many are in force

    def with_log(self, log: DecisionLog) -> "StoredSettings":
        """With what it copies from the log, for the steps that do not read that."""
        settings = replace(self.settings, bans=log.bans)
        return replace(self, settings=settings, edits=len(log.standalone_edits))


@dataclass(frozen=True, slots=True)
class StoryHead:
    """A story's settings and counters, which every step reads first."""

    story: str
    counter: int = 0
    epoch: int = 0  # raised by deletion
    generation: int = 0  # raised by deletion, by a change of config, and by each decision
    config: StoredSettings | None = None  # None before its first change, and once deleted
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
    # The least number for its next revision, if subscribers hold one that the store has lost.
    revision_floor: int = 0
    news_at: float | None = None  # the arrival of its latest article or correction
    decisions: int = 0  # the length of its log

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
        """False while they are being dropped, when its days can still be summarised."""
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
class ArticleChange:
    """Replace what is stored for an article, provided that it is still what was `read`."""

    article_id: str
    read: StoredArticle
    versions: ArticleVersions
    excerpts: dict[PeriodKey, Excerpt] | None  # None keeps the ones it has
    routed: bool = False
    is_news: bool = False  # as filing again, restoring and retracting are not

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
    changed: list[str] | None = None  # the articles that these are all of; None for every article


@dataclass(frozen=True, slots=True)
class StorySnapshot:
    """What changed in a story since a reader last looked, as of `head.counter`."""

    head: StoryHead
    whole: bool  # what the reader held is void, and this is everything
    digests: list[DayDigest]
    months: dict[PeriodKey, list[Excerpt]]
    dirty: list[date]
    decisions: list[Decision]


@dataclass(frozen=True, slots=True)
class StoryHistory:
    """All that a story holds, beside its config, that cannot be made again from its articles."""

    decisions: Sequence[Decision]
    waits: Waits
    revisions: Sequence[Timeline]
    generation: int  # the next decision's id
    delivered: int | None

    def numbers_after(self, head: StoryHead) -> tuple[int, int | None, int]:
        """The story's revision, delivery cursor and revision floor once it has this history."""
        revision = max([head.revision, *(each.revision for each in self.revisions)])
        cursors = [each for each in (head.delivered, self.delivered) if each is not None]
        # Subscribers hold the very revision that has been brought back.
        is_restored = head.revision < revision == head.revision_floor - 1
        return revision, max(cursors, default=None), 0 if is_restored else head.revision_floor


def new_mark() -> str:
    return secrets.token_hex(4)


class Store(Protocol):
    @property
    def wire(self) -> WireStore: ...

    @property
    def tokens(self) -> KeyValueTable[Token]:
        """Every token that was ever made, by the hash of its secret."""

    @property
    def sessions(self) -> KeyValueTable[Session]:
        """The browsers that are signed in, by the hash of their cookie."""

    @property
    def under_approval(self) -> KeyValueTable[bool]:
        """The names of deleted or lost stories that must come back under approval."""

    @property
    def archives(self) -> KeyValueTable[bool]:
        """The paths of the archives that have been used with it, which an erasure must reach."""

    @property
    def rejections(self) -> KeyValueTable[RejectionCounts]:
        """By story."""

    @property
    def dismissals(self) -> KeyValueTable[float]:
        """For a worker or a kind of trouble, up to when an operator has dismissed it."""

    def close(self) -> None: ...

    def heads(self) -> list[StoryHead]:
        """Every story that was ever written to, deleted ones too, in order of name."""

    def head(self, story: str) -> StoryHead: ...

    def configure(
        self,
        read: StoryHead,
        config: StoredSettings,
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

    def rewrite(self, read: StoryHead, config: StoredSettings, history: StoryHistory) -> bool:
        """Replace the config and history, if the generation and revision are unchanged.

        The generation, revision number and cursor only go forward. Every reader's copy becomes
        void. A config whose texts are gone drops the days' excerpts, and leaves no day dirty.
        """

    def raise_revision_floor(self, read: StoryHead, revision: int, *, at_once: bool) -> None:
        """Have the next ranking make a revision this high, unless one was recorded since `read`.

        With `at_once` the story counts as changed, so that ranking is due.
        """

    def purge(self, *, erasing: bool = False) -> None:
        """Give back the space of what was deleted. If `erasing`, leave none of it on disk."""

    def article_ids(self, story: str, *, names: bool = False) -> list[str]:
        """With `names`, those of the records for guids and links too, which start with a space."""

    def articles(self, story: str, ids: Sequence[str]) -> list[StoredArticle]:
        """What is stored for each id; for an unknown one, a blank."""

    def file(self, read: StoryHead, changes: Sequence[ArticleChange], arrived: float) -> list[bool]:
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

    def snapshot(self, since: StoryHead) -> StorySnapshot:
        """The digests, months and decisions that are new since that head; all, if it is void."""

    def record_ranking(
        self, read: StoryHead, revision: Timeline | None, at: float, waits: Waits | None = None
    ) -> bool:
        """Note `read.counter` as ranked, append any revision and replace the waits, unless a
        ranking as new has been recorded, or the revision, its floor or the epoch has changed."""

    def waits(self, story: str) -> Waits: ...

    def revisions(self, story: str, first: int, last: int) -> list[Timeline]:
        """Those still kept in that range, inclusive, in order."""

    def mark_delivered(self, story: str, revision: int) -> None:
        """Move the cursor forward. From the first call on, revisions past it are never dropped."""

    def put_heartbeat(self, heartbeat: Heartbeat) -> None:
        """Replace the worker's heartbeat."""

    def drop_heartbeat(self, worker: str) -> None: ...

    def heartbeats(self) -> list[Heartbeat]: ...
