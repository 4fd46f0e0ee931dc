"""What a story is about, and clues to whether a line is about it too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from storysofar.engine.domain.digest import Candidate, Digest
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.judging.clues import step
from storysofar.engine.text.words import distinct_terms, has_keyword, term_set

# A day's articles agree on few terms; the rest would only swell its digest.
TERMS_A_DAY = 30
_NAME = re.compile(r"\b[A-Z][\w'’-]+")
_CALENDAR = term_set("today yesterday Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
_SHARES = (0.05, 0.1, 0.2, 0.35, 0.55, 0.8)


def subject_of(published: Iterable[Excerpt]) -> tuple[tuple[str, int], ...]:
    """The terms that most of a day's articles open with, and how many have each."""
    counts = Counter(term for each in published for term in distinct_terms(each.gist))
    common = (pair for pair in counts.most_common() if pair[0] not in _CALENDAR)
    return tuple(common)[:TERMS_A_DAY]


class Subject:
    """How many of a story's articles open with each term. The counts are whole, and so exact."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._most = 1

    def update(self, old: Iterable[Digest], new: Iterable[Digest]) -> None:
        for digest in old:
            self._counts.subtract(dict(digest.subject))
        for digest in new:
            self._counts.update(dict(digest.subject))
        self._most = max(self._counts.values(), default=0) or 1

    def share(self, term: str) -> float:
        """From 0 to 1, which is the share of the story's commonest term."""
        return self._counts[term] / self._most

    def clues(self, candidate: Candidate, keywords: tuple[str, ...]) -> Iterator[str]:
        text = candidate.quote.text
        for place, words in (("line", text), ("gist", candidate.gist)):
            shares = sorted(map(self.share, term_set(words)), reverse=True)
            # Each step reached is a clue of its own, so that neighbouring steps score alike.
            for rank, share in enumerate(shares[:4]):
                yield from (f"{place} term {rank}:{n}" for n in range(step(share, _SHARES)))
            if keywords:
                yield f"{place} keyword:{has_keyword(words, keywords)}"
        names = distinct_terms(" ".join(_NAME.findall(text)))
        shares = [self.share(name) for name in names if name not in _CALENDAR]
        yield from (f"first names:{n}" for n in range(step(max(shares[:3], default=0), _SHARES)))
        yield f"strange names:{step(sum(share < _SHARES[0] for share in shares), (1, 2, 4))}"
