"""The stories in a set of articles, with no store."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from storysofar.engine.discovery.article_sketch import Sketch, sketch_of
from storysofar.engine.discovery.candidate_summary import in_hindsight
from storysofar.engine.discovery.story_finder import StoryFinder
from storysofar.engine.discovery.suggestions import name_for
from storysofar.engine.domain.discovery_types import Candidate, FoundStory, Member
from storysofar.engine.domain.incoming_records import Article, instant
from storysofar.engine.domain.model_protocols import Models

# Articles are sketched this many at a time, on every core.
BATCH = 500


def find_stories(
    articles: Iterable[Article], models: Models, progress: Callable[[int, int], object]
) -> list[FoundStory]:
    """Each group of two or more articles, the biggest first, whatever order they are given in."""
    ordered = sorted(articles, key=lambda each: (instant(each.published), each.id))
    finder, members = StoryFinder(models), defaultdict[str, list[Member]](list)
    ended: list[tuple[Candidate, list[Member]]] = []
    for day, sketches in groupby(_sketches(ordered, models, progress), lambda s: s.headline.day):
        ended += ((each, members.pop(each.id)) for each in finder.expire(day))
        for member, absorbed, _ in map(finder.place, sketches):
            members[member.candidate] += [*(m for id in absorbed for m in members.pop(id)), member]
        finder.originals.clear()
    ended += ((each, members[each.id]) for each in finder.candidates.values())
    ended.sort(key=lambda pair: (-pair[0].size, pair[0].first, pair[0].id))

    found: dict[str, FoundStory] = {}
    for candidate, own in (pair for pair in ended if pair[0].size > 1):
        name = name_for(whole := in_hindsight(candidate, own), found.__contains__)
        ids = tuple(each.headline.article_id for each in own)
        found[name] = replace(FoundStory.of(whole), story=name, articles=ids)
    return list(found.values())


def _sketches(
    articles: list[Article], models: Models, progress: Callable[[int, int], object]
) -> Iterator[Sketch]:
    for start in range(0, len(articles), BATCH):
        progress(start, len(articles))
        batch = articles[start : start + BATCH]
        yield from filter(None, models.spread(partial(sketch_of, embed=models.embed), batch))
