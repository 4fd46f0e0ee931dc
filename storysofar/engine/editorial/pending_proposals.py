"""Finding the proposals that wait for approval: where the draft differs from what is live."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Literal

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.proposal_types import Proposal
from storysofar.engine.domain.timeline_types import (
    Entry,
    Quote,
    has_other_lines,
    line_id,
    line_ids,
    short_hash,
)
from storysofar.engine.editorial.edited_story import EditedStory

_NOT_CHOSEN = "The engine no longer chooses this day. Its entry stays unless this is approved."
_CAME_DOWN = "An approved line of this day has come down: it was retracted, corrected or banned."


def waiting_proposals(story: EditedStory) -> list[Proposal]:
    """Return the proposals that wait: entries and then log lines, each newest first."""
    if not story.settings.approval:
        return []
    entries = [each for each in _entry_changes(story, story.proposed_entries) if not each.rejected]
    # A verdict on an entry is also one on its sentences where they are in a log.
    covered = {id for each in entries for id in line_ids(each.proposed)}
    lines = (each for each in _log_changes(story) if not each.rejected)
    return entries + [each for each in lines if covered.isdisjoint(line_ids(each.proposed))]


def rejected_proposals(story: EditedStory) -> list[Proposal]:
    """Return the proposals that would be waiting if no editor had rejected them."""
    verdicts = story.log.verdicts
    if not (
        story.settings.approval and (verdicts.rejected_sentences or verdicts.rejected_proposals)
    ):
        return []
    drafts = story.draft.entries, story.proposed_entries
    entries = {each.id: each for draft in drafts for each in _entry_changes(story, draft)}
    newest_first = sorted(entries.values(), key=lambda each: each.date, reverse=True)
    return [each for each in (*newest_first, *_log_changes(story)) if each.rejected]


def new_sentences(new: Entry | None, live: Entry | None) -> list[Quote]:
    """The lines of `new` whose words are not in `live`, under any credit."""
    there = {quote.text for quote in live.lines} if live else set()
    return [quote for quote in new.lines if quote.text not in there] if new else []


def _entry_changes(story: EditedStory, proposed: dict[date, Entry]) -> Iterator[Proposal]:
    for day in sorted({*proposed, *story.live_entries}, reverse=True):
        new, live = proposed.get(day), story.live_entries.get(day)
        if line_ids(new) != line_ids(live):
            approved = None if day in story.edits.written else story.log.verdicts.entries.get(day)
            note = _CAME_DOWN if has_other_lines(approved, live) else ""
            yield replace(
                _proposal(story, "entry", day, new, live), note=note if new else _NOT_CHOSEN
            )


def _log_changes(story: EditedStory) -> Iterator[Proposal]:
    for day in sorted({*story.digests, *story.live_digests} - story.overrides.hidden, reverse=True):
        reported, approved = (
            digests.get(day, DayDigest(day)).developments
            for digests in (story.digests, story.live_digests)
        )
        live = {line_id(each.quote): each.quote for each in approved}
        standing = (each.quote for each in reported if not story.withdrawals.has_line(each))
        new = [quote for quote in standing if not live.pop(line_id(quote), None)]
        leaving = {quote.text: Entry(day, (quote,)) for quote in live.values()}
        if not story.settings.log:  # Only key points are published.
            new, leaving = [each for each in new if each.text in story.proposed_key_points], {}
        for quote in new:
            if not story.vetoes.is_hidden(quote):
                # An earlier report of a live sentence only changes its credit.
                was = leaving.pop(quote.text, None)
                yield _proposal(story, "line", day, Entry(day, (quote,)), was)
        yield from (_proposal(story, "line", day, None, each) for each in leaving.values())


def _proposal(
    story: EditedStory,
    kind: Literal["entry", "line"],
    day: date,
    new: Entry | None,
    live: Entry | None,
) -> Proposal:
    """Return the change as a proposal, with any rewordings applied."""

    def reworded(entry: Entry) -> Entry:
        if kind == "line":
            return Entry(day, (story.overrides.reworded(entry.sentences[0]),))
        return story.overrides.reworded_entry(entry)

    added, reported = new_sentences(new, live), _texts(new, live)
    rejected = any(story.vetoes.is_rejected(quote, in_log=kind == "line") for quote in added)
    new, live = (each and reworded(each) for each in (new, live))
    originals = reported if reported != _texts(new, live) else ()
    id = short_hash((kind, day, line_ids(new), line_ids(live), originals))
    rejected = rejected or id in story.log.verdicts.rejected_proposals
    return Proposal(id, kind, day, new, live, rejected, originals=originals)


def _texts(*entries: Entry | None) -> tuple[str, ...]:
    return tuple(quote.text for entry in entries if entry for quote in entry.lines)
