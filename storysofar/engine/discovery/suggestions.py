"""Which candidates are suggested, under what name, and in what order."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, count

from storysofar.engine.domain.discovery_types import Candidate
from storysofar.engine.language import content_runs, term_set

# It takes four articles from three outlets, or six from two.
FEWEST_OUTLETS, ENOUGH_OUTLETS, ARTICLES_TIMES_OUTLETS = 2, 3, 12
# In words. A shorter phrase gains nothing by being short.
SHORTEST_NAME, LONGEST_NAME = 3, 4
LONGEST_WORD = 30
# Each word of a name has over this share of the weight of the story's chief term.
TELLING = 0.15
SAID_ONCE = 0.6
# A story is rising if its rate over about a day is above its rate over about a week.
DAY, WEEK = 86_400, 7 * 86_400


def is_worth_suggesting(candidate: Candidate) -> bool:
    outlets = min(len(candidate.outlets), ENOUGH_OUTLETS)
    return outlets >= FEWEST_OUTLETS and outlets * candidate.size >= ARTICLES_TIMES_OUTLETS


def name_for(candidate: Candidate, is_taken: Callable[[str], bool]) -> str:
    """The phrase of its headlines that says most about it, such as `north-korea-missile`."""
    weights = candidate.profile.terms
    least = TELLING * max(weights.values(), default=0)

    def weight(words: Sequence[str]) -> float:
        return math.fsum(weights.get(term, 0) for term in term_set(" ".join(words)))

    # The headlines that have each phrase. One that only a single headline has is seldom a name.
    having: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for headline in (*candidate.typical, *candidate.latest):
        for run in content_runs(headline.text.lower()):
            for start, end in combinations(range(len(run) + 1), 2):
                if end - start <= LONGEST_NAME and all(weight([w]) > least for w in run[start:end]):
                    having[tuple(run[start:end])].add(headline.text)

    def merit(phrase: tuple[str, ...]) -> float:
        share = 1 if len(having[phrase]) > 1 else SAID_ONCE
        return share * weight(phrase) / math.sqrt(max(len(phrase), SHORTEST_NAME))

    best = max(having, key=merit, default=())
    name = "-".join(filter(None, map(_plain, best))) or "story"
    numbered = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(each for each in numbered if not is_taken(each))


def rising_first(candidates: Iterable[Candidate], now: float) -> list[Candidate]:
    """`now` is taken back to the newest article, so that a replayed wire is ordered as it was."""
    candidates = list(candidates)
    now = min(now, max((max(each.moments, default=0) for each in candidates), default=0))

    def rate(candidate: Candidate, span: float) -> float:
        return sum(0.5 ** (max(now - moment, 0) / span) for moment in candidate.moments) / span

    def order(candidate: Candidate) -> tuple[float, float, str]:
        usual = rate(candidate, WEEK)
        return -max(rate(candidate, DAY) - usual, 0), -usual, candidate.name

    return sorted(candidates, key=order)


def _plain(word: str) -> str:
    letters = (
        each for each in unicodedata.normalize("NFKD", word) if each.isalnum() or each == "."
    )
    return "".join(letters)[:LONGEST_WORD]
