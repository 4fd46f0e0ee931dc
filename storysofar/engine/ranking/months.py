"""Month references (Summarize Dates First, section 3): which day does "in April" mean?

A sentence that names a month votes for that month's days by its ROUGE-2 precision against each
day's summary. The paper scales these weights to [0, 1] without saying how; `scaled` divides by the
sentence's best day. `shared` gives each article one vote to share out, and needs no cut-off.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.excerpt import Excerpt, earliest_first
from storysofar.engine.domain.methods import Method
from storysofar.engine.summarising.syndication import find_copies
from storysofar.engine.text.words import bigrams

# A reference is compared with what a reader would see of a day, not with its whole shortlist.
SUMMARY_SENTENCES = 3

Bigram = str
Votes = dict[date, dict[date, float]]  # day voted for -> publication day of the voters -> weight


@dataclass(frozen=True, slots=True)
class Voter:
    """An article that names the month: its publication day, and each such sentence's bigrams."""

    origin: date
    sentences: list[Sequence[Bigram]]


def voters(references: Iterable[Excerpt]) -> list[Voter]:
    _, originals = find_copies(sorted(references, key=earliest_first))
    return [Voter(each.day, [bigrams(s.text) for s in each.sentences]) for each in originals]


def month_votes(
    voters: Iterable[Voter], summaries: Mapping[date, Sequence[str]], method: Method
) -> Votes:
    days_with: dict[Bigram, list[date]] = defaultdict(list)
    for day in sorted(summaries):
        for bigram in {bigram for text in summaries[day] for bigram in bigrams(text)}:
            days_with[bigram].append(day)

    def precision(sentences: Iterable[Sequence[Bigram]]) -> dict[date, float]:
        shares: dict[date, float] = defaultdict(float)
        for sentence in sentences:
            for bigram in sentence:
                for day in days_with.get(bigram, ()):
                    shares[day] += 1 / len(sentence)
        return shares

    shared = method.months == "shared"
    votes: Votes = defaultdict(lambda: defaultdict(float))
    for voter in voters:
        for ballot in [voter.sentences] if shared else ([each] for each in voter.sentences):
            shares = precision(ballot)
            scale = sum(shares.values()) if shared else max(shares.values(), default=0)
            for day, share in shares.items():
                if shared or round(share / scale, 9) >= method.cutoff:
                    votes[day][voter.origin] += share / scale
    return votes
