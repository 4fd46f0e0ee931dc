"""Reporting a command's run as a heartbeat, so that a failing cron job shows on /ops too."""

import time
from contextlib import suppress

from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.errors import StorysofarError
from storysofar.state.heartbeat_types import Heartbeat, MinuteCounts, with_minute
from storysofar.state.store_protocol import Store


def minute_counts(report: IngestReport) -> MinuteCounts:
    articles = report.accepted + report.updated + report.retracted
    return MinuteCounts(
        int(time.time() // 60), articles, sum(report.counts().values()), report.rejected
    )


def note_run(store: Store, name: str, command: str, report: IngestReport) -> None:
    """Store the run as a stopped worker's heartbeat, adding its counts to earlier runs'."""
    with suppress(StorysofarError):
        earlier = next((beat.minutes for beat in store.heartbeats() if beat.worker == name), ())
        minutes = with_minute(earlier, minute_counts(report))
        store.put_heartbeat(Heartbeat(name, command, time.time(), stopped=True, minutes=minutes))
