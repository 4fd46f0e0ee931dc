"""Ingesting a command's inputs so that the run and its rejections show on the operations page."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain

from storysofar.cli.input_reader import InputReader
from storysofar.consumers.monitoring.command_heartbeat import note_run
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.rejection_counting import NO_STORY, note_rejections, sent_by
from storysofar.engine.domain.errors import StorysofarError, UnusableInput
from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.state import open_store
from storysofar.state.store_protocol import Store


@dataclass(frozen=True, slots=True)
class TrackedIngest:
    reader: InputReader
    command: str
    story: str = NO_STORY

    @property
    def sender(self) -> str:
        return f"{self.command} on {socket.gethostname()}"

    @contextmanager
    def store_and_records(self, url: str) -> Iterator[tuple[Store, Iterator[IncomingRecord]]]:
        """Open the store and start reading. If no record is usable, no store is created."""
        records = sent_by(self.sender, self.reader)
        try:
            first = next(records)
        except UnusableInput:
            with suppress(StorysofarError), closing(open_store(url, create=False)) as store:
                self.record_run(store, IngestReport())
            raise
        with closing(open_store(url)) as store:
            yield store, chain([first], records)

    def record_run(self, store: Store, report: IngestReport) -> IngestReport:
        """Save the run and the reader's rejections in the store, and return the full report."""
        note_rejections(store, sent_by(self.sender, self.reader.rejections), self.story)
        report = self.reader.with_all_rejections(report)
        note_run(store, self.sender, self.command, report)
        return report
