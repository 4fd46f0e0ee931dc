"""What waits for an editor: each way in which the engine's draft differs from what is live."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Literal

from storysofar.engine.domain.approvals import Proposal
from storysofar.engine.domain.digest import DayDigest
from storysofar.engine.domain.timeline import Entry, Identity, Quote, identity
from storysofar.engine.editorial.publication import Live
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.similarity.bans import is_among


class Proposals:
    def __init__(self, draft: EngineDraft, live: Live, *, rejected_too: bool = False) -> None:
        self._draft, self._live, self._rejected_too = draft, live, rejected_too
        decided = draft.story.approved.values()
        self._rejected = frozenset(text for each in decided for text in each.rejected)
        self.declined = {id for each in decided for id in each.declined}

    def __iter__(self) -> Iterator[Proposal]:
        """Entries, then lines, each the newest first. Any that were rejected are marked."""
        draft, live = self._draft, self._live
        in_entries: set[Identity] = set()  # A verdict on an entry is one on its lines of the log.
        for day in sorted({*draft.entries, *live.entries}, reverse=True):
            for each in self._of_entry(day, draft.entries.get(day), live.entries.get(day)):
                in_entries.update(() if each.rejected else identities(each.proposed))
                yield replace(each, note=self._why(each))
        for day in sorted({*draft.story.digests, *live.digests} - draft.edits.hidden, reverse=True):
            lines = self._of_log(day)
            yield from (each for each in lines if in_entries.isdisjoint(identities(each.proposed)))

    def is_rejected(self, quote: Quote) -> bool:
        return is_among(quote.text, self._rejected)

    def _why(self, proposal: Proposal) -> str:
        if not proposal.proposed:
            return "The engine no longer chooses this day. Its entry stays unless this is approved."
        approved = self._draft.story.approved.get(day := proposal.date)
        was, live = approved.entry if approved else None, self._live.entries.get(day)
        if day not in self._draft.edits.written and added(was, live):
            return (
                "An approved line of this day has come down: it was retracted, corrected or banned."
            )
        return ""

    def _of_entry(self, day: date, new: Entry | None, live: Entry | None) -> Iterator[Proposal]:
        if new and (barred := [q for q in added(new, live) if self.is_rejected(q)]):
            yield self._proposal("entry", day, new, live, rejected=True)
            new = without(new, barred)
            if not added(new, live):
                return
        if identities(new) != identities(live):
            yield self._proposal("entry", day, new, live)

    def _of_log(self, day: date) -> Iterator[Proposal]:
        judge, blank = self._draft.judge, DayDigest(day)
        live = {identity(r.quote): r.quote for r in self._live.digests.get(day, blank).developments}
        lines = self._draft.story.digests.get(day, blank).developments
        new = [e for e in lines if e not in judge.withdrawn and not live.pop(identity(e.quote), 0)]
        for each in (each for each in new if not judge.vetoes.cover(each.quote)):
            rejected = self.is_rejected(each.quote)
            # An earlier report of a live sentence only changes its credit.
            same = next((key for key, quote in live.items() if quote.text == each.quote.text), None)
            was = Entry(day, (live.pop(same),)) if same else None
            if rejected <= self._rejected_too:
                yield self._proposal("line", day, Entry(day, (each.quote,)), was, rejected=rejected)
        for quote in live.values():
            yield self._proposal("line", day, None, Entry(day, (quote,)))

    def _proposal(
        self,
        kind: Literal["entry", "line"],
        day: date,
        new: Entry | None,
        live: Entry | None,
        *,
        rejected: bool = False,
    ) -> Proposal:
        edits = self._draft.edits

        def worded(entry: Entry) -> Entry:
            line = Entry(day, (edits.worded(entry.sentences[0]),))
            return line if kind == "line" else edits.worded_entry(entry)

        reported = _texts(new, live)
        new, live = (each and worded(each) for each in (new, live))
        originals = reported if reported != _texts(new, live) else ()
        said = ascii((kind, day, identities(new), identities(live), originals))
        id = hashlib.blake2b(said.encode(), digest_size=6).hexdigest()
        return Proposal(
            id, kind, day, new, live, rejected or id in self.declined, originals=originals
        )


def _texts(*entries: Entry | None) -> tuple[str, ...]:
    return tuple(quote.text for entry in entries if entry for quote in entry.lines)


def identities(entry: Entry | None) -> list[Identity]:
    return [identity(quote) for quote in entry.lines] if entry else []


def added(new: Entry | None, live: Entry | None) -> list[Quote]:
    there = identities(live)
    return [quote for quote in new.lines if identity(quote) not in there] if new else []


def without(entry: Entry, lines: list[Quote]) -> Entry | None:
    """A headline says what the first sentence does, so it goes with it."""
    sentences = tuple(quote for quote in entry.sentences if quote not in lines)
    headless = entry.headline in lines or entry.sentences[0] in lines
    entry = replace(entry, sentences=sentences, headline=None if headless else entry.headline)
    return entry if sentences else None
