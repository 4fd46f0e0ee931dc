"""A timeline or a log laid out for a terminal. Article text is never read as markup."""

from collections.abc import Iterable
from datetime import date

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from storysofar.engine.domain.timeline_types import DayLog, Entry, Quote, Timeline
from storysofar.formats.display_text import (
    day_name,
    day_of,
    days_meant,
    time_of,
    words_of,
)
from storysofar.formats.exports import labels


def render(timeline: Timeline) -> RenderableType:
    title = Text.assemble(
        (labels.title(timeline), "bold"), (f"  {labels.subtitle(timeline)}", "dim")
    )
    parts: list[RenderableType] = [title, *map(Text, filter(None, [timeline.standfirst]))]
    for heading, rows in labels.top_sections(timeline).items():
        parts += _section(heading, ((time, [_credited(q, day_of(q))]) for time, q in rows))
    if timeline.entries:
        parts += _section("Timeline", map(_row, timeline.entries))
    else:
        parts.append(Text(f"\n{labels.NO_ENTRIES}"))
    if timeline.upcoming:
        parts += _section("Upcoming", map(_row, timeline.upcoming))
    return Group(*parts)


def render_log(log: DayLog) -> RenderableType:
    heading = Text.assemble((day_name(log.date), "bold"), (f"  {labels.log_subtitle(log)}", "dim"))
    if not log.total:
        return Group(heading, Text(f"\n{labels.NO_DEVELOPMENTS}"))
    rows = ((time_of(each), [_credited(each, log.date)]) for each in log.developments)
    return Group(heading, *_section("Newest first", rows))


def _row(entry: Entry) -> tuple[str, list[Text]]:
    heading = [_credited(entry.headline, entry.date, "bold")] if entry.headline else []
    return day_name(entry.date), heading + [_credited(q, entry.date) for q in entry.sentences]


def _section(name: str, rows: Iterable[tuple[str, list[Text]]]) -> list[RenderableType]:
    table = Table.grid(padding=(0, 2, 1, 0))
    table.add_column(style="bold cyan", width=len("Wed 30 Sep 2024"))
    table.add_column(overflow="fold")
    for label, lines in rows:
        table.add_row(label, Text("\n").join(lines))
    return [Text(), Rule(name, align="left", style="dim"), table]


def _credited(quote: Quote, day: date | None, style: str = "") -> Text:
    about = f"{labels.credit(quote)} {labels.notice(quote)}".strip()
    meant = days_meant(quote, day)
    notes = (meant and f" {meant}") + (about and f"  — {about}")
    return Text.assemble((words_of(quote), style), (notes, "dim"))
