"""What a destination has yet to be told: the alerts between its cursor and the present."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

from storysofar.consumers.discovery.shared_finder import SharedFinder
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.site_settings import site_of
from storysofar.consumers.stories.story_management import settings_of
from storysofar.engine.alerts.withdrawn_lines import WithdrawnLines
from storysofar.engine.domain.alert_types import Alert, LoggedLine, alert_of
from storysofar.engine.domain.discovery_types import Candidate, FoundStory
from storysofar.engine.domain.timeline_types import short_hash
from storysofar.state.delivery_types import (
    ALL_STORIES,
    Cursor,
    Destination,
    PendingMessage,
    StoryCursor,
)
from storysofar.state.store_protocol import Store, StoryHead

# While older proposals still wait, editors are told of new ones no more often than this.
REMINDER_SECONDS = 15 * 60

_START = StoryCursor()


class Contents(NamedTuple):
    alerts: list[Alert]
    cursor: Cursor  # the destination's, once they are delivered


class Outbox:
    def __init__(
        self, store: Store, publisher: Publisher, finder: SharedFinder, own_url: str = ""
    ) -> None:
        """Alerts link to pages under the site's address or, if it has none, under `own_url`."""
        self._store, self._publisher, self._finder = store, publisher, finder
        self._own_url = own_url

    def suggested(self) -> dict[str, Candidate]:
        """The stories that have been found in the wire, by name."""
        return self._finder.change(lambda c: {e.name: e for e in c.candidates.values() if e.name})

    def present(
        self, to: Destination, cursor: Cursor, heads: Mapping[str, StoryHead], now: float
    ) -> Cursor | None:
        """Where the stories that have moved since the cursor stand now; None if nothing has."""
        own = heads.values() if to.story == ALL_STORIES else filter(None, [heads.get(to.story)])
        places = ((head, cursor.stories.get(head.story, _START)) for head in own if head.is_listed)
        moved = {
            head.story: new
            for head, old in places
            if (new := self._present_in(head, to, old, now)) != old
        }
        suggested = tuple(sorted(self.suggested())) if to.gets_suggestions else ()
        has_new = not set(cursor.suggested).issuperset(suggested)
        return Cursor(moved, suggested) if moved or has_new else None

    def contents(self, to: Destination, cursor: Cursor, message: PendingMessage) -> Contents:
        """The message's alerts as they stand now, so that a retry holds nothing withdrawn."""
        alerts, stories = list[Alert](), dict(cursor.stories)
        site = site_of(self._store).url or self._own_url
        for story, until in message.until.stories.items():
            head, since = self._store.head(story), cursor.stories.get(story, _START)
            lines = self._lines(head, to, since)
            due = [each for each in lines if since.alerts < each.number <= until.alerts]
            standing = list(_as_news_for(since, lines, due))
            told = [*standing, *_withdrawn_since_sent(lines, since, until)]
            told.sort(key=lambda line: (line.withdrawal or line).number)
            own = [alert_of(story, line) for line in told]
            own += _notices(head, since, until, message.at) if head.is_listed else []
            alerts += (_with_page(replace(e, title=settings_of(head).title), site) for e in own)
            skipped = _skipped(lines, since, until, [] if message.may_have_arrived else due)
            stories[story] = replace(until, skipped=tuple(skipped - {e.number for e in standing}))
        alerts += (_with_page(each, site) for each in self._suggestions(cursor, message))
        alerts.sort(key=lambda alert: alert.at)
        return Contents(alerts, Cursor(stories, message.until.suggested))

    def _present_in(
        self, head: StoryHead, to: Destination, old: StoryCursor, now: float
    ) -> StoryCursor:
        if to.when != "proposals":
            revision = head.revision if to.when == "revisions" else old.revision
            return replace(old, alerts=head.alerts, revision=revision)
        all_are_new = (head.pending_since or 0) > old.proposals
        if head.pending and (all_are_new or now - old.proposals > REMINDER_SECONDS):
            newest = max(self._store.waits(head.story).values(), default=0)
            return replace(old, proposals=max(now, newest)) if newest > old.proposals else old
        return old

    def _lines(self, head: StoryHead, to: Destination, since: StoryCursor) -> list[LoggedLine]:
        """The story's lines for this destination, once any withdrawal of a new one is published."""

        def logged() -> list[LoggedLine]:
            log = self._store.alert_log(head.story)
            return [each for each in log.lines if to.when in each.audience] if log else []

        lines = logged()
        new = [each for each in lines if each.number > since.alerts]
        if not new or head.counter <= head.ranked:
            return lines
        with self._publisher.edited(head.story) as (_, story):
            if not WithdrawnLines(story).reasons(new):
                return lines
        self._publisher.rank(head.story)
        return logged()

    def _suggestions(self, cursor: Cursor, message: PendingMessage) -> Iterator[Alert]:
        """They quote no headline, which no editor has seen and which may be withdrawn."""
        known, wanted = set(cursor.suggested), set(message.until.suggested)
        for name, candidate in self.suggested().items() if wanted - known else ():
            names = {name, *candidate.former_names}
            if names & wanted and not names & known and candidate.state != "dismissed":
                yield Alert(
                    id=short_hash(("suggestion", candidate.id)),
                    kind="suggestion",
                    story=name,
                    at=message.at,
                    outlets=FoundStory.of(candidate).outlets,
                    count=candidate.size,
                )


def _with_page(alert: Alert, site: str) -> Alert:
    name = quote(alert.story or "", safe="")
    paths = {"suggestion": f"found/{name}", "proposals": f"stories/{name}/edit"}
    return (
        replace(alert, page=f"{site}/{paths.get(alert.kind, f'stories/{name}')}") if site else alert
    )


def _as_news_for(
    since: StoryCursor, lines: list[LoggedLine], due: list[LoggedLine]
) -> Iterator[LoggedLine]:
    """Those that stand. To one who never had the old words, a correction is news or is nothing."""
    by_id = {line.id: line for line in lines}
    for line in (each for each in due if each.quote):
        old = by_id.get(line.corrects or "")
        if not old or since.has_had(old.number):
            yield line
        elif old.number > since.first:
            yield replace(line, kind=old.kind, corrects=old.corrects)


def _withdrawn_since_sent(
    lines: list[LoggedLine], since: StoryCursor, until: StoryCursor
) -> Iterator[LoggedLine]:
    for line in lines:
        gone = line.withdrawal
        if gone and since.alerts < gone.number <= until.alerts and since.has_had(line.number):
            yield line


def _skipped(
    lines: list[LoggedLine], since: StoryCursor, until: StoryCursor, due: list[LoggedLine]
) -> set[int]:
    """The lines that were skipped before or are `due`, and whose withdrawal is still to come."""
    numbers = {*since.skipped, *(line.number for line in due)}
    undecided = (e for e in lines if not e.withdrawal or e.withdrawal.number > until.alerts)
    return numbers.intersection(line.number for line in undecided)


def _notices(head: StoryHead, since: StoryCursor, until: StoryCursor, at: datetime) -> list[Alert]:
    story = head.story
    if until.revision != since.revision:
        id = short_hash((story, "revision", until.revision))
        return [Alert(id=id, kind="revision", story=story, at=at, count=until.revision)]
    if until.proposals != since.proposals and head.pending:
        id = short_hash((story, "proposals", until.proposals))
        return [Alert(id=id, kind="proposals", story=story, at=at, count=head.pending)]
    return []
