"""The reports that editors keep from readers by hiding their day, or by having rejected them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.timeline import Quote
from storysofar.engine.ranking.loaded_story import LoadedStory
from storysofar.engine.similarity.bans import is_among


@dataclass(frozen=True, slots=True)
class Vetoes:
    hidden_days: frozenset[date] = frozenset()
    hidden: frozenset[str] = frozenset()  # the lines of those days that name no day
    rejected: frozenset[str] = frozenset()
    approved: frozenset[str] = frozenset()  # since an editor may have changed their mind

    def __bool__(self) -> bool:
        return bool(self.hidden_days or self.rejected)

    def cover(self, quote: Quote) -> bool:
        """A hidden day's news stays down on whichever day it was reported."""
        if any(each.value in self.hidden_days for each in quote.dates):
            return True
        is_rejected = quote.text not in self.approved and is_among(quote.text, self.rejected)
        return is_rejected or is_among(quote.text, self.hidden)


def vetoes(story: LoadedStory, hidden: Collection[date], *, approval: bool) -> Vetoes:
    """Under `approval` a rejected line is still proposed, so that it can be approved after all."""
    digests = filter(None, map(story.digests.get, hidden))
    lines = (each.quote for digest in digests for each in digest.shortlist)
    decided = () if approval else story.approved.values()
    rejected = frozenset(text for each in decided for text in each.rejected)
    return Vetoes(
        frozenset(hidden),
        frozenset(quote.text for quote in lines if not quote.dates),
        rejected,
        frozenset(quote.text for each in decided if rejected for quote in each.lines),
    )
