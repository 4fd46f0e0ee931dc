"""Reading a command's files of articles."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer

from storysofar.cli.console import MOST_NOTES, progress_bar, warn
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.article import IncomingRecord, Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.display_text import counted
from storysofar.formats.inputs import list_files, read_file
from storysofar.formats.limits import LISTED_REJECTIONS
from storysofar.formats.read_options import DEFAULTS, ReadOptions


class InputReader:
    """One pass over a command's inputs, with a progress bar and warnings of bad records."""

    def __init__(
        self, inputs: Iterable[Path], options: ReadOptions = DEFAULTS, *, progress: bool = True
    ) -> None:
        self._files = list_files(inputs)
        self._options = options
        self._progress = progress and sys.stderr.isatty()
        self.rejections: list[Rejection] = []
        self._before_file = 0

    def __iter__(self) -> Iterator[IncomingRecord]:
        usable, noted = False, set[str]()
        for record in self._records():
            if isinstance(record, Rejection):
                self.skip(record)
            else:
                usable = True
                if record.note and record.note not in noted and len(noted) < MOST_NOTES:
                    noted.add(record.note)
                    warn(f"note: {record.origin}: {record.note}")
                yield record
        if not usable:
            found = counted(len(self.rejections), "record")
            raise UnusableInput(f"no usable record in the input ({found} skipped)")

    def skip(self, rejection: Rejection) -> None:
        self.rejections.append(rejection)
        if len(self.rejections) - self._before_file < LISTED_REJECTIONS:
            warn(f"skipped {rejection}")

    def completed(self, report: IngestReport) -> IngestReport:
        """With all the rejections: those of the reading, and those that came later."""
        for rejection in report.rejections:
            self.skip(rejection)
        return replace(report, rejections=self.rejections)

    def finish(self, strict: bool) -> None:
        if strict and self.rejections:
            raise typer.Exit(1)

    def _records(self) -> Iterator[IncomingRecord | Rejection]:
        size = sum(file.stat().st_size for file in self._files if file.is_file())
        with progress_bar(shown=self._progress) as bar:
            task = bar.add_task("Reading articles", total=size)
            for file in self._files:
                yield from read_file(file, partial(bar.wrap_file, task_id=task), self._options)
                if held := self.rejections[self._before_file + LISTED_REJECTIONS - 1 :]:
                    warn_of_rest(held)
                self._before_file = len(self.rejections)


def warn_of_rest(rejections: Sequence[Rejection]) -> None:
    """Only the last is spelt out, since it may say that the reading ended there."""
    if len(rejections) > 1:
        warn(f"skipped {len(rejections) - 1:,} more; `storysofar check` groups them by cause")
    warn(f"skipped {rejections[-1]}")
