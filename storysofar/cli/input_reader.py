"""Reading a command's files of articles."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer

from storysofar.cli.console import MAX_NOTES, progress_bar, warn
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.formats.display_text import counted
from storysofar.formats.input_limits import LISTED_REJECTIONS
from storysofar.formats.input_reading import list_files, read_file
from storysofar.formats.read_options import ReadOptions


class InputReader:
    """One pass over a command's inputs, with a progress bar and warnings of bad records."""

    def __init__(
        self, inputs: Iterable[Path], options: ReadOptions, *, progress: bool = True
    ) -> None:
        self._files = list_files(inputs)
        self._options = options
        self._progress = progress
        self.rejections: list[Rejection] = []
        self._rejections_before_file = 0

    def __iter__(self) -> Iterator[IncomingRecord]:
        usable, noted = False, set[str]()
        for record in self._records():
            if isinstance(record, Rejection):
                self.skip(record)
            else:
                usable = True
                if record.note and record.note not in noted and len(noted) < MAX_NOTES:
                    noted.add(record.note)
                    warn(f"note: {record.origin}: {record.note}")
                yield record
        if not usable:
            found = counted(len(self.rejections), "record")
            raise UnusableInput(f"no usable record in the input ({found} skipped)")

    def skip(self, rejection: Rejection) -> None:
        self.rejections.append(rejection)
        if len(self.rejections) - self._rejections_before_file < LISTED_REJECTIONS:
            warn(f"skipped {rejection}")

    def with_all_rejections(self, report: IngestReport) -> IngestReport:
        """The report, with the records that were rejected while reading added to its own."""
        for rejection in report.rejections:
            self.skip(rejection)
        return replace(report, rejections=self.rejections)

    def finish(self, strict: bool) -> None:
        """Exit with status 1 if `strict` and any record was skipped."""
        if strict and self.rejections:
            raise typer.Exit(1)

    def _records(self) -> Iterator[IncomingRecord | Rejection]:
        size = sum(file.stat().st_size for file in self._files if file.is_file())
        with progress_bar(wanted=self._progress) as bar:
            task = bar.add_task("Reading articles", total=size)
            for file in self._files:
                yield from read_file(file, partial(bar.wrap_file, task_id=task), self._options)
                first_unlisted = self._rejections_before_file + LISTED_REJECTIONS - 1
                unlisted = self.rejections[first_unlisted:]
                if (more := len(unlisted) - 1) > 0:
                    warn(f"skipped {more:,} more; `storysofar check` groups them by cause")
                if unlisted:  # The last may say why the reading ended.
                    warn(f"skipped {unlisted[-1]}")
                self._rejections_before_file = len(self.rejections)
