"""The terminal: results on standard output; progress and warnings on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import typer

from storysofar.consumers.steps.report import Report
from storysofar.engine.domain.article import Arrival, Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.timeline import DayLog, Timeline
from storysofar.engine.queries.hints import hint_for
from storysofar.formats.exports import export
from storysofar.formats.inputs import list_files, read_file
from storysofar.formats.limits import LISTED_REJECTIONS
from storysofar.formats.options import DEFAULTS, ReadOptions
from storysofar.formats.wording import abridged, counted, printable

if TYPE_CHECKING:
    from rich.progress import Progress

# Lines longer than this are tiring to read, however wide the window.
MAX_WIDTH = 110
# Each note on how a record was read is given once, and only the first few. `check` gives them all.
MOST_NOTES = 5


class Reading:
    """One pass over a command's inputs, with a progress bar and warnings of bad records."""

    def __init__(
        self, inputs: Iterable[Path], options: ReadOptions = DEFAULTS, *, progress: bool = True
    ) -> None:
        self._files = list_files(inputs)
        self._options = options
        self._progress = progress and sys.stderr.isatty()
        self.rejections: list[Rejection] = []
        self._before_file = 0

    def __iter__(self) -> Iterator[Arrival]:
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

    def completed(self, report: Report) -> Report:
        """With all the rejections: those of the reading, and those that came later."""
        for rejection in report.rejections:
            self.skip(rejection)
        return replace(report, rejections=self.rejections)

    def finish(self, strict: bool) -> None:
        if strict and self.rejections:
            raise typer.Exit(1)

    def _records(self) -> Iterator[Arrival | Rejection]:
        size = sum(file.stat().st_size for file in self._files if file.is_file())
        with _bar(shown=self._progress) as bar:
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


def tally(report: Report) -> str:
    counts = report.counts() | {
        "duplicates": report.duplicates - report.stale,
        "stale": report.stale,
    }
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def warn_of_rejections(report: Report) -> None:
    for rejection in (listed := abridged(report.rejections)):
        warn(f"skipped {rejection}")
    if unlisted := report.rejected - len(listed):
        warn(f"skipped {unlisted:,} more")


def warn_of_misses(report: Report) -> None:
    if report.stale:
        warn(f"{counted(report.stale, 'record')} lost to a later version or a retraction")
    for id in report.warnings().get("not_found", ()):
        warn(f"the retraction of {id!r} matched no article; it holds if one comes")
    for id, why in islice(report.no_sentence.items(), MOST_NOTES):
        warn(f"note: {id!r} gives no sentence, because {why}")
    if (more := len(report.no_sentence) - MOST_NOTES) > 0:
        warn(f"note: {more:,} more give no sentence; `storysofar check` groups them by cause")


def warn_of_query(query: str | None) -> None:
    if hint := hint_for(query):
        warn(f"note: {hint}")


@contextmanager
def progress_of(work: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes how much is done, and how much there is."""
    with _bar(shown=sys.stderr.isatty()) as bar:
        task = bar.add_task(work, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _bar(*, shown: bool) -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not shown, redirect_stdout=False)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def write(result: Timeline | DayLog, format: str) -> None:
    if format != "text":
        print(export(result, format), end="", flush=True)
        return
    from rich.console import Console

    from storysofar.formats.terminal import render, render_log

    console = Console()
    laid_out = render_log(result) if isinstance(result, DayLog) else render(result)
    console.print(laid_out, width=min(console.width, MAX_WIDTH))


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value)))


def print_list(items: object, lines: Iterable[str], if_none: str, *, as_json: bool) -> None:
    if as_json:
        print_json(items)
    else:
        print("\n".join(lines) or if_none)
