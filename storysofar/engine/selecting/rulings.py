"""A story's edits as selection applies them. Where edits conflict, the later one wins."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime
from typing import Literal

from storysofar.engine.domain.edits import Check, Doubt, Edit, as_seen, bans, wording
from storysofar.engine.domain.timeline import Entry, Q, Quote, identity, recast
from storysofar.engine.similarity.bans import has_any, is_among, is_banned

Withdrawal = Doubt | Literal["banned"]


class Rulings:
    def __init__(self, edits: Iterable[Edit], check: Check) -> None:
        self.edits = tuple(sorted(edits, key=lambda edit: edit.id))
        self.bans = bans(self.edits)
        self._doubts = check(credit for edit in self.edits for credit in edit.credits)
        # An entry that has come down gives the day back to the engine, and not to the words that
        # it replaced.
        void = {e.day: e.id for e in self.edits if e.sets_entry and not self.quotes(e)}
        on_days = [e for e in self.edits if not (e.sets_entry and e.id <= void.get(e.day, -1))]
        last = {edit.day: edit.kind for edit in on_days if edit.day}
        self.hidden = frozenset(day for day, kind in last.items() if kind == "hide")
        self.pinned = frozenset(last) - self.hidden
        self.written = {e.day: e for e in on_days if e.sets_entry and e.day in self.pinned}
        self.posts: dict[date, list[Quote]] = {}
        self.key_points = {wording(e.text) for e in self.edits if e.kind == "key-point"}
        pinned = (each for e in self.edits if e.kind == "key-point" for each in e.credits)
        self.chosen = set(map(identity, pinned))  # the very lines that were pinned
        self._words: dict[str, str] = {}  # the editor's, by the article's exact words
        for edit in self.edits:
            if self.why_down(edit):
                continue
            if edit.at:
                day = datetime.fromisoformat(edit.at).date()
                self.posts.setdefault(day, []).extend(self.quotes(edit))
            elif edit.kind == "reword-line":
                self._words[edit.replaces] = edit.text
            elif edit.kind == "reword" and self.is_written(edit):
                self._words |= _changed_by(edit)

    def is_written(self, edit: Edit) -> bool:
        """Whether it is what sets its day's entry."""
        return edit.day is not None and self.written.get(edit.day) is edit

    def doubts(self, edit: Edit) -> Mapping[Quote, Doubt]:
        return {each: self._doubts[each] for each in edit.credits if each in self._doubts}

    def why_down(self, edit: Edit) -> Withdrawal | None:
        """Why the editor's words, or a sentence that they picked, may no longer be shown.

        A correction to an article that is credited whole may be to anything, so those words stay.
        """
        if not (edit.is_typed or edit.kind in ("pick", "reword-line")):
            return None
        doubts, banned = self.doubts(edit), self.bans.sentences
        if found := [doubt for each, doubt in doubts.items() if each.text or doubt == "retracted"]:
            return max(found)
        if edit.kind == "pick":
            return "banned" if any(is_banned(each, self.bans) for each in edit.credits) else None
        rests_on_one = any(each.text and is_among(each.text, banned) for each in edit.credits)
        return "banned" if rests_on_one or has_any(edit.text, banned) else None

    def quotes(self, edit: Edit) -> tuple[Quote, ...]:
        """What the edit puts in an entry or a log."""
        doubts = self.doubts(edit)
        if edit.kind == "pick":
            held = (c for c in edit.credits if c not in doubts and not is_banned(c, self.bans))
            return tuple(recast(each, Quote, also=()) for each in held)
        if self.why_down(edit):
            return ()
        named = tuple(each for each in edit.credits if not self.bans.bars(each.source))
        return (replace(replace(edit, credits=named).quote(), source_corrected=bool(doubts)),)

    def worded(self, quote: Q) -> Q:
        """In an editor's words, if one has reworded it. They last only as long as it does."""
        words = self._words.get(quote.text)
        if words in (None, quote.text):
            return quote
        return replace(quote, text=words, edited=True, also=(), dates=())

    def worded_entry(self, entry: Entry) -> Entry:
        if not self._words:
            return entry
        written = self.written.get(entry.date)
        as_typed = written and written.kind != "pick"
        sentences = entry.sentences if as_typed else tuple(map(self.worded, entry.sentences))
        headline = entry.headline and self.worded(entry.headline)
        return replace(entry, sentences=sentences, headline=headline)

    def original(self, words: str) -> str:
        """The sentence that readers see in these words: usually, they are its own."""
        return next(self.originals(words), words)

    def originals(self, words: str) -> Iterator[str]:
        """The sentences that have been given these words, the last reworded first."""
        for edit in reversed(self.edits):
            for text in filter(None, (edit.replaces, *(each.text for each in edit.credits))):
                given = edit.text if edit.replaces else self._words.get(text, "")
                if given and as_seen(given) == as_seen(words):
                    yield text


def _changed_by(edit: Edit) -> dict[str, str]:
    """So that the log agrees with a reworded entry, its new words stand for those they replaced.

    Only if one sentence was changed: of several, there is no telling which words are whose.
    """
    words, changed = edit.text, []
    for text in filter(None, (credit.text for credit in edit.credits)):
        if text in words:
            words = words.replace(text, "")
        else:
            changed.append(text)
    words = " ".join(words.split())
    return {changed[0]: words} if len(changed) == 1 and wording(words) else {}
