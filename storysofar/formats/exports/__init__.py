"""The export formats. The same timeline always gives the same text.

To add a format, write a module here with `write` and perhaps `write_log`, as `markdown.py` does,
and add a line to `EXPORTS`. `docs/contributors/changing.md` has all the steps.
`labels.py`, `blog_posts.py` and `alert_text.py` are not formats, but hold what several share.
"""

from collections.abc import Callable
from dataclasses import dataclass

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.timeline_types import DayLog, Timeline
from storysofar.formats.exports import atom, csv, html, json, jsonld, markdown, tilse, timelinejs


@dataclass(frozen=True, slots=True)
class ExportFormat:
    media_type: str
    write: Callable[[Timeline], str]
    label: str  # its name in the story page's menu
    suffix: str  # of a downloaded file
    write_log: Callable[[DayLog], str] | None = None  # None if it cannot hold a day's log
    # What a saved file starts with. Excel reads a CSV as UTF-8 only if it has a byte order mark.
    signature: str = ""


# By the name that `--format` and `?format=` take.
EXPORTS: dict[str, ExportFormat] = {
    "json": ExportFormat("application/json", json.write, "JSON", "json", json.write),
    "tilse": ExportFormat("text/plain", tilse.write, "tilse", "txt"),
    "markdown": ExportFormat("text/markdown", markdown.write, "Markdown", "md", markdown.write_log),
    "csv": ExportFormat("text/csv", csv.write, "CSV", "csv", csv.write_log, "\ufeff"),
    "html": ExportFormat("text/html", html.write, "Web page", "html"),
    "timelinejs": ExportFormat(
        "application/json", timelinejs.write, "TimelineJS", "timelinejs.json"
    ),
    "atom": ExportFormat("application/atom+xml", atom.write, "Atom", "atom"),
    "jsonld": ExportFormat("application/ld+json", jsonld.write, "JSON-LD", "jsonld"),
}


def export_named(format: str) -> ExportFormat:
    if format not in EXPORTS:
        raise InvalidSetting(f"unknown format {format!r}; choose from {', '.join(EXPORTS)}")
    return EXPORTS[format]


def export(result: Timeline | DayLog, format: str) -> str:
    chosen = export_named(format)
    if isinstance(result, Timeline):
        return chosen.write(result)
    if chosen.write_log is None:
        names = ", ".join(name for name, each in EXPORTS.items() if each.write_log)
        raise InvalidSetting(f"a day's log has no {format} form; choose from {names}")
    return chosen.write_log(result)
