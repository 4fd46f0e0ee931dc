"""What an edit rests on: what its editor saw, which may no longer be what is there."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from storysofar.engine.domain.edits import Credit, Edit, wording
from storysofar.engine.domain.errors import Conflict, NotFound
from storysofar.engine.domain.timeline import Entry, Quote, identity, recast, reported_at
from storysofar.engine.editorial.proposals import identities
from storysofar.engine.editorial.publication import Live
from storysofar.engine.english.words import term_set
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.similarity.bans import is_among, is_banned

# An editor's words come from a sentence that holds this share of their terms.
KEPT = 1 / 3


def check_unchanged(draft: EngineDraft, edit: Edit, seen: Entry, shown: Iterable[Entry]) -> None:
    """`shown` are the day's entries now: the public's first, then any that is only proposed."""
    edits, day, entries = draft.edits, seen.date, list(shown)
    written = edits.written.get(day)
    theirs = Entry(day, edits.quotes(written)) if written else None
    if theirs and (text := _text(edits.worded_entry(theirs))) != _text(seen):
        raise Conflict(f"another editor has changed the entry for {day}", text)
    if edit.kind == "write":
        return
    if day in edits.hidden:
        raise Conflict(f"another editor has hidden {day}")
    now = _text(entries[0]) if entries else ""
    if unseen := sorted(set(draft.check(credits_of(draft, seen)).values())):
        raise Conflict(f"an article behind the entry for {day} has been {unseen[-1]}", now)
    if entries and not theirs and not any(_alike(seen, entry) for entry in entries):
        raise Conflict(f"new reports have changed the entry for {day}", now)


def closest_first(credits: Iterable[Credit], text: str) -> list[Credit]:
    """Readers see the first credit, so it should be of a sentence that the editor has kept."""
    words = term_set(text)
    return sorted(credits, key=lambda each: len(words & term_set(each.text)) < KEPT * len(words))


def credits_of(draft: EngineDraft, seen: Entry) -> Iterator[Credit]:
    """An editor who saw that a source was corrected has answered for that."""
    for quote in draft.as_reported(seen).sentences:
        own = (e for e in reversed(draft.edits.edits) if e.sets_entry and e.day == seen.date)
        if not (earlier := next((e for e in own if quote.edited and e.text == quote.text), None)):
            if quote.article_id:
                yield recast(quote, Credit, text="" if quote.edited else quote.text, edited=False)
            continue
        doubts = draft.edits.doubts(earlier)
        for credit in earlier.credits:
            is_answered = doubts.get(credit) == "corrected" and quote.source_corrected
            yield replace(credit, text="", version="") if is_answered else credit


def still_standing(
    draft: EngineDraft, edit: Edit, credits: list[Credit], *, force: bool
) -> list[Credit]:
    """With `force`, the editor answers for their words, which no longer rest on a withdrawn line.

    Else they would come down as soon as they were saved, and might store what has been erased.
    """
    doubts, banned = draft.check(credits), draft.edits.bans.sentences
    kept = [c for c in credits if not (c.text and is_among(c.text, banned))]
    if (doubts or kept != credits) and not force:
        raise Conflict(f"a line of the entry for {edit.day} has been withdrawn")
    if edit.kind == "pick":
        return [each for each in kept if each not in doubts]
    # Readers are told that a source was corrected, until an editor has looked at it again.
    return [
        replace(each, text="", version="earlier") if each in doubts else each
        for each in kept
        if doubts.get(each) != "retracted"
    ]


def picked(draft: EngineDraft, edit: Edit, article_id: str | None, seen: Entry) -> list[Credit]:
    """The entry's sentences with the chosen one in place of another, or else that one alone."""
    offered = (q for q in draft.choices(seen.date) if article_id in (None, q.article_id))
    chosen = next((q for q in offered if wording(q.text) == wording(edit.text)), None)
    if chosen is None:
        raise NotFound(f"no report of {seen.date} has that sentence now; choose another")
    shown = [wording(quote.text) for quote in seen.sentences]
    if edit.replaces and wording(edit.replaces) not in shown:
        raise NotFound(f"the entry for {seen.date} has no sentence {edit.replaces[:80]!r}")
    quotes = [*draft.as_reported(seen).sentences] if edit.replaces else [chosen]
    quotes[shown.index(wording(edit.replaces)) if edit.replaces else 0] = chosen
    return publishable(draft, replace(seen, sentences=tuple(quotes)), chosen.text)


