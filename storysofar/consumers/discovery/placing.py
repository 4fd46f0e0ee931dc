"""The stage of routing that places each new article in a candidate, and keeps its place current."""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from functools import cache, partial
from statistics import median_low

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.consumers.discovery.shared_finder import DiscoveryChange, SharedFinder
from storysofar.engine.discovery.article_sketch import Sketch, headline_of, sketch_of
from storysofar.engine.discovery.suggestions import is_worth_suggesting, name_for
from storysofar.engine.domain.article_versions import ArticleVersions, apply_item
from storysofar.engine.domain.discovery_types import Candidate, Discovery, Member
from storysofar.engine.domain.errors import StorysofarError
from storysofar.engine.domain.incoming_records import Article, fingerprint, instant
from storysofar.engine.domain.model_protocols import Models
from storysofar.state import codec
from storysofar.state.routing_store import StoryEpoch
from storysofar.state.store_protocol import Store

# The wire's day is the median of this many articles' days, so a misdated one expires nothing.
CLOCK_ARTICLES = 21
# Without its encoder, routing goes on and finds nothing. It tries to get one this often.
ENCODER_RETRY_SECONDS = 600

Sketcher = Callable[[Article], Sketch | None]

_log = logging.getLogger("storysofar")


class ArticlePlacer:
    def __init__(self, store: Store, models: Models, finder: SharedFinder, mode: Discovery) -> None:
        self._store, self._models, self._finder, self._mode = store, models, finder, mode
        self._retry_at = 0.0

    def take(self, arrived: Mapping[str, ArticleVersions]) -> dict[str, StoryEpoch]:
        """Place the articles that the wire has just stored. Returns the stories that want any."""
        followers: dict[str, StoryEpoch] = {}
        for ids in batches(sorted(arrived, key=lambda id: _published(arrived[id])), WRITE_SIZE):
            # The encoder runs before the commit is begun, so that it holds up no other consumer.
            sketch = cache(self._sketch)
            known = {m.headline.article_id: m.version for m in self._store.discovery.members(ids)}
            for id in ids:
                is_wanted = id in known or self._mode != "off"
                if is_wanted and (new := arrived[id].current) and known.get(id) != fingerprint(new):
                    sketch(new)
            followers |= self._finder.change(partial(self._take, ids, sketch))
        return followers

    def _take(
        self, ids: list[str], sketch: Sketcher, change: DiscoveryChange
    ) -> dict[str, StoryEpoch]:
        # The wire is read again within each attempt, and a withdrawal always commits. So an article
        # that another process withdraws meanwhile is either never placed, or is taken out again.
        records = map(codec.routing_record, self._store.wire.read(ids))
        wire = {id: record.versions for id, record in zip(ids, records, strict=True)}
        change.must_commit = any(each.retraction for each in wire.values())
        members, day = change.read(ids), _wire_day(change)
        for id, versions in wire.items():
            if id in members:  # It is read again, since placing another may have moved it.
                _revise(change, change.members.get(id) or members[id], versions, sketch)
            elif self._mode != "off" and versions.current and (new := sketch(versions.current)):
                self._place(change, new, versions)
        if _wire_day(change) != day or change.finder.is_full:
            _expire(change)
        homes = {id: change.candidates[m.candidate] for id, m in change.read(ids).items()}
        return {id: (c.name, c.epoch) for id, c in homes.items() if c.state == "followed"}

    def _place(self, change: DiscoveryChange, sketch: Sketch, versions: ArticleVersions) -> None:
        member, absorbed, _ = change.finder.place(sketch)
        for moved in (each for id in absorbed for each in change.members_of(id)):
            change.keep(replace(moved, candidate=member.candidate, reason="merged"))
        home = change.candidates[member.candidate]
        change.keep(member if home.state == "followed" else replace(member, versions=versions))
        change.days = (*change.days, sketch.headline.day)[-CLOCK_ARTICLES:]
        if home.state == "open" and is_worth_suggesting(home):
            self._suggest(change, home)

    def _suggest(self, change: DiscoveryChange, candidate: Candidate) -> None:
        is_taken = partial(is_name_taken, self._store, change)
        if not candidate.name:
            change.put(candidate := replace(candidate, name=name_for(candidate, is_taken)))
        if self._mode == "follow" and not (head := self._store.head(candidate.name)).config:
            change.put(replace(candidate, state="followed", epoch=head.epoch, unfilled=True))

    def _sketch(self, article: Article) -> Sketch | None:
        if time.monotonic() < self._retry_at:
            return None
        try:
            return sketch_of(article, self._models.embed)
        except StorysofarError as error:
            self._retry_at = time.monotonic() + ENCODER_RETRY_SECONDS
            _log.warning("no stories will be found in the wire: %s", error)
            return None


def is_name_taken(store: Store, change: DiscoveryChange, name: str) -> bool:
    return bool(change.find(name) or store.head(name).config)


def _revise(change: DiscoveryChange, old: Member, wire: ArticleVersions, sketch: Sketcher) -> None:
    """Take in any correction or withdrawal. A corrected article stays in its candidate."""
    versions = apply_item(old.versions or ArticleVersions(), wire)
    if not (article := versions.current):
        if versions.retraction:  # Otherwise the wire has only forgotten its text.
            change.exchange(old, None)
    elif (version := fingerprint(article)) != old.version:
        if not (headline := headline_of(article)):
            change.exchange(old, None)
            return
        held = versions if old.versions else None
        new = replace(old, headline=headline, version=version, shared=(), versions=held)
        if sketched := sketch(article):
            shared = tuple(word for word in old.shared if word in sketched.words.values())
            new = replace(new, profile=change.finder.index.profile_of(sketched), shared=shared)
        change.exchange(old, new)


def _expire(change: DiscoveryChange) -> None:
    for gone in change.finder.expire(_wire_day(change)):
        change.members |= {each.headline.article_id: None for each in change.members_of(gone.id)}


def _wire_day(change: DiscoveryChange) -> date:
    return median_low(change.days) if len(change.days) == CLOCK_ARTICLES else date.min


def _published(versions: ArticleVersions) -> float:
    return instant(versions.current.published) if versions.current else 0
