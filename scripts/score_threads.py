"""Measure the threads, and the reports marked superseded, on the days held out of the fit."""

import argparse
from collections import Counter
from datetime import datetime, timedelta
from itertools import combinations
from pathlib import Path

from scripts.threads import APART, CONFLICTS, read_days
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.similarity.thread_grouping import SURE, Threads
from storysofar.models import shipped

# What is printed: each count, as a share of another.
SHARES = {
    "pairs put in one thread that belong in one": ("joined rightly", "joined"),
    "pairs that belong in one thread and are put in one": ("joined rightly", "belonging"),
    "marks of superseded that are right": ("marked rightly", "marked"),
    "overtaken reports that are marked": ("marked rightly", "overtaken"),
    "current reports that have been overtaken": ("current overtaken", "current"),
}


def counts(day, pairs):
    places = range(len(day.texts))
    times = (datetime(2024, 1, 1) + timedelta(minutes=place) for place in places)
    quotes = [
        Quote(text, str(time), None, None, time.isoformat())
        for text, time in zip(day.texts, times, strict=True)
    ]
    threaded, found = Threads(quotes, pairs), Counter()
    threads = threaded.of
    for one, other in combinations(places, 2):
        joined, belonging = threads[one] is threads[other], day.relation(one, other) != APART
        found.update({"joined": joined, "belonging": belonging})
        found["joined rightly"] += joined and belonging
    for place, thread in enumerate(threads):
        overtaken = any(
            day.relation(place, other) == CONFLICTS and day.steps[other] > day.steps[place]
            for other in places
        )
        marked = threaded.overtaken[place].chance >= SURE
        current = thread.current == place
        found.update({"overtaken": overtaken, "marked": marked, "current": current})
        found["marked rightly"] += marked and overtaken
        found["current overtaken"] += current and overtaken
    return found


def report(days, pairs):
    for kind, is_real in (("Invented", False), ("Real", True)):
        some = [day for day in days if day.is_real == is_real]
        found = sum((counts(day, pairs) for day in some), Counter())
        print(f"{kind}: {len(some)} days, {sum(len(day.texts) for day in some)} reports")
        for name, (part, whole) in SHARES.items():
            print(f"  {found[part] / (found[whole] or 1):4.0%} of {found[whole]:4} {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with us-press and Reuters-21578")
    days = read_days(parser.parse_args().data)
    report([day for day in days if day.is_held_out], shipped().pairs)


if __name__ == "__main__":
    main()
