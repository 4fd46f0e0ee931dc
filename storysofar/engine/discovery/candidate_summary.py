"""Keeping a candidate's summary of its articles: what they are about, and their best headlines."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import attrgetter, itemgetter

from storysofar.engine.discovery.article_sketch import packed, unpacked
from storysofar.engine.domain.discovery_types import Candidate, Headline, Member, Profile
from storysofar.engine.language import reads_as_news, term_set

KEPT_TERMS, KEPT_OUTLETS, KEPT_MOMENTS, KEPT_TYPICAL, KEPT_LATEST = 200, 100, 40, 5, 3
# A new article has at least one part in this many of the profile, which so moves with the story.
MEMORY = 25
# A title should tell news, so comment and questions count for this share.
NOT_NEWS = 0.5
# A headline is judged as if it had at least this many terms, since a very short one tells little.
FULL_HEADLINE = 6
WEIGHT_PLACES = 4
# More than rounding can leave of a term that has been taken away.
NEGLIGIBLE = 0.002


def with_member(candidate: Candidate, member: Member) -> Candidate:
    headline = member.headline
    outlets = {headline.outlet: 1} if headline.outlet else {}
    days, lines = (headline.day, headline.day), (headline,)
    alone = Candidate("", member.profile, 1, *days, outlets, (headline.moment,), lines, lines)
    return _combined(candidate, alone, 1 / min(candidate.size + 1, MEMORY))


def merged(candidate: Candidate, other: Candidate) -> Candidate:
    return _combined(candidate, other, other.size / max(candidate.size + other.size, 1))


def rebuilt(candidate: Candidate, members: Iterable[Member]) -> Candidate:
    """The candidate with nothing in its summary but what these members give."""
    blank = Candidate(candidate.id)
    emptied = replace(candidate, **{name: getattr(blank, name) for name in _SUMMARY})
    whole = reduce(with_member, sorted(members, key=lambda each: each.headline.moment), emptied)
    return whole if whole.size else replace(whole, first=candidate.last, last=candidate.last)


def without_member(candidate: Candidate, member: Member) -> Candidate:
    """Take away the most that the member can have added, so no term that it alone gave is left."""
    gone, terms = member.headline, dict(candidate.profile.terms)
    for term in terms.keys() & member.profile.terms.keys():
        terms[term] -= member.profile.terms[term] / min(candidate.size, MEMORY)
    kept = {t: round(weight, WEIGHT_PLACES) for t, weight in terms.items() if weight > NEGLIGIBLE}
    return replace(
        candidate,
        profile=replace(candidate.profile, terms=kept),
        size=candidate.size - 1,
        outlets=dict(Counter(candidate.outlets) - Counter([gone.outlet])),
        moments=tuple((Counter(candidate.moments) - Counter([gone.moment])).elements()),
        typical=tuple(each for each in candidate.typical if each.article_id != gone.article_id),
        latest=tuple(each for each in candidate.latest if each.article_id != gone.article_id),
    )


def in_hindsight(candidate: Candidate, members: Sequence[Member]) -> Candidate:
    """With the terms and headlines that stand for all its articles, and not mainly the latest."""
    total = Counter[str]()
    for each in members:
        total.update(each.profile.terms)
    profile = replace(candidate.profile, terms=heaviest(total, KEPT_TERMS))
    headlines = (each.headline for each in members)
    typical = heapq.nlargest(KEPT_TYPICAL, headlines, key=partial(_as_title, profile))
    return replace(candidate, profile=profile, typical=tuple(typical))


def heaviest(weights: Mapping[str, float], count: int) -> dict[str, float]:
    return dict(sorted(weights.items(), key=itemgetter(1), reverse=True)[:count])


_SUMMARY = "profile", "size", "first", "last", "outlets", "moments", "typical", "latest"


def _combined(ours: Candidate, theirs: Candidate, share: float) -> Candidate:
    profile = _blended(ours.profile, theirs.profile, share)
    typical, latest = ours.typical + theirs.typical, theirs.latest + ours.latest
    return replace(
        ours,
        profile=profile,
        size=ours.size + theirs.size,
        first=min(ours.first, theirs.first),
        last=max(ours.last, theirs.last),
        outlets=dict((Counter(ours.outlets) + Counter(theirs.outlets)).most_common(KEPT_OUTLETS)),
        moments=tuple(heapq.nlargest(KEPT_MOMENTS, ours.moments + theirs.moments)),
        typical=tuple(heapq.nlargest(KEPT_TYPICAL, typical, key=partial(_as_title, profile))),
        latest=tuple(heapq.nlargest(KEPT_LATEST, latest, key=attrgetter("moment"))),
    )


def _blended(ours: Profile, theirs: Profile, share: float) -> Profile:
    if not (ours.vector and theirs.vector):
        return ours if ours.vector else theirs
    weights = {term: weight * (1 - share) for term, weight in ours.terms.items()}
    for term, weight in theirs.terms.items():
        weights[term] = weights.get(term, 0) + weight * share
    terms = {t: round(weight, WEIGHT_PLACES) for t, weight in heaviest(weights, KEPT_TERMS).items()}
    vector = unpacked(ours.vector) * (1 - share) + unpacked(theirs.vector) * share
    return Profile(terms, packed(vector))


def _as_title(profile: Profile, headline: Headline) -> float:
    terms = term_set(headline.text)
    covered = math.fsum(profile.terms.get(term, 0) for term in terms)
    is_news = reads_as_news(headline.text) and not headline.is_comment
    return covered / math.sqrt(max(len(terms), FULL_HEADLINE)) * (1 if is_news else NOT_NEWS)
