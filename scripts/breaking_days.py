"""Replay breaking days, and print the key points beside the facts that they should hold.

Whether a point holds a fact is for a reader to say. How often things changed is counted.
"""

import argparse
import re
import tempfile
import tomllib
from itertools import pairwise
from pathlib import Path

import storysofar
from storysofar.formats.input_reading import read_file


def replay(articles):
    """The timeline after each article."""
    with tempfile.TemporaryDirectory() as folder, storysofar.connect(Path(folder, "db")) as stories:
        for article in articles:
            stories.ingest("day", [article])
            yield stories.publish("day")


def changes(timelines, day):
    """On how many updates each of these differed from the update before."""

    def entry(timeline):
        return [q.text for e in timeline.entries if str(e.date) == day for q in e.sentences]

    parts = {
        "key points": lambda timeline: {each.text for each in timeline.key_points},
        "first key point": lambda timeline: [each.text for each in timeline.key_points[:1]],
        "entry": entry,
        "entry's first line": lambda timeline: entry(timeline)[:1],
    }
    return {
        name: sum(before != after for before, after in pairwise(map(part, timelines)))
        for name, part in parts.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="Reuters-21578, as articles")
    wire = [
        record.item for record in read_file(parser.parse_args().corpus) if hasattr(record, "item")
    ]
    wire.sort(key=lambda article: article.published)
    for name, day in tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).items():
        articles = [
            each
            for each in wire
            if str(each.published.date()) in day["days"]
            and re.search(day["match"], " ".join(f"{each.title} {each.text}".split()))
        ]
        timelines = list(replay(articles))
        print(
            f"\n# {name}: of {len(articles) - 1} updates, changed:",
            changes(timelines, day["days"][0]),
        )
        print("Overtaken in time:", "; ".join(day["overtaken"]))
        for moment, facts in day["facts"].items():
            seen = sum(f"{each.published:%Y-%m-%dT%H:%M}" <= moment for each in articles)
            print(f"\n{moment}:", "; ".join(facts))
            for point in timelines[seen - 1].key_points:
                print("-", point.published[11:16], point.text)


if __name__ == "__main__":
    main()
