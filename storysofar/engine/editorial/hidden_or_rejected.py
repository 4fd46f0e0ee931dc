"""Checking whether a report is kept from readers because its day is hidden or it was rejected."""

from collections.abc import Collection, Mapping
from datetime import date

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import ApprovalState
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.similarity.ban_matching import is_among


class HiddenOrRejectedCheck:
    def __init__(
        self,
        digests: Mapping[date, DayDigest],
        hidden_days: Collection[date],
        verdicts: ApprovalState,
    ) -> None:
        self._hidden_days = hidden_days
        hidden = (
            each.quote for day in hidden_days if day in digests for each in digests[day].shortlist
        )
        self._hidden = frozenset(quote.text for quote in hidden if not quote.dates)
        self._rejected = frozenset(verdicts.rejected_sentences)
        self._in_entries = {q.text for entry in verdicts.entries.values() for q in entry.lines}
        self._in_logs = set[str]().union(*verdicts.log_lines.values())

    def is_hidden(self, quote: Quote) -> bool:
        """Whether it tells a hidden day's news, on whichever day it was reported."""
        names_one = any(each.value in self._hidden_days for each in quote.dates)
        return names_one or is_among(quote.text, self._hidden)

    def is_rejected(self, quote: Quote, *, in_log: bool = False) -> bool:
        """Whether it copies a rejected sentence, and is not approved for this kind of place."""
        approved = self._in_logs if in_log else self._in_entries
        return is_among(quote.text, self._rejected) and quote.text not in approved
