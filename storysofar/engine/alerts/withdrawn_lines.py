"""Whether a line that was logged for subscribers still stands, and what took its place if not."""

from collections.abc import Iterable
from datetime import date

from storysofar.engine.alerts.shown_lines import candidate_for, original_text
from storysofar.engine.domain.alert_types import LoggedLine, WithdrawalReason
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.engine.editorial.withdrawal_checks import Reason
from storysofar.engine.language import cosine
from storysofar.engine.queries.story_membership import is_left_out
from storysofar.engine.similarity.ban_matching import has_any

# A corrected article's line takes another's place if the cosine of their terms is this high.
CORRECTED_WORDS = 0.3


class WithdrawnLines:
    def __init__(self, story: EditedStory) -> None:
        self._story = story

    def reasons(self, lines: Iterable[LoggedLine]) -> dict[int, WithdrawalReason]:
        """Why each line may no longer be sent, by its number. Most are left out, as they stand."""
        story, quoted = self._story, [(line, line.quote) for line in lines if line.quote]
        own = ((line.day, quote) for line, quote in quoted if not quote.edited)
        # Prefetch, so that their articles are read together.
        story.withdrawals.of_sources(q for day, q in own if not candidate_for(story, day, q))
        found: dict[int, WithdrawalReason] = {}
        for line, quote in quoted:
            if reason := self.reason(line.day, quote):
                found[line.number] = reason
            elif line.reworded and has_any(line.reworded.text, story.withdrawals.bans.sentences):
                found[line.number] = "removed"
        return found

    def reason(self, day: date, quote: Quote) -> WithdrawalReason | None:
        """A line that has only given way to a better one still stands."""
        story = self._story
        if reason := self._of_words(quote) if quote.edited else self._of_source(day, quote):
            if reason == "banned" or (reason == "corrected" and self._is_left_out(quote)):
                return "removed"
            return reason
        vetoes = story.vetoes
        is_rejected = vetoes.is_rejected(quote) and vetoes.is_rejected(quote, in_log=True)
        is_hidden = day in story.overrides.hidden or vetoes.is_hidden(quote)
        return "removed" if is_rejected or is_hidden or self._is_unapproved(quote) else None

    def correction(self, day: date, quote: Quote) -> Quote | None:
        """The published line of the same article that is most like the one it no longer has."""
        entry, text = self._story.live_entries.get(day), quote.text
        lines = [
            *(self._story.overrides.reworded_entry(entry).sentences if entry else ()),
            *self._story.day_log(day).developments,
        ]
        own = (each for each in lines if each.article_id == quote.article_id)
        best = max(own, key=lambda each: cosine(text, each.text), default=None)
        return best if best and cosine(text, best.text) >= CORRECTED_WORDS else None

    def _of_source(self, day: date, quote: Quote) -> Reason | None:
        kept = candidate_for(self._story, day, quote)
        if kept and kept.quote.source == quote.source:
            return None
        return self._story.withdrawals.of_quotes([quote]).get(quote)

    def _of_words(self, quote: Quote) -> Reason | None:
        """An editor's words stand as long as an edit in force has them."""
        withdrawals = self._story.withdrawals
        worded = (edit for edit in self._story.edits.all if edit.is_typed or edit.replaces)
        reasons = [withdrawals.of_edit(edit) for edit in worded if quote.text in edit.text]
        if not reasons or withdrawals.bans.bars(quote.source):
            return "banned"
        return reasons[-1] if all(reasons) else None

    def _is_left_out(self, quote: Quote) -> bool:
        return is_left_out(self._story.settings, quote.article_id, quote.source, quote.url)

    def _is_unapproved(self, quote: Quote) -> bool:
        story = self._story
        if not story.settings.approval or original_text(story, quote) not in story.log.unapproved:
            return False
        return not any(edit.kind == "pick" and edit.text == quote.text for edit in story.log.edits)
