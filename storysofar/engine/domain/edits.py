"""What editors have decided about a story. Edits are settings, so they outlive recomputation."""

import datetime as dt
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.timeline import Quote

Kind = Literal["pin", "hide", "write", "reword", "ban-sentence", "ban-source"]


@dataclass(frozen=True, slots=True)
class Edit:
    id: int
    kind: Kind
    day: dt.date | None = None
    text: str = ""  # the editor's words, or the sentence or source that is banned
    credits: tuple[Quote, ...] = ()  # the articles that the editor's words rest on

    def quote(self, retracted: Container[str]) -> Quote:
        credit = self.credits[0] if self.credits else Quote("", "", None, None, "")
        flagged = any(each.article_id in retracted for each in self.credits)
        return replace(credit, text=self.text, edited=True, source_retracted=flagged, dates=())


@dataclass(frozen=True, slots=True)
class LogEntry:
    at: str
    by: str
    action: Literal["made", "undone"]
    edit: Edit


@dataclass(frozen=True, slots=True)
class Bans:
    """Applied before summarising, so what is banned neither appears nor votes."""

    sentences: frozenset[str] = frozenset()
    sources: frozenset[str] = frozenset()

    def apply(self, excerpts: Iterable[Excerpt]) -> Iterator[Excerpt]:
        for excerpt in excerpts:
            if self.sources and (excerpt.source or "").casefold() in self.sources:
                continue
            if self.sentences:
                kept = (s for s in excerpt.sentences if _wording(s.text) not in self.sentences)
                banned = excerpt.title and _wording(excerpt.title.text) in self.sentences
                title = None if banned else excerpt.title
                excerpt = replace(excerpt, sentences=tuple(kept), title=title)
            yield excerpt


@dataclass(frozen=True, slots=True)
class Rulings:
    """Applied at selection. Where edits of one day conflict, the later one wins."""

    hidden: frozenset[dt.date]
    pinned: frozenset[dt.date]
    written: dict[dt.date, Edit]


def bans(edits: tuple[Edit, ...]) -> Bans:
    return Bans(
        frozenset(_wording(edit.text) for edit in edits if edit.kind == "ban-sentence"),
        frozenset(edit.text.casefold() for edit in edits if edit.kind == "ban-source"),
    )


def rulings(edits: tuple[Edit, ...]) -> Rulings:
    last = {edit.day: edit.kind for edit in edits if edit.day}
    hidden = frozenset(day for day, kind in last.items() if kind == "hide")
    written = {e.day: e for e in edits if e.day and e.text and e.day not in hidden}
    return Rulings(hidden, frozenset(last) - hidden, written)


def _wording(text: str) -> str:
    """Outlets differ in quotation marks and capitals; a ban should not."""
    return " ".join(re.findall(r"\w+", text.casefold()))
