"""Mixed wires whose stories are known, and a run of the story finder over one."""

import gzip
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import groupby

from storysofar.engine.discovery.article_sketch import Sketch, sketch_of
from storysofar.engine.discovery.story_finder import StoryFinder
from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.formats.input_reading import read_file
from storysofar.models import shipped

# About as much as a feed gives of an article.
SUMMARY_WORDS = 45


@dataclass(frozen=True)
class Item:
    sketch: Sketch
    stories: tuple[str, ...]  # Empty if it is in none that is known.

    @property
    def month(self):
        return self.sketch.headline.day.month


def current_events(data):
    file = data / "current-events.jsonl.gz"
    with gzip.open(file) as lines:
        stories = {row["id"]: row["stories"][-1:] for row in map(json.loads, lines)}
    return _items((each, stories[each.id]) for each in _articles(file))


def us_press(data, year, *, summaries=False):
    known = json.loads((data / "us-press" / "stories.json").read_text())

    def labelled(article):
        day, start = str(article.published.date()), f"{article.title} {article.text[:400]}"
        stories = [
            name
            for name, story in known.items()
            if story["from"] <= day <= story["to"] and re.search(story["pattern"], start, re.I)
        ]
        if summaries:
            article = replace(article, text=" ".join(article.text.split()[:SUMMARY_WORDS]) + ".")
        return article, stories

    return _items(map(labelled, _articles(data / "us-press" / f"{year}.jsonl.gz")))


def run(items, matcher_for, observe=lambda item, fit, members: None):
    """The groups that are found, when each month is placed by the matcher that is given for it."""
    finder, members, ended = StoryFinder(shipped()), defaultdict(list), []
    for month, of_month in groupby(items, lambda item: item.month):
        models = replace(shipped(), story_matcher=matcher_for(month))
        finder = StoryFinder(models, finder.candidates.values())
        for day, of_day in groupby(of_month, lambda item: item.sketch.headline.day):
            ended += (members.pop(each.id) for each in finder.expire(day))
            for item in of_day:
                member, absorbed, fits = finder.place(item.sketch)
                for fit in fits:
                    observe(item, fit, members[fit.candidate.id])
                members[member.candidate] += [
                    *(m for id in absorbed for m in members.pop(id)),
                    item,
                ]
    return [*ended, *members.values()]


def b_cubed(groups, fewest=4):
    """Precision, recall and their harmonic mean, over the items of stories that have enough."""
    sizes = Counter(story for group in groups for item in group for story in item.stories)
    precision = recall = total = 0
    for group in groups:
        scored = Counter(
            story for item in group for story in item.stories if sizes[story] >= fewest
        )
        total += scored.total()
        precision += sum(count**2 / scored.total() for count in scored.values())
        recall += sum(count**2 / sizes[story] for story, count in scored.items())
    return precision / total, recall / total, 2 * precision * recall / (precision + recall) / total


def best_groups(groups):
    """For each story: its size, the most of it that one group has, and that group's size."""
    counts = [(Counter(s for item in group for s in item.stories), len(group)) for group in groups]
    sizes = sum((count for count, _ in counts), Counter())
    return {
        s: (n, *max((count[s], size) for count, size in counts)) for s, n in sizes.most_common()
    }


def _articles(file):
    return (each.item for each in read_file(file) if isinstance(each, IncomingRecord))


def _items(labelled):
    items = (Item(sketch_of(each, shipped().embed), tuple(stories)) for each, stories in labelled)
    usable = (item for item in items if item.sketch)
    return sorted(usable, key=lambda i: (i.sketch.headline.moment, i.sketch.headline.article_id))
