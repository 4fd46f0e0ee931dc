"""Upgrading a story whose bans and rejections were made when those reached near copies too.

Each sentence that they keep down, and would no longer reach, gets a ban or a rejection of its own.
So nothing comes back unasked, and an editor can lift each one.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count

from storysofar.consumers.stories.history_access import rewrite
from storysofar.consumers.stories.story_management import every_article
from storysofar.engine.domain.decision_log import UPGRADE, Decision, DecisionLog, RejectedChange
from storysofar.engine.domain.edit_types import Edit
from storysofar.engine.domain.text_normalising import without_invisibles, wording
from storysofar.engine.language import CALENDAR_TERMS, main_verb, term_set, terms
from storysofar.engine.sentence_filing import file_article
from storysofar.engine.similarity.ban_matching import is_among
from storysofar.state.store_protocol import (
    DecisionsAndRevisions,
    Store,
    StoryChanges,
    StoryConfig,
    StoryHead,
)

# A near copy shared this much of two sentences' terms, and this many.
OVERLAP, FEWEST_TERMS = 2 / 3, 6
# It was no near copy if it had a word from one side of these, and the other from the other.
_OPPOSITES = [
    ("approved passed upheld accepted", "rejected blocked vetoed overturned"),
    ("killed dead died", "injured wounded survived alive"),
    ("closed shut suspended halted", "reopened opened resumed"),
    ("arrested detained jailed", "released freed"),
    ("convicted guilty", "acquitted cleared"),
    ("missing", "found rescued"),
    ("confirmed admitted", "denied"),
    ("rose raised gained", "fell cut dropped"),
    ("won", "lost"),
]
_NEGATION = re.compile(r"\b(?:not|never|cannot)\b|n['’]t\b")
_SOURCE = re.compile(r",(?: according to [^,]+| [^,]{0,80}\b(?:said|says|told|reported)\b[^,]*)$")
_NAME = re.compile(r"\b[A-Z][^\W\d_]+")
_NO_NAME = CALENDAR_TERMS | term_set("police officials authorities people")


def upgrade(store: Store, head: StoryHead) -> bool:
    """Upgrade the story if needed, and say whether it was. Call it before summarising any day."""
    if not head.config or not head.config.bans_near_copies or head.config.importing:
        return False  # An import upgrades what it brings, once it has the history.
    rewrite(store, head.story, lambda whole, *stored: with_own_bans(store, whole, *stored))
    return True


def with_own_bans(
    store: Store, whole: StoryChanges, config: StoryConfig, history: DecisionsAndRevisions
) -> tuple[StoryConfig, DecisionsAndRevisions]:
    """Return the config and history, with a ban or rejection added for each near copy."""
    if not config.bans_near_copies:
        return config, history
    log, ids = DecisionLog(history.decisions), count(history.generation)
    banned, rejected = log.bans.sentences, log.verdicts.rejected_sentences
    texts = sorted(set(_sentences(store, whole, config, log))) if banned or rejected else []
    # At the time of the last decision, so that upgrading one export twice gives the same log.
    signed = log.decisions[-1].at if log.decisions else "", UPGRADE
    made = [
        Decision(*signed, Edit(next(ids), "ban-sentence", text=text))
        for text in _kept_down(texts, banned)
    ]
    if also_rejected := tuple(_kept_down(texts, rejected)):
        changes = (RejectedChange(also_rejected),)
        made.append(Decision(*signed, Edit(next(ids), "reject"), rejected=changes))
    history = replace(history, decisions=[*log.decisions, *made], generation=next(ids))
    # Its last revision may show an editor's words that now come down, so a ranking is due.
    return replace(config, bans_near_copies=False, due=0.0), history


def _sentences(
    store: Store, whole: StoryChanges, config: StoryConfig, log: DecisionLog
) -> Iterator[str]:
    for _, stored in every_article(store, whole.head.story):
        if article := stored.versions.current:
            for excerpt in file_article(article, config.settings.timezone).values():
                yield from (each.text for each in (*excerpt.sentences, excerpt.title) if each)
    # A story without its texts has only these.
    yield from (each.quote.text for digest in whole.digests for each in digest.candidates)
    yield from (s.text for month in whole.months.values() for e in month for s in e.sentences)
    yield from (quote.text for each in log.in_force for quote in each.approved_lines)
    yield from (credit.text for edit in log.edits for credit in edit.credits)


def _kept_down(texts: list[str], by: Collection[str]) -> list[str]:
    """Return the texts that the old rule blocked as near copies of `by`, but today's does not."""
    near = (text for text in texts if any(_was_near_copy(text, other) for other in by))
    return list(
        {wording(text): text for text in near if not is_among(text, frozenset(by))}.values()
    )


def _was_near_copy(text: str, other: str) -> bool:
    text, other = without_invisibles(text), without_invisibles(other)
    ours, theirs = term_set(text), term_set(other)
    if len(ours & theirs) < OVERLAP * len(ours | theirs):
        return False
    if wording(text) == wording(other):
        return True
    gained, lost = ours - theirs, theirs - ours
    sides = [(term_set(one), term_set(two)) for one, two in _OPPOSITES]
    return not (
        (len(ours & theirs) < FEWEST_TERMS and terms(text) != terms(other))
        or _is_sentence(text) > _is_sentence(other)
        or any(term[0].isdigit() for term in gained)
        or bool(_NEGATION.search(text)) != bool(_NEGATION.search(other))
        or any((gained & a and lost & b) or (gained & b and lost & a) for a, b in sides)
        or (_names_more(text, other) and _names_more(other, text))
    )


def _is_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)").endswith((".", "!", "?"))


def _names_more(text: str, other: str) -> bool:
    """Whether it names someone that the other does not, comparing four letters of each name."""
    told = _SOURCE.sub("", text)
    first, _, rest = told.partition(" ")
    is_subject = told[: main_verb(told).end].count(" ") == 1 and not first.endswith("s")
    named = _NAME.findall(told if is_subject or rest[:1].isupper() else rest)
    known = {word[:4] for word in wording(other).split()}
    is_plain = not (told.isupper() or told.istitle())
    return is_plain and any(n[:4].lower() not in known for n in named if term_set(n) - _NO_NAME)
