"""What editors have decided about a story. Edits are settings, so they outlive recomputation."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from storysofar.engine.domain.timeline import Quote, recast

Kind = Literal[
    "pin",
    "hide",
    "write",
    "reword",
    "pick",
    "reword-line",
    "ban-sentence",
    "ban-source",
    "post",
    "key-point",
]
# These are only ever in a story's log. What they decided is kept with their days.
Verdict = Literal["approve", "reject"]

# Why an article no longer bears out a quote.
Doubt = Literal["retracted", "corrected"]
# Looks at the quotes' articles as they now stand, and gives those that are in doubt.
Check = Callable[[Iterable[Quote]], Mapping[Quote, Doubt]]

_WORD = re.compile(r"\w+")
# Soft hyphens and the like change how a word is set, and not which word it is.
_UNSEEN = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")


@dataclass(frozen=True, slots=True)
class Credit(Quote):
    """The sentence that an editor saw or, with no text, a whole article."""

    version: str = ""  # of the article, when the edit was made


@dataclass(frozen=True, slots=True)
class Edit:
    id: int
    kind: Kind | Verdict
    day: dt.date | None = None
    text: str = ""  # the editor's words, or the sentence or source that is banned or pinned
    credits: tuple[Credit, ...] = ()  # what the editor's words rest on
    at: str | None = None  # a post's time
    replaces: str = ""  # the sentence that is reworded, as its article has it
    # What its editor should know: that readers do not see it, say. It is worked out, never saved.
    note: str = field(default="", compare=False)

    @property
    def sets_entry(self) -> bool:
        return self.kind in ("write", "reword", "pick")

    @property
    def is_typed(self) -> bool:
        """Whether its text is an entry or a post in the editor's own words."""
        return self.kind in ("write", "reword", "post")

    def quote(self) -> Quote:
        """The editor's words, under the first credit."""
        credit = self.credits[0] if self.credits else Credit("", "", None, None, "")
        if self.at:
            credit = replace(credit, published=self.at, updated=None)
        return recast(credit, Quote, text=self.text, edited=True, also=(), dates=())


@dataclass(frozen=True, slots=True)
class LogEntry:
    at: str
    by: str
    action: Literal["made", "undone"]
    edit: Edit


@dataclass(frozen=True, slots=True)
class EditHistory:
    in_force: tuple[Edit, ...]
    flagged: tuple[int, ...]  # the ids of those that rest on a retracted article
    log: tuple[LogEntry, ...]
    attention: tuple[int, ...]  # those that have come down, or may be wrong; the note says why


@dataclass(frozen=True, slots=True)
class Bans:
    sentences: frozenset[str] = frozenset()
    sources: frozenset[str] = frozenset()

    def bars(self, source: str | None) -> bool:
        return (source or "").casefold() in self.sources


def bans(edits: tuple[Edit, ...]) -> Bans:
    return Bans(
        frozenset(edit.text for edit in edits if edit.kind == "ban-sentence"),
        frozenset(edit.text.casefold() for edit in edits if edit.kind == "ban-source"),
    )


def no_doubts(_: Iterable[Quote]) -> Mapping[Quote, Doubt]:
    return {}


@lru_cache(maxsize=8_192)
def wording(text: str) -> str:
    """Outlets differ in quotation marks and capitals; an edit should not."""
    return " ".join(_WORD.findall(as_seen(text).casefold()))


def as_seen(text: str) -> str:
    return _UNSEEN.sub("", text)
