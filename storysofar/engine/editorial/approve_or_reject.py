"""Turning an editor's verdicts on the proposals that they saw into changes for the log."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import ApprovedChange, RejectedChange
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.proposal_types import Proposal, SkippedProposal
from storysofar.engine.domain.timeline_types import (
    Entry,
    Quote,
    Timeline,
    entries_by_day,
    entry_id,
    has_other_lines,
    line_id,
    line_ids,
    reported_at,
    without_lines,
)
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.engine.editorial.pending_proposals import new_sentences

WITHDRAWN = "a line of it has since been retracted, corrected, banned or hidden"
HIDDEN = "its day has since been hidden"
REWORDED = "another editor has reworded it"
REJECTED = "another editor has rejected it"
APPROVED = "it has been approved already"
REPLACED = "another editor has changed that day's entry"


class VerdictBatch:
    """Collects the changes for one decision. Each verdict returns None, or why it was skipped."""

    def __init__(self, story: EditedStory) -> None:
        self._story = story
        self.approved: list[ApprovedChange] = []
        self.rejected: list[RejectedChange] = []
        self.rewordings: dict[str, str] = {}  # by the article's words

    def approve(
        self, seen: Proposal, words: Mapping[str, str], *, force: bool
    ) -> SkippedProposal | None:
        """Approve a proposal. `words` maps lines to new words; empty words reject the line."""
        day, (new, old) = seen.date, self._as_reported(seen)
        if reason := self._objection(seen, new, old, rewords=bool(words)):
            return SkippedProposal(seen, reason)
        if not (new and seen.proposed):
            if old and (seen.kind == "entry" or not has_other_lines(old, self._live(seen))):
                self.approved.append(ApprovedChange(seen.kind, day, removes=entry_id(old)))
            return None

        pairs = zip(new.lines, seen.proposed.lines, strict=True)
        given = {line: words[shown.text] for line, shown in pairs if shown.text in words}
        now = {line: self._story.overrides.reworded(line).text for line in given}
        for line in () if force else given:
            if now[line] not in (given[line], *(shown.text for shown in seen.proposed.lines)):
                return SkippedProposal(seen, REWORDED, now[line])
        changed = {q.text: text for q, text in given.items() if text not in ("", now[q])}
        emptied = [line for line, text in given.items() if not text]
        kept = without_lines(new, emptied.__contains__)
        if changed and not kept:
            raise InvalidSetting("a headline cannot be published without a sentence under it")
        self.rewordings |= changed
        if emptied:
            self._reject_lines(seen, emptied)

        if kept:
            if seen.kind == "entry":
                self.approved.append(ApprovedChange("entry", day, kept))
            # A sentence that is fit for the entry needs no second verdict in the log.
            logged = (q for q in kept.sentences if seen.kind == "line" or self._is_in_a_log(q))
            self.approved += [_log_line(reported_at(q).date(), q) for q in logged if not q.edited]
        return None

    def reject(self, seen: Proposal) -> SkippedProposal | None:
        new, old = self._as_reported(seen)
        # A rejection is stored with its words, and a retracted article's may have been erased.
        credited = (quote for quote in (new.lines if new else ()) if quote.article_id)
        if "retracted" in self._story.withdrawals.of_sources(credited).values():
            return SkippedProposal(seen, WITHDRAWN)
        if not new_sentences(new, old):
            self.rejected.append(RejectedChange(proposal=seen.id))
        elif lines := new_sentences(new, self._live(seen)):
            self._reject_lines(seen, lines)
        else:
            return SkippedProposal(seen, APPROVED)
        return None

    def _reject_lines(self, seen: Proposal, lines: list[Quote]) -> None:
        texts = tuple(line.text for line in lines)
        self.rejected.append(RejectedChange(texts, place=(seen.kind, seen.date)))

    def _objection(
        self, seen: Proposal, new: Entry | None, old: Entry | None, *, rewords: bool
    ) -> str | None:
        """Return why the proposal can no longer be approved, if anything has changed."""
        story, day, live = self._story, seen.date, self._live(seen)
        if day in story.overrides.hidden:
            return HIDDEN
        if new and line_ids(story.lines.current_entries([new]).get(day)) != line_ids(new):
            return WITHDRAWN
        in_log, verdicts = seen.kind == "line", story.log.verdicts
        barred = any(story.vetoes.is_rejected(q, in_log=in_log) for q in new_sentences(new, live))
        if not seen.rejected and (barred or seen.id in verdicts.rejected_proposals):
            return REJECTED
        if seen.kind == "entry":
            if has_other_lines(live, old, new):
                return REPLACED
            was_removed = new and not live and entry_id(new) in verdicts.removed_entries
            if was_removed and line_ids(new) != line_ids(story.proposed_entries.get(day)):
                return REPLACED
        if has_other_lines(new, old) and not rewords and not has_other_lines(new, live):
            return APPROVED
        return None

    def _live(self, seen: Proposal) -> Entry | None:
        """What readers have in the proposal's place now: the day's entry, or its whole log."""
        if seen.kind == "entry":
            return self._story.live_entries.get(seen.date)
        digest = self._story.live_digests.get(seen.date) or DayDigest(seen.date)
        return Entry(seen.date, tuple(each.quote for each in digest.developments))

    def _is_in_a_log(self, quote: Quote) -> bool:
        digest = self._story.digests.get(reported_at(quote).date())
        lines = digest.developments if digest else ()
        return any(line_id(each.quote) == line_id(quote) for each in lines)

    def _as_reported(self, seen: Proposal) -> list[Entry | None]:
        """The proposal's new and old sides, in their articles' words."""
        texts = iter(seen.originals)
        posts = {quote.text: quote for quote in self._story.overrides.posts.get(seen.date, ())}

        def line(quote: Quote) -> Quote:
            if (text := next(texts, quote.text)) == quote.text:
                return quote
            return posts.get(text) or replace(quote, text=text, edited=False, dates=())

        def side(entry: Entry) -> Entry:
            headline = entry.headline and line(entry.headline)
            return replace(entry, headline=headline, sentences=tuple(map(line, entry.sentences)))

        return [entry and side(entry) for entry in (seen.proposed, seen.live)]


def approve_published(story: EditedStory, published: Timeline) -> Iterator[ApprovedChange]:
    """Return changes that approve exactly what is published, for turning approval on."""
    verdicts = story.log.verdicts
    for day in sorted({*verdicts.entries, *entries_by_day(published)}):
        yield engines_entry(story, published, day)
        if (pick := story.edits.written.get(day)) and pick.kind == "pick":  # It has a headline.
            yield ApprovedChange("entry", day, _published(story, published, day), "", (pick.id,))
    for day in sorted({*verdicts.log_lines, *story.digests}):
        digest = None if day in story.overrides.hidden else story.digests.get(day)
        lines = story.draft.grader.standing((digest or DayDigest(day)).developments)
        shown = {line_id(each.quote): each.quote for each in lines}
        for quote in verdicts.log_lines.get(day, {}).values():
            if not shown.pop(line_id(quote), None):
                yield ApprovedChange("line", day, removes=entry_id(Entry(day, (quote,))))
        yield from (_log_line(day, quote) for quote in shown.values())


def engines_entry(story: EditedStory, published: Timeline, day: date) -> ApprovedChange:
    """Return a change that approves the day's published entry, or the one an editor replaced."""
    if day in story.edits.written and day in entries_by_day(published):
        return ApprovedChange("entry", day, story.log.verdicts.entries.get(day))
    return ApprovedChange("entry", day, _published(story, published, day))


def _published(story: EditedStory, published: Timeline, day: date) -> Entry | None:
    """The day's published entry in its articles' words, less what has since been withdrawn."""
    entry = entries_by_day(published).get(day)
    return story.lines.current_entries([story.lines.as_reported(entry)] if entry else []).get(day)


def _log_line(day: date, quote: Quote) -> ApprovedChange:
    return ApprovedChange("line", day, Entry(day, (quote,)))