def publishable(draft: EngineDraft, entry: Entry, chosen: str) -> list[Credit]:
    """Of the entry's sentences. To choose one is not to approve another, or to lift its veto."""
    live = identities(Live(draft).entries.get(entry.date)) if draft.settings.approval else None

    def may_stay(quote: Quote) -> bool:
        return not draft.judge.vetoes.cover(quote) and (live is None or identity(quote) in live)

    kept = (q for q in entry.sentences if not q.edited and (q.text == chosen or may_stay(q)))
    return [recast(quote, Credit) for quote in {quote.text: quote for quote in kept}.values()]


def line_behind(draft: EngineDraft, shown: str, *, force: bool) -> str:
    """The sentence, as its article has it, that an editor saw as `shown`."""
    if (line := find_line(draft, shown)) is None:
        raise NotFound(f"the story has no line {shown[:80]!r}; it may have been withdrawn")
    if wording(now := draft.edits.worded(line).text) != wording(shown) and not force:
        raise Conflict("another editor has reworded that line", now)
    return line.text


def lost_entry(draft: EngineDraft, shown: str, seen: Entry | None) -> Entry | None:
    """If no one would see the line where its editor saw it, the entry that would put it back."""
    if (line := find_line(draft, shown)) is None:
        return None
    if seen:
        there = (entry.lines for entry in entries_now(draft) if entry.date == seen.date)
        is_there = any(quote.text == line.text for lines in there for quote in lines)
        return None if is_there else draft.as_reported(seen)
    if line.text in lines_shown(draft):
        return None
    days = (day for day in draft.entries if line in draft.choices(day))
    return Entry(next(days, reported_at(line).date()), (line,))


def entries_now(draft: EngineDraft) -> list[Entry]:
    """Those that are live or proposed, in their articles' words."""
    live = Live(draft).entries.values() if draft.settings.approval else ()
    return [*live, *draft.entries.values()]


def lines_shown(draft: EngineDraft) -> set[str]:
    """The lines of all entries and logs, live or proposed, in their articles' words."""
    story, edits = draft.story, draft.edits
    logs = (story.digests[day].developments for day in story.digests.keys() - edits.hidden)
    return {
        *(quote.text for entry in entries_now(draft) for quote in entry.lines),
        *(each.quote.text for log in logs for each in draft.judge.standing(log)),
        *(quote.text for each in story.approved.values() for quote in each.log),
        *(quote.text for day in edits.posts.keys() - edits.hidden for quote in edits.posts[day]),
    }


def find_line(draft: EngineDraft, shown: str) -> Quote | None:
    """The line in exactly those words, or else in any punctuation and capitals."""
    text = draft.edits.original(shown)
    alike = [quote for quote in every_line(draft) if wording(quote.text) == wording(text)]
    return min(alike, key=lambda quote: quote.text != text, default=None)


def every_line(draft: EngineDraft) -> Iterator[Quote]:
    """All that have not been withdrawn, whether or not they are shown."""
    days: set[date] = {*draft.story.digests, *draft.edits.posts}
    for day in sorted(days, reverse=True):
        yield from draft.on_offer(day)
    approved = [quote for each in draft.story.approved.values() for quote in each.lines]
    chosen = [q for edit in draft.edits.written.values() for q in draft.edits.quotes(edit)]
    others = [quote for quote in approved + chosen if not quote.edited]
    doubts = draft.check(others)
    yield from (
        quote for quote in others if quote not in doubts and not is_banned(quote, draft.edits.bans)
    )


def _text(entry: Entry) -> str:
    return " ".join(quote.text for quote in entry.sentences)


def _alike(seen: Entry, entry: Entry) -> bool:
    """A view may have more sentences a day than the timeline, or fewer."""
    ours, theirs = (set(map(identity, each.sentences)) for each in (seen, entry))
    return ours <= theirs or theirs <= ours
