"""Counting a command's records with the workers', so that a failing cron job shows too."""

import time
from contextlib import suppress

from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.errors import StorysofarError
from storysofar.state.heartbeat import Heartbeat, MinuteCounts, with_minute
from storysofar.state.store import Store


def minute_of(report: IngestReport) -> MinuteCounts:
    articles = report.accepted + report.updated + report.retracted
    return MinuteCounts(
        int(time.time() // 60), articles, sum(report.counts().values()), report.rejected
    )


def note_run(store: Store, name: str, command: str, report: IngestReport) -> None:
    """As the last heartbeat of a worker that has stopped. Each run adds to the one before."""
    with suppress(StorysofarError):
        earlier = next((beat.minutes for beat in store.heartbeats() if beat.worker == name), ())
        minutes = with_minute(earlier, minute_of(report))
        store.put_heartbeat(Heartbeat(name, command, time.time(), stopped=True, minutes=minutes))
