"""Working out from heartbeats which workers are alive, and which that have gone are missed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from storysofar.state.heartbeat_types import HEARTBEAT_SECONDS, Heartbeat

# A worker that has missed this many seconds of heartbeats is taken for dead.
SILENT_SECONDS = 4 * HEARTBEAT_SECONDS

WorkerState = Literal["working", "stuck", "silent", "stopped"]

_DUTIES = {
    "publishing": "publishes timelines",
    "delivering": "delivers revisions to Kafka",
    "consuming": "consumes articles from Kafka",
    "serving": "serves pages",
}


@dataclass(frozen=True, slots=True)
class WorkerLiveness:
    now: float
    everyone: Sequence[Heartbeat]
    live: list[Heartbeat]
    # For each worker that died and was not replaced, or that left work undone: that work, in words.
    missed: dict[str, list[str]]
    dismissed: Mapping[str, float]
    states: dict[str, WorkerState]

    @property
    def has_server(self) -> bool:
        return any("serving" in beat.duties for beat in self.live)


def find_presence(
    beats: Iterable[Heartbeat], dismissed: Mapping[str, float], now: float
) -> WorkerLiveness:
    """Of two heartbeats from one worker, the one that is given last counts."""
    everyone = list({beat.worker: beat for beat in beats}.values())
    outages = [beat.outage for beat in everyone if beat.outage]
    states = {beat.worker: _state(beat, outages, now) for beat in everyone}
    live = [beat for beat in everyone if states[beat.worker] in ("working", "stuck")]
    gone = [beat for beat in everyone if states[beat.worker] in ("silent", "stopped")]
    newest = {beat.role: beat.started for beat in sorted(everyone, key=lambda beat: beat.started)}
    taken = {key for beat in live for key, _ in _work(beat)}
    missed = {}
    # Work that no one does is put down to the last worker that did it.
    for beat in sorted(gone, key=lambda beat: -beat.at):
        done = taken | _readded_feeds(beat, everyone)
        left = {key: words for key, words in _work(beat) if key not in done}
        taken.update(left)
        is_unreplaced = not beat.stopped and newest[beat.role] <= beat.at
        if (left or is_unreplaced) and dismissed.get(beat.worker, 0) < beat.at:
            missed[beat.worker] = list(left.values())
    return WorkerLiveness(now, everyone, live, missed, dismissed, states)


def _state(beat: Heartbeat, outages: Sequence[tuple[float, float]], now: float) -> WorkerState:
    if beat.stopped:
        return "stopped"
    # A worker that was alive when the store failed could write no heartbeat until it was back.
    due = max([beat.at, *(end for start, end in outages if start - beat.at < SILENT_SECONDS)])
    return "silent" if now - due > SILENT_SECONDS else "stuck" if beat.problems else "working"


def _readded_feeds(gone: Heartbeat, everyone: Sequence[Heartbeat]) -> set[str]:
    """The keys of its feeds that are now polled with another query string, such as a new key."""
    if all(feed.stored for feed in gone.feeds):
        return set()
    old = {feed.key for beat in everyone if beat.started <= gone.at for feed in beat.feeds}
    new = {(f.feed, f.story) for beat in everyone for f in beat.feeds if f.key not in old}
    return {feed.key for feed in gone.feeds if (feed.feed, feed.story) in new}


def _work(beat: Heartbeat) -> Iterator[tuple[str, str]]:
    """Each thing that the worker does, as a key and in words."""
    yield from ((duty, _DUTIES.get(duty, f"is {duty}")) for duty in beat.duties)
    # Every server polls the stored feeds.
    yield from ((each.key, f"polls {each.feed}") for each in beat.feeds if not each.stored)
