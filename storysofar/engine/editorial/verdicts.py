"""Turning an editor's verdicts on what they saw into each day's approvals."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from storysofar.engine.domain.approvals import Approved, Proposal, SkippedProposal
from storysofar.engine.domain.edits import Edit
from storysofar.engine.domain.timeline import (
    Entry,
    Quote,
    Timeline,
    entries_by_day,
    identity,
    reported_at,
)
from storysofar.engine.editorial.proposals import Proposals, added, identities, without
from storysofar.engine.editorial.publication import Live, standing
from storysofar.engine.selecting.draft import EngineDraft

WITHDRAWN = "a line of it has since been retracted, corrected, banned or hidden"
HIDDEN = "its day has since been hidden"
REWORDED = "another editor has reworded it"
REJECTED = "another editor has rejected it"
APPROVED = "it has been approved already"
REPLACED = "another editor has changed that day's entry"


class Decisions:
    """Each verdict returns None once it is carried out, or else why it was not."""

    def __init__(self, draft: EngineDraft) -> None:
        self._draft, self._live = draft, Live(draft)
        self._proposals = Proposals(draft, self._live)
        self.changed: dict[date, Approved] = {}

    def approve(
        self, seen: Proposal, words: Mapping[str, str], edit_id: int, *, force: bool
    ) -> SkippedProposal | None:
        """`words` replace those of its lines that they are keyed by. Empty ones reject the line."""
        day, (new, live) = seen.date, self._as_reported(seen)
        current = self._live.entries.get(day) if seen.kind == "entry" else None
        if day in self._draft.edits.hidden:
            return SkippedProposal(seen, HIDDEN)
        if new and identities(next(standing(self._draft, [new]), None)) != identities(new):
            return SkippedProposal(seen, WITHDRAWN)
        barred = any(map(self._proposals.is_rejected, self._new(seen, new)))
        if not seen.rejected and (barred or seen.id in self._proposals.declined):
            return SkippedProposal(seen, REJECTED)
        if set(identities(current)) - {*identities(live), *identities(new)}:
            return SkippedProposal(seen, REPLACED)
        if seen.kind == "entry" and new and not current and self._was_taken_down(new):
            return SkippedProposal(seen, REPLACED)
        if not words and added(new, live) and not self._new(seen, new):
            return SkippedProposal(seen, APPROVED)
        if new and seen.proposed:
            pairs = zip(new.lines, seen.proposed.lines, strict=True)
            given = {line: words[shown.text] for line, shown in pairs if shown.text in words}
            for line in () if force else given:
                theirs = self._draft.edits.worded(line).text
                if theirs not in (given[line], *(shown.text for shown in seen.proposed.lines)):
                    return SkippedProposal(seen, REWORDED, theirs)
            self._reword(day, given, edit_id)
            if not (new := without(new, [line for line, text in given.items() if not text])):
                return None
        if seen.kind == "entry":
            removed = (_hash(live),) if live and not new else ()
            self._set(day, entry=new, taken_down=(*self._of(day).taken_down, *removed))
        elif live:
            log = (quote for quote in self._of(day).log if identity(quote) not in identities(live))
            self._set(day, log=tuple(log))
        for quote in new.sentences if new else ():
            # A sentence that is fit for the entry needs no second verdict in the log.
            if not quote.edited and (seen.kind == "line" or self._is_in_a_log(quote)):
                self._log(quote)
        return None

    def reject(self, seen: Proposal) -> SkippedProposal | None:
        new, live = self._as_reported(seen)
        # A rejection is stored with its words, and a retracted article's may have been erased.
        credited = (quote for quote in (new.lines if new else ()) if quote.article_id)
        if "retracted" in self._draft.check(credited).values():
            return SkippedProposal(seen, WITHDRAWN)
        if not added(new, live):
            self._set(seen.date, declined=(*self._of(seen.date).declined, seen.id))
        elif lines := self._new(seen, new):
            self._reject(seen.date, lines)
        else:
            return SkippedProposal(seen, APPROVED)
        return None

    def keep(self, published: Timeline) -> None:
        """Approve all that the public has now, and nothing else."""
        story, judge = self._draft.story, self._draft.judge
        entries = entries_by_day(published)
        for day in {*story.approved, *story.digests, *entries}:
            lines = story.digests[day].developments if day in story.digests else ()
            shown = judge.standing(lines)
            log = () if day in self._draft.edits.hidden else tuple(each.quote for each in shown)
            if log or day in entries or day in story.approved:
                entry = self._draft.as_reported(entries[day]) if day in entries else None
                self._set(day, entry=entry, log=log)

    def _was_taken_down(self, entry: Entry) -> bool:
        """Unless the engine has come to propose it again."""
        is_proposed = identities(entry) == identities(self._draft.entries.get(entry.date))
        return not is_proposed and _hash(entry) in self._of(entry.date).taken_down

    def _is_in_a_log(self, quote: Quote) -> bool:
        digest = self._draft.story.digests.get(reported_at(quote).date())
        lines = digest.developments if digest else ()
        return any(identity(each.quote) == identity(quote) for each in lines)

    def _log(self, quote: Quote) -> None:
        """In place of the same sentence under an older credit."""
        log = self._of(day := reported_at(quote).date()).log
        self._set(day, log=(*(each for each in log if each.text != quote.text), quote))

    def _new(self, seen: Proposal, new: Entry | None) -> list[Quote]:
        """Those of its lines that are not live in its place now."""
        if seen.kind == "entry":
            return added(new, self._live.entries.get(seen.date))
        digest = self._live.digests.get(seen.date)
        log = tuple(each.quote for each in digest.developments) if digest else ()
        return added(new, Entry(seen.date, log))

    def _as_reported(self, seen: Proposal) -> list[Entry | None]:
        """Its proposed and live sides, in their articles' words."""
        texts = iter(seen.originals)
        posts = {quote.text: quote for quote in self._draft.edits.posts.get(seen.date, ())}

        def line(quote: Quote) -> Quote:
            if (text := next(texts, quote.text)) == quote.text:
                return quote
            return posts.get(text) or replace(quote, text=text, edited=False)

        def side(entry: Entry) -> Entry:
            headline = entry.headline and line(entry.headline)
            return replace(entry, headline=headline, sentences=tuple(map(line, entry.sentences)))

        return [entry and side(entry) for entry in (seen.proposed, seen.live)]

    def _reword(self, day: date, words: Mapping[Quote, str], edit_id: int) -> None:
        self._reject(day, [line for line, text in words.items() if not text])
        made = (
            Edit(edit_id, "reword-line", text=text, replaces=line.text)
            for line, text in words.items()
            if text
        )
        self._set(day, reworded=(*self._of(day).reworded, *made))

    def _reject(self, day: date, lines: Iterable[Quote]) -> None:
        texts = dict.fromkeys([*self._of(day).rejected, *(quote.text for quote in lines)])
        self._set(day, rejected=tuple(texts))

    def _of(self, day: date) -> Approved:
        return self.changed.get(day) or self._draft.story.approved.get(day) or Approved(day)

    def _set(self, day: date, **changes: object) -> None:
        self.changed[day] = replace(self._of(day), **changes)  # type: ignore[arg-type]


def _hash(entry: Entry) -> str:
    return hashlib.blake2b(ascii(identities(entry)).encode(), digest_size=6).hexdigest()
