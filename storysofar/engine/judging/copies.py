"""Whether a sentence is another with a subeditor's changes, and so whether it is banned."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from storysofar.engine.domain.edits import Bans, as_seen, wording
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.timeline import Quote
from storysofar.engine.judging.matter import matter_of
from storysofar.engine.text.facts import changes_fact
from storysofar.engine.text.words import distinct_terms, term_set, terms

# A subeditor's changes leave at least this share of two sentences' terms in common (Jaccard).
COPY_OVERLAP = 2 / 3
# In a shorter sentence, one changed or moved word is a different fact.
COPY_TERMS = 6


def overlaps(text: str, other: str) -> bool:
    ours, theirs = term_set(text), term_set(other)
    shared = len(ours & theirs)
    return shared >= COPY_OVERLAP * (len(ours) + len(theirs) - shared)


def is_copy(text: str, earlier: str) -> bool:
    """Whether it overlaps the other as copies do, and tells the same news."""
    if not overlaps(text, earlier):
        return False
    shared = len(term_set(text) & term_set(earlier))
    close = shared >= COPY_TERMS or terms(text) == terms(earlier)
    if not close or changes_fact(text, earlier):
        return False
    return not matter_of(text).names_others(matter_of(earlier))


class Copies:
    """Holds each of some sentences, and every near copy of one."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._wordings = set()
        self._by_term: dict[str, list[str]] = defaultdict(list)
        for text in map(as_seen, sentences):
            self._wordings.add(wording(text))
            for term in distinct_terms(text):
                self._by_term[term].append(text)

    def __contains__(self, text: str) -> bool:
        if wording(text) in self._wordings:
            return True
        held = distinct_terms(text := as_seen(text))
        sharing = Counter(chain.from_iterable(self._by_term.get(term, ()) for term in held))
        return any(
            is_copy(text, other)
            # A headline is made from its lead, and to ban the one is not to ban the other.
            and _is_sentence(text) <= _is_sentence(other)
            for other, shared in sharing.items()
            if shared >= COPY_OVERLAP * len(held)
        )


def _is_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)").endswith((".", "!", "?"))


copies_of = lru_cache(maxsize=64)(Copies)


def _is_among(text: str, sentences: frozenset[str]) -> bool:
    return bool(sentences) and text in copies_of(sentences)


def is_banned(quote: Quote, bans: Bans) -> bool:
    return bans.bars(quote.source) or _is_among(quote.text, bans.sentences)


def unbanned(excerpts: Iterable[Excerpt], bans: Bans) -> Iterator[Excerpt]:
    """Applied before summarising, so what is banned neither appears nor votes."""
    for excerpt in excerpts:
        if bans.bars(excerpt.source):
            continue
        if bans.sentences:
            kept = (s for s in excerpt.sentences if not _is_among(s.text, bans.sentences))
            banned = excerpt.title and _is_among(excerpt.title.text, bans.sentences)
            title = None if banned else excerpt.title
            excerpt = replace(excerpt, sentences=tuple(kept), title=title)
        yield excerpt
