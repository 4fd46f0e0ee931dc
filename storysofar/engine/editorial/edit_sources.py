"""Finding the source sentences of an edit, and checking that they are as its editor saw them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from storysofar.engine.domain.edit_types import Credit, Edit
from storysofar.engine.domain.errors import Conflict, NotFound
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.domain.timeline_types import (
    Entry,
    Quote,
    Timeline,
    entries_by_day,
    line_id,
    line_ids,
    recast,
    reported_at,
)
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.engine.language import term_set

# An editor's words come from a sentence that holds this share of their terms.
KEPT = 1 / 3


def entries_shown(story: EditedStory, published: Timeline, day: date) -> list[Entry]:
    """The day's entries as an editor sees them now: the public's, then any that is proposed."""
    overrides = story.overrides
    if day in overrides.entries:
        return [overrides.reworded_entry(Entry(day, overrides.entries[day]))]
    shown = [live] if (live := entries_by_day(published).get(day)) else []
    if story.settings.approval and day in story.proposed_entries:
        shown.append(overrides.reworded_entry(story.proposed_entries[day]))
    return shown


def check_unchanged(story: EditedStory, edit: Edit, seen: Entry, shown: list[Entry]) -> None:
    """Raise `Conflict` unless the entry that the editor saw is among those `shown` now."""
    day, now = seen.date, text_of(shown[0]) if shown else ""
    is_written = day in story.overrides.entries
    if is_written and now != text_of(seen):
        raise Conflict(f"another editor has changed the entry for {day}", now)
    if edit.kind == "write":
        return
    if day in story.overrides.hidden:
        raise Conflict(f"another editor has hidden {day}")
    if changes := story.withdrawals.of_sources(_credits_of(story, seen)).values():
        raise Conflict(f"an article behind the entry for {day} has been {max(changes)}", now)
    if shown and not is_written and not any(_is_same_entry(seen, entry) for entry in shown):
        raise Conflict(f"new reports have changed the entry for {day}", now)


def rewording_credits(story: EditedStory, seen: Entry, text: str) -> list[Credit]:
    """Return the entry's sources. Readers see the first, so one that the text keeps is first."""
    words = term_set(text)
    credits = _credits_of(story, seen)
    return sorted(credits, key=lambda each: len(words & term_set(each.text)) < KEPT * len(words))


def chosen_line(story: EditedStory, text: str, article_id: str | None, day: date) -> Quote:
    """The day's sentence that an editor means by `text`, in any punctuation and capitals."""
    offered = (
        quote for quote in story.lines.choices(day) if article_id in (None, quote.article_id)
    )
    chosen = next((quote for quote in offered if wording(quote.text) == wording(text)), None)
    if chosen is None:
        raise NotFound(f"no report of {day} has that sentence now; choose another")
    return chosen


def with_pick(story: EditedStory, seen: Entry, chosen: Quote, replaces: str) -> Entry:
    """The entry with the chosen sentence in place of the one that it `replaces`, or else alone."""
    if not replaces:
        return Entry(seen.date, (chosen,))
    shown = [wording(quote.text) for quote in seen.sentences]
    if wording(replaces) not in shown:
        raise NotFound(f"the entry for {seen.date} has no sentence {replaces[:80]!r}")
    quotes = list(story.lines.as_reported(seen).sentences)
    quotes[shown.index(wording(replaces))] = chosen
    return Entry(seen.date, tuple(quotes))


def pick_credits(story: EditedStory, entry: Entry, chosen: str) -> list[Credit]:
    """The sentences that a pick publishes: the chosen one, and others that may be shown anyway."""
    vetoes, approval = story.vetoes, story.settings.approval
    live = line_ids(story.live_entries.get(entry.date)) if approval else []

    def may_stay(quote: Quote) -> bool:
        if approval:
            return line_id(quote) in live
        return not (vetoes.is_hidden(quote) or vetoes.is_rejected(quote))

    kept = (q for q in entry.sentences if not q.edited and (q.text == chosen or may_stay(q)))
    return [recast(quote, Credit) for quote in {quote.text: quote for quote in kept}.values()]


def without_withdrawn(
    story: EditedStory, edit: Edit, credits: list[Credit], *, force: bool
) -> list[Credit]:
    """Raise `Conflict` if a source is withdrawn or, with `force`, leave that source out.

    Otherwise it would come down as soon as it was saved, and might store what has been erased.
    """
    withdrawn = story.withdrawals.of_credits(credits)
    if withdrawn and not force:
        raise Conflict(f"a line of the entry for {edit.day} has been withdrawn")
    kept = []
    for each in credits:
        if each not in withdrawn:
            kept.append(each)
        elif withdrawn[each] == "corrected" and edit.kind != "pick":
            # Readers are told that a source was corrected, until an editor has looked at it again.
            kept.append(replace(each, text="", version="earlier"))
    return kept


def line_to_reword(story: EditedStory, shown: str, *, force: bool) -> Quote:
    """The line, in its article's words, that an editor saw as `shown`."""
    if (line := story.lines.find(shown)) is None:
        raise NotFound(f"the story has no line {shown[:80]!r}; it may have been withdrawn")
    if wording(now := story.overrides.reworded(line).text) != wording(shown) and not force:
        raise Conflict("another editor has reworded that line", now)
    return line


def line_with_note(story: EditedStory, shown: str, words: str) -> Quote:
    """The line that an editor saw as `shown`. It must name a day, in these `words` if any."""
    line = line_to_reword(story, shown, force=True)
    if not (named := [each.text for each in line.dates]):
        raise NotFound("that line names no day, so it has no note")
    if words and words not in named:
        raise NotFound(f"that line's words for a day are {', '.join(map(repr, named))}")
    return line


def lost_entry(story: EditedStory, line: Quote, seen: Entry | None) -> Entry | None:
    """Return the entry that would put the line back, if it has left where its editor saw it."""
    if seen:
        drafts = story.proposed_entries, story.draft.entries
        now = filter(None, (each.get(seen.date) for each in (story.live_entries, *drafts)))
        is_there = any(quote.text == line.text for entry in now for quote in entry.lines)
        return None if is_there else story.lines.as_reported(seen)
    if line.text in story.texts_shown:
        return None
    days = (day for day in story.draft.entries if line in story.lines.choices(day))
    return Entry(next(days, reported_at(line).date()), (line,))


def text_of(entry: Entry) -> str:
    return " ".join(quote.text for quote in entry.sentences)


def _credits_of(story: EditedStory, seen: Entry) -> Iterator[Credit]:
    """A credit for each sentence or, if an editor typed the entry, the credits of that edit."""
    typed = {e.text: e for e in story.edits.all if e.sets_entry and e.day == seen.date}
    for quote in story.lines.as_reported(seen).sentences:
        if quote.edited and (earlier := typed.get(quote.text)):
            changes = story.withdrawals.of_sources(earlier.credits)
            for credit in earlier.credits:
                # An editor who saw the notice of a correction has accepted that correction.
                is_answered = changes.get(credit) == "corrected" and quote.source_corrected
                yield replace(credit, text="", version="") if is_answered else credit
        elif quote.article_id:
            yield recast(quote, Credit, text="" if quote.edited else quote.text, edited=False)


def _is_same_entry(seen: Entry, entry: Entry) -> bool:
    """Whether two entries match, allowing for a view with more or fewer sentences a day."""
    ours, theirs = (set(map(line_id, each.sentences)) for each in (seen, entry))
    return ours <= theirs or theirs <= ours
