"""Calling the roll: which workers are there, and which of those that have gone are missed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from storysofar.state.heartbeat import HEARTBEAT_SECONDS, Heartbeat

# A worker that has missed this many seconds of heartbeats is taken for dead.
SILENT_SECONDS = 4 * HEARTBEAT_SECONDS

State = Literal["working", "stuck", "silent", "stopped"]

_DUTIES = {
    "publishing": "publishes timelines",
    "delivering": "delivers revisions to Kafka",
    "consuming": "consumes articles from Kafka",
    "serving": "serves pages",
}


@dataclass(frozen=True, slots=True)
class Roll:
    now: float
    everyone: Sequence[Heartbeat]
    live: list[Heartbeat]
    # For each worker that died and was not replaced, or that left work undone: that work, in words.
    missed: dict[str, list[str]]
    dismissed: Mapping[str, float]

    def state(self, beat: Heartbeat) -> State:
        return _state(beat, self.now)


def call_roll(everyone: Sequence[Heartbeat], dismissed: Mapping[str, float], now: float) -> Roll:
    live = [beat for beat in everyone if _state(beat, now) in ("working", "stuck")]
    gone = [beat for beat in everyone if _state(beat, now) in ("silent", "stopped")]
    newest = {beat.role: beat.started for beat in sorted(everyone, key=lambda beat: beat.started)}
    taken = {key for beat in live for key, _ in _work(beat)}
    missed = {}
    # Work that no one does is put down to the last worker that did it.
    for beat in sorted(gone, key=lambda beat: -beat.at):
        left = {key: words for key, words in _work(beat) if key not in taken}
        taken.update(left)
        is_unreplaced = not beat.stopped and newest[beat.role] <= beat.at
        if (left or is_unreplaced) and dismissed.get(beat.worker, 0) < beat.at:
            missed[beat.worker] = list(left.values())
    return Roll(now, everyone, live, missed, dismissed)


def _state(beat: Heartbeat, now: float) -> State:
    if beat.stopped:
        return "stopped"
    return "silent" if now - beat.at > SILENT_SECONDS else "stuck" if beat.problems else "working"


def _work(beat: Heartbeat) -> Iterator[tuple[str, str]]:
    yield from ((duty, _DUTIES.get(duty, f"is {duty}")) for duty in beat.duties)
    # Every server polls the stored feeds.
    yield from ((each.key, f"polls {each.feed}") for each in beat.feeds if not each.stored)
