"""A timeline or a log laid out for a terminal. Article text is never read as markup."""

from collections.abc import Iterable
from datetime import date

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from storysofar.engine.domain.timeline import DayLog, Entry, Quote, Timeline
from storysofar.formats.display_text import (
    day_name,
    day_of,
    days_meant,
    printable,
    time_of,
    time_within_day,
    when,
)
from storysofar.formats.exports.labels import (
    NO_DEVELOPMENTS,
    NO_ENTRIES,
    credit,
    key_points,
    log_subtitle,
    notice,
    subtitle,
    title,
)


def render(timeline: Timeline) -> RenderableType:
    heading = Text.assemble((title(timeline), "bold"), (f"  {subtitle(timeline)}", "dim"))
    parts: list[RenderableType] = [heading]

    day = timeline.latest.date
    if points := key_points(timeline):
        parts += _section("Key points", ((when(q, day), [_credited(q, day_of(q))]) for q in points))
    if latest := timeline.latest.sentences:
        parts += _section(
            "Latest", ((time_within_day(q, day), [_credited(q, day_of(q))]) for q in latest)
        )
    if timeline.entries:
        parts += _section("Timeline", map(_row, timeline.entries))
    else:
        parts.append(Text(f"\n{NO_ENTRIES}"))
    if timeline.upcoming:
        parts += _section("Upcoming", map(_row, timeline.upcoming))
    return Group(*parts)


def render_log(log: DayLog) -> RenderableType:
    heading = Text.assemble((day_name(log.date), "bold"), (f"  {log_subtitle(log)}", "dim"))
    if not log.total:
        return Group(heading, Text(f"\n{NO_DEVELOPMENTS}"))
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
    about = f"{credit(quote)} {notice(quote)}".strip()
    meant = days_meant(quote, day)
    notes = (meant and f" {meant}") + (about and f"  — {about}")
    return Text.assemble((printable(quote.text), style), (notes, "dim"))
