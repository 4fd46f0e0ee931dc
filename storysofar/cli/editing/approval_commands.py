"""`storysofar edit pending`, `approve` and `reject`."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from typer import Argument, Option

from storysofar.api import Stories
from storysofar.cli import shared_options as o
from storysofar.cli.console import ask, is_interactive, print_json, warn
from storysofar.engine.domain.errors import InvalidSetting, NotFound, UnusableInput
from storysofar.engine.domain.proposal_types import Proposal, QueuePart, VerdictResult, in_part
from storysofar.engine.domain.settings import parse_day
from storysofar.formats.display_text import counted, days_meant, duration, printable
from storysofar.formats.exports.labels import credit

APPROVAL_IS_OFF = (
    "Nothing waits: approval is off. Turn it on with `stories configure --approval on`."
)

Day = Annotated[str | None, Argument(metavar="[DAY]", show_default=False)]
All = Annotated[bool, Option("--all", help="Everything that waits now.")]
Ids = Annotated[
    list[str] | None, Option("--id", metavar="ID", help="One that `pending` listed. Repeatable.")
]
Only = Annotated[QueuePart | None, Option(help="Entries and key points, or the other log lines.")]
Seen = Annotated[
    Path | None,
    Option(metavar="FILE", help="Choose from this output of `pending --json`, as it was then."),
]


def pending(
    story: o.StoryArgument,
    stories: o.StoredStories,
    day: Day = None,
    rejected: Annotated[bool, Option("--rejected", help="List the rejected instead.")] = False,
    only: Only = None,
    as_json: o.Json = False,
) -> None:
    """List what waits for approval, beside what is live."""
    found = in_part(stories.pending(story, day, rejected=rejected), only)
    if as_json:
        print_json(found)
    elif found or _is_under_approval(stories, story):
        _print_all(found, "rejected" if rejected else "waiting")
    else:
        print(APPROVAL_IS_OFF)


def approve(
    story: o.StoryArgument,
    stories: o.StoredStories,
    day: Day = None,
    everything: All = False,
    ids: Ids = None,
    seen: Seen = None,
    only: Only = None,
    reword: Annotated[
        tuple[str, str] | None,
        Option(metavar="OLD NEW", help="Publish this line in your words, or with none, reject it."),
    ] = None,
    by: o.By = "",
) -> None:
    """Publish what waits: all of it, one day's, or one proposal."""
    chosen = in_part(_chosen(stories, story, day, everything, ids, seen), only)
    if chosen and not (ids or seen) and is_interactive():  # More may have come since `pending`.
        _print_all(chosen, "waiting")
        ask("Publish these?")
    words = dict([reword]) if reword else None
    _report("approved", stories.approve(story, chosen, reword=words, by=by))


def reject(
    story: o.StoryArgument,
    stories: o.StoredStories,
    day: Day = None,
    everything: All = False,
    ids: Ids = None,
    seen: Seen = None,
    only: Only = None,
    by: o.By = "",
) -> None:
    """Turn down what waits, so that it is not proposed again."""
    chosen = in_part(_chosen(stories, story, day, everything, ids, seen), only)
    _report("rejected", stories.reject(story, chosen, by=by))


def _is_under_approval(stories: Stories, story: str) -> bool:
    return any(each.story == story and each.settings["approval"] for each in stories.list_stories())


def _chosen(
    stories: Stories,
    story: str,
    day: str | None,
    everything: bool,
    ids: list[str] | None,
    seen: Path | None,
) -> list[Proposal]:
    if sum(map(bool, (day, everything, ids))) not in (1, not seen):
        raise InvalidSetting("say which: give a DAY, or --id, or --all")
    if seen:
        found = [each for each in _read(seen) if parse_day(day) in (None, each.date)]
    else:
        found = stories.pending(story, day) + (stories.pending(story, rejected=True) if ids else [])
    if unknown := sorted({*(ids or ())} - {each.id for each in found}):
        raise NotFound(
            f"no proposal {unknown[0]!r} waits; if one did, it has changed or been decided"
        )
    return [each for each in found if not ids or each.id in ids]


def _read(path: Path) -> list[Proposal]:
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=list[Proposal])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UnusableInput(
            f"{path} is not the UTF-8 output of `pending --json`: {error}"
        ) from None


def _print_all(proposals: Sequence[Proposal], state: str) -> None:
    for proposal in proposals:
        print(*_describe(proposal), sep="\n", end="\n\n")
    print(f"{counted(len(proposals), 'proposal')} {state}.")


def _report(verdict: str, decided: VerdictResult) -> None:
    _print_all(decided.done, verdict)
    for each in decided.skipped:
        theirs = each.current and f" as {each.current!r}; use reword-line to change that"
        warn(f"{each.proposal.id} was not {verdict}: {each.reason}{theirs}")
    if decided.skipped:
        raise typer.Exit(1)


def _describe(proposal: Proposal) -> Iterator[str]:
    """As a diff: what would go has a minus, and what would come a plus."""
    waited = f", waiting {duration(time.time() - proposal.since)}" if proposal.since else ""
    yield printable(f"{proposal.id}  {proposal.date}  {proposal.what}{waited}")
    if proposal.note:
        yield f"  {proposal.note}"
    for sign, quote, is_headline in proposal.diff():
        words = f"{printable(quote.text)} {days_meant(quote, proposal.date)}".rstrip()
        source = f"  — {credit(quote)}" if credit(quote) else ""
        yield f"  {sign} {'Headline: ' * is_headline}{words}{source}"
