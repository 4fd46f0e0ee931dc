"""Month references (Summarize Dates First, section 3): which day does "in April" mean?

A sentence that names a month votes for that month's days by its ROUGE-2 precision against each
day's summary. The paper scales these weights to [0, 1] without saying how; `scaled` divides by the
sentence's best day. `shared` gives each article one vote to share out, and needs no cut-off.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain

from storysofar.engine.domain.edit_types import Bans
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.method_presets import Method
from storysofar.engine.language import bigrams
from storysofar.engine.similarity.ban_matching import unbanned
from storysofar.engine.summarising.copy_deduplication import deduplicate_excerpts

# A reference is compared with what a reader would see of a day, not with its whole shortlist.
SUMMARY_SENTENCES = 3

Bigram = str
Votes = dict[date, dict[date, float]]  # day voted for -> publication day of the voters -> weight


@dataclass(frozen=True, slots=True)
class MonthReferringArticle:
    """An article that names the month: its publication day, and each such sentence's bigrams."""

    origin: date
    sentences: list[Sequence[Bigram]]


def month_voters(excerpts: Iterable[Excerpt], bans: Bans) -> list[MonthReferringArticle]:
    """The articles that name a month, less copies, which have no vote."""
    return [
        MonthReferringArticle(each.excerpt.day, [bigrams(s.sentence.text) for s in each.sentences])
        for each in deduplicate_excerpts(unbanned(excerpts, bans)).originals
    ]


def month_votes(
    voters: Iterable[MonthReferringArticle], summaries: Mapping[date, Sequence[str]], method: Method
) -> Votes:
    """The weight that each of a month's days gets from the voters, by the days' summaries."""
    days_with: dict[Bigram, list[date]] = defaultdict(list)
    for day in sorted(summaries):
        for bigram in set(chain(*map(bigrams, summaries[day]))):
            days_with[bigram].append(day)

    def precision(sentences: Iterable[Sequence[Bigram]]) -> dict[date, float]:
        shares: dict[date, float] = {}
        for sentence in sentences:
            for days in filter(None, map(days_with.get, sentence)):
                share = 1 / len(sentence)
                for day in days:
                    shares[day] = shares.get(day, 0) + share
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
