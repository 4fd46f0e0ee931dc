"""Writing a timeline for other programs. The same timeline always gives the same text."""

from collections.abc import Callable
from dataclasses import dataclass

from storysofar.engine.domain.timeline import Timeline
from storysofar.formats.exports import atom, csv, html, json, jsonld, markdown, tilse, timelinejs


@dataclass(frozen=True, slots=True)
class Export:
    media_type: str
    write: Callable[[Timeline], str]


EXPORTS: dict[str, Export] = {
    "json": Export("application/json", json.write),
    "tilse": Export("text/plain", tilse.write),
    "markdown": Export("text/markdown", markdown.write),
    "csv": Export("text/csv", csv.write),
    "html": Export("text/html", html.write),
    "timelinejs": Export("application/json", timelinejs.write),
    "atom": Export("application/atom+xml", atom.write),
    "jsonld": Export("application/ld+json", jsonld.write),
}
