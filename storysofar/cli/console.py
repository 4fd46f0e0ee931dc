"""The terminal: results on standard output; progress and warnings on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import msgspec
import typer

from storysofar.consumers.llm.settings import LlmRequest, LlmSettings
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.discovery_types import FoundStory
from storysofar.engine.domain.timeline_types import DayLog, Timeline
from storysofar.engine.queries.query_warnings import hint_for
from storysofar.formats.display_text import abridged, counted, day_name, printable
from storysofar.formats.exports import export

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


NAMED_OUTLETS = 3
# Lines longer than this are tiring to read, however wide the window.
MAX_WIDTH = 110
# Each note on how a record was read is given once, and only the first few. `check` gives them all.
MAX_NOTES = 5


def counts_line(report: IngestReport) -> str:
    """The counts that are not zero, as in "3 accepted, 1 updated"."""
    counts = report.counts() | {
        "duplicates": report.duplicates - report.stale,
        "stale": report.stale,
    }
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def warn_of_rejections(report: IngestReport) -> None:
    for rejection in (listed := abridged(report.rejections)):
        warn(f"skipped {rejection}")
    if unlisted := report.rejected - len(listed):
        warn(f"skipped {unlisted:,} more")


def warn_of_misses(report: IngestReport) -> None:
    """Warn of stale versions, retractions that matched nothing, and articles with no sentence."""
    if report.stale:
        warn(f"{counted(report.stale, 'record')} lost to a later version or a retraction")
    for id in report.warnings().get("not_found", ()):
        warn(f"the retraction of {id!r} matched no article; it holds if one comes")
    for id, why in islice(report.no_sentence.items(), MAX_NOTES):
        warn(f"note: {id!r} gives no sentence, because {why}")
    if (more := len(report.no_sentence) - MAX_NOTES) > 0:
        warn(f"note: {more:,} more give no sentence; `storysofar check` groups them by cause")


def warn_of_query(query: str | None) -> None:
    if hint := hint_for(query):
        warn(f"note: {hint}")


def progress_bar(*, wanted: bool = True) -> "Progress":
    """A progress bar on standard error, which shows only on a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console, shown = Console(stderr=True), wanted and sys.stderr.isatty()
    return Progress(console=console, transient=True, disable=not shown, redirect_stdout=False)


@contextmanager
def asking_with_bar(settings: LlmSettings) -> Iterator[LlmRequest]:
    """A request to the language model, whose progress bar appears with its first question."""
    with ExitStack() as shown:

        @cache
        def start() -> tuple["Progress", "TaskID"]:
            bar = shown.enter_context(progress_bar())
            return bar, bar.add_task("Asking the language model")

        def progress(done: int, total: int) -> None:
            bar, task = start()
            bar.update(task, completed=done, total=total)

        yield LlmRequest(settings, progress)


def found_lines(story: FoundStory) -> str:
    """Its name, size, span and outlets, and under them its title."""
    span = " to ".join(map(day_name, sorted({story.first, story.last}))) if story.size else ""
    more = len(story.outlets) - NAMED_OUTLETS
    outlets = ", ".join(story.outlets[:NAMED_OUTLETS]) + (f" and {more} more" if more > 0 else "")
    facts = "; ".join(filter(None, (counted(story.size, "article"), span, outlets)))
    return f"{printable(f'{story.story}: {facts}')}\n  {printable(story.title)}"


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def is_interactive() -> bool:
    """Whether a person is there to be asked. A script is taken to mean what it says."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> None:
    """End the command unless the answer is yes."""
    typer.confirm(printable(question), abort=True, err=True)


def write(result: Timeline | DayLog, format: str) -> None:
    """Print a timeline or a day's log in an export format, or as "text" for a terminal."""
    if format != "text":
        print(export(result, format), end="", flush=True)
        return
    from rich.console import Console

    from storysofar.formats.terminal_timeline import render, render_log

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
