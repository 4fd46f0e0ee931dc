"""Feeding a command's inputs to a store, where operators can see what became of them."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain

from storysofar.cli.input_reader import InputReader
from storysofar.consumers.monitoring.command_runs import note_run
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.rejections import NO_STORY, note_rejections, sent_by
from storysofar.engine.domain.article import IncomingRecord
from storysofar.engine.domain.errors import StorysofarError, UnusableInput
from storysofar.state import open_store
from storysofar.state.store import Store


@dataclass(frozen=True, slots=True)
class TrackedIngest:
    reading: InputReader
    command: str
    story: str = NO_STORY

    @property
    def sender(self) -> str:
        return f"{self.command} on {socket.gethostname()}"

    @contextmanager
    def into(self, url: str) -> Iterator[tuple[Store, Iterator[IncomingRecord]]]:
        """Input with nothing usable makes no store and changes no story."""
        records = sent_by(self.sender, self.reading)
        try:
            first = next(records)
        except UnusableInput:
            with suppress(StorysofarError), closing(open_store(url, create=False)) as store:
                self.noted(store, IngestReport())
            raise
        with closing(open_store(url)) as store:
            yield store, chain([first], records)

    def noted(self, store: Store, report: IngestReport) -> IngestReport:
        """The report with the reading's rejections too, which the store has yet to hear of."""
        note_rejections(store, sent_by(self.sender, self.reading.rejections), self.story)
        note_run(store, self.sender, self.command, report := self.reading.completed(report))
        return report
