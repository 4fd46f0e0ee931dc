"""What the public is given of a story under approval: the approved lines that still stand.

The key points and `latest` are chosen as ever, but from the approved lines of the logs alone.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date

from storysofar.engine.domain.digest import DayDigest, LogCandidate
from storysofar.engine.domain.timeline import DayLog, Entry, Quote, Timeline, identity, moment_of
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.similarity.bans import is_banned


class Live:
    def __init__(self, draft: EngineDraft) -> None:
        self._draft = draft
        self.entries = _entries(draft)
        self.digests = _digests(draft)
        self._now = draft.now_among(self.digests, sorted(self.digests))

    def timeline(self) -> Timeline:
        proposed, end = self._draft.selected, self._draft.settings.end
        last = max(proposed.as_of or date.max, end or date.min)
        entries = [
            self._draft.edits.worded_entry(entry) for _, entry in sorted(self.entries.items())
        ]
        return replace(
            self._now.timeline(),
            as_of=proposed.as_of and self._newest(proposed.as_of),
            articles=proposed.articles,
            entries=tuple(entry for entry in entries if entry.date <= last),
            upcoming=tuple(entry for entry in entries if entry.date > last),
        )

    def log(self, day: date) -> DayLog:
        return self._now.log(day)

    def _newest(self, as_of: date) -> date | None:
        """A report that no one has approved does not make the story look more recent."""
        return max((day for day in (*self.digests, *self.entries) if day <= as_of), default=None)


def standing(draft: EngineDraft, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Each less the lines that have been withdrawn, if it has any left."""
    entries = list(entries)
    current = _current(draft, [(entry.date, q) for entry in entries for q in entry.lines])
    for entry in entries:
        first, *others = (current.get((entry.date, quote)) for quote in entry.sentences)
        # A headline says what the first sentence does, so it falls with it.
        headline = first and entry.headline and current.get((entry.date, entry.headline))
        if sentences := tuple(filter(None, (first, *others))):
            yield replace(entry, sentences=sentences, headline=headline)


def _entries(draft: EngineDraft) -> dict[date, Entry]:
    """In their articles' words. An entry that an editor wrote needs no other approval."""
    edits = draft.edits
    approved = [a.entry for a in draft.story.approved.values() if a.entry]
    entries = {entry.date: entry for entry in standing(draft, approved)}
    for day in entries.keys() & draft.entries.keys():  # How much a day matters needs no approval.
        entries[day] = replace(entries[day], importance=draft.entries[day].importance)
    for day, edit in edits.written.items():
        if day in entries or day in draft.entries:
            sentences, was = edits.quotes(edit), entries.get(day)
            headed = was and identity(was.sentences[0]) == identity(sentences[0])
            headline = was.headline if was and headed else None
            entries[day] = replace(
                draft.entries.get(day) or entries[day], sentences=sentences, headline=headline
            )
    shown = (entry for day, entry in entries.items() if day not in edits.hidden)
    return {entry.date: replace(entry, pinned=entry.date in edits.pinned) for entry in shown}


def _digests(draft: EngineDraft) -> dict[date, DayDigest]:
    """Those of the days with a live line in their logs, with only those developments."""
    story, pins = draft.story, draft.edits.chosen
    lines: dict[date, list[LogCandidate]] = {}
    strays = []  # approved, though no longer among the day's developments
    for day in {*story.approved, *story.digests}:
        log = draft.story.approved[day].log if day in draft.story.approved else ()
        wanted, lines[day] = {identity(quote): quote for quote in log}, []
        for each in story.digests[day].developments if day in story.digests else ():
            if each in draft.judge.withdrawn or is_banned(each.quote, draft.edits.bans):
                continue
            approved = wanted.pop(identity(each.quote), None)
            is_wanted = approved or (pins and identity(each.quote) in pins)
            if is_wanted and not draft.judge.vetoes.cover(each.quote):
                lines[day].append(each)
        strays += [(day, quote) for quote in wanted.values()]
    for (day, _), quote in _current(draft, strays).items():
        lines[day].append(LogCandidate(quote, "", last=moment_of(quote)))
    return {
        day: replace(story.digests.get(day, DayDigest(day)), published=1, developments=tuple(found))
        for day, found in lines.items()
        if found
    }


def _current(
    draft: EngineDraft, lines: list[tuple[date, Quote]]
) -> Mapping[tuple[date, Quote], Quote]:
    """Those that stand, each as it is now: the other outlets that carry it may have changed."""
    known = {(day, _key(quote)): quote for day in dict(lines) for quote in draft.on_offer(day)}
    doubts = draft.check(quote for day, quote in lines if (day, _key(quote)) not in known)
    current = {}
    for day, quote in lines:
        if draft.judge.vetoes.cover(quote):
            continue
        if (day, _key(quote)) in known:
            current[day, quote] = known[day, _key(quote)]
        elif not (quote.edited or quote in doubts or is_banned(quote, draft.edits.bans)):
            current[day, quote] = replace(quote, also=())
    return current


def _key(quote: Quote) -> object:
    """A post is the editor's, and stays the same post if it loses its credit."""
    return quote.text if quote.edited else identity(quote)
