"""The one check of whether a line, or an editor's work, has been retracted, corrected or banned."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Literal

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.edit_types import Bans, Edit
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.similarity.ban_matching import has_any, is_among, is_banned

SourceChange = Literal["retracted", "corrected"]
Reason = SourceChange | Literal["banned"]
# A function that looks up the quotes' articles, and returns the quotes that no longer match.
SourceCheck = Callable[[list[Quote]], Mapping[Quote, SourceChange]]

_GRAVEST_FIRST: tuple[Reason, ...] = "retracted", "corrected", "banned"


class WithdrawalChecker:
    def __init__(
        self,
        bans: Bans,
        check_sources: SourceCheck,
        stale_lines: Iterable[CandidateLine],
        changed_lines: Collection[CandidateLine],
    ) -> None:
        """Summarising leaves out what is withdrawn, so most lines of the digests need no check.

        `stale_lines` are those of digests that may be out of date, and `changed_lines` those whose
        article is known to have changed.
        """
        self.bans, self._check_sources = bans, check_sources
        self._lines = {*changed_lines, *(c for c in stale_lines if is_banned(c.quote, bans))}
        self._checked: dict[Quote, SourceChange | None] = {}

    @property
    def has_any_line(self) -> bool:
        return bool(self._lines)

    def has_line(self, line: CandidateLine) -> bool:
        """Whether a line of a digest is withdrawn."""
        return bool(self._lines) and line in self._lines  # It is slow to hash.

    def of_sources(self, quotes: Iterable[Quote]) -> dict[Quote, SourceChange]:
        """Map each quote whose article has changed to how it changed. Each is looked up once."""
        quotes = list(quotes)
        if unchecked := [quote for quote in quotes if quote not in self._checked]:
            self._checked |= dict.fromkeys(unchecked) | dict(self._check_sources(unchecked))
        return {quote: change for quote in quotes if (change := self._checked[quote])}

    def of_quotes(self, quotes: Collection[Quote]) -> dict[Quote, Reason]:
        """Map each quote that may no longer be printed to the reason."""
        return self._reasons(quotes, lambda quote: is_banned(quote, self.bans))

    def of_credits(self, credits: Collection[Quote]) -> dict[Quote, Reason]:
        """Like `of_quotes`, for an edit's sources. A ban of their outlet does not withdraw them."""
        banned = self.bans.sentences
        return self._reasons(credits, lambda each: bool(each.text) and is_among(each.text, banned))

    def of_edit(self, edit: Edit) -> Reason | None:
        """Why the editor's words, or a sentence that they picked, may no longer be shown."""
        reasons: set[Reason] = set()
        if edit.kind == "pick":
            reasons.update(self.of_quotes(edit.credits).values())
        elif edit.is_typed or edit.kind == "reword-line":
            # A correction to an article that is credited whole may be to any part of it.
            found = self.of_credits(edit.credits).items()
            reasons.update(why for credit, why in found if credit.text or why == "retracted")
            if has_any(edit.text, self.bans.sentences):
                reasons.add("banned")
        return next((each for each in _GRAVEST_FIRST if each in reasons), None)

    def _reasons(
        self, quotes: Collection[Quote], is_barred: Callable[[Quote], bool]
    ) -> dict[Quote, Reason]:
        banned: dict[Quote, Reason] = dict.fromkeys(filter(is_barred, quotes), "banned")
        return {**banned, **self.of_sources(quotes)}
