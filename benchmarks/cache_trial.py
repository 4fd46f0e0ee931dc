"""Prints, as JSON, the share of each workload's CPU time that each cache saves.

python cache_trial.py FOLDER

It is a script because it must replace `functools.cache` and `lru_cache` before storysofar is
imported. The replacements note the arguments of each miss. After a workload, a sample of those is
timed with the cache and without it, and the difference is multiplied by the number of hits. So one
run gives what would be lost by deleting any one cache while the others stay.
"""

import functools
import gc
import inspect
import json
import random
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

# A cache is timed on this many of its misses, or on only the first few if those take this long.
SAMPLE, SLOW_SAMPLE, SLOW_SECONDS = 1_000, 8, 0.004
# This many articles are held back from each story, and then added one at a time.
UPDATES = 20
# The default, spelt with a step so that parsing it costs what parsing any changed method does.
METHOD = "default,months=shared"
QUERIES, ROUTED = 50, 100

lru_cache = functools.lru_cache
# By the name of the cached function: each cache of it, with the arguments of its misses.
caches = defaultdict(list)


def recording_lru_cache(maxsize=128, typed=False):
    if callable(maxsize):
        return recording_lru_cache()(maxsize)

    def decorate(function):
        named = function.func if isinstance(function, functools.partial) else function
        if not getattr(named, "__module__", "").startswith("storysofar"):
            return lru_cache(maxsize, typed)(function)
        misses = []

        @lru_cache(maxsize, typed)
        @functools.wraps(function)
        def cached(*arguments):
            misses.append(arguments)
            return function(*arguments)

        name = f"{named.__module__.rpartition('.')[2]}.{named.__qualname__}"
        caches[name].append((cached, misses))
        return cached

    return decorate


def seconds(calls):
    start = time.process_time()
    for function, arguments in calls:
        function(*arguments)
    return time.process_time() - start


def seconds_saved_by_a_hit(misses):
    """From pairs of a cache and the arguments of one of its misses."""
    cached = random.Random(0).choices(misses, k=SAMPLE)
    uncached = [(inspect.unwrap(function), arguments) for function, arguments in cached]
    if seconds(uncached[:SLOW_SAMPLE]) > SLOW_SECONDS:
        cached, uncached = cached[:SLOW_SAMPLE], uncached[:SLOW_SAMPLE]
    seconds(cached)  # Some may have been evicted.
    return (seconds(uncached) - seconds(cached)) / len(cached)


def count_hits():
    return {name: sum(c.cache_info().hits for c, _ in each) for name, each in caches.items()}


@contextmanager
def workload(name, results):
    before, start = count_hits(), time.process_time()
    yield
    spent, after = time.process_time() - start, count_hits()
    for function, each in caches.items():
        misses = [(cached, arguments) for cached, noted in each for arguments in noted]
        hits = after[function] - before.get(function, 0)
        # What takes no argument, or only a path, is a constant that is loaded once.
        if hits and any(not isinstance(argument, Path) for argument in misses[0][1]):
            results[function][name] = hits * seconds_saved_by_a_hit(misses) / spent


def main(folder):
    import storysofar
    from storysofar.engine import function_cache

    story, day = (
        [json.loads(line) for line in (folder / name).read_bytes().splitlines()]
        for name in ("story.jsonl", "day.jsonl")
    )
    keywords, results = json.loads((folder / "keywords.json").read_bytes()), defaultdict(dict)
    storysofar.build(day[:2])  # Loads the models.
    with workload("a build", results):
        storysofar.build(story, keywords=keywords)
    with workload("the same at another length", results):  # As when a search is refined.
        storysofar.build(story, keywords=keywords, dates=10)

    function_cache.clear()
    with storysofar.connect(folder / "news.db") as stories:
        for name, articles, method in (
            ("an update", story, METHOD),
            ("an update of a busy day", day, METHOD),
            ("an update by embeddings", story[: 3 * UPDATES], "sdf,summariser=centroid-rank"),
        ):
            held_back = articles[:: len(articles) // UPDATES]
            id = name.replace(" ", "-")
            rest = [article for article in articles if article not in held_back]
            stories.ingest(id, rest, keywords=keywords, method=method)
            stories.publish(id)
            with workload(name, results):
                for article in held_back:
                    stories.ingest(id, [article])
                    stories.publish(id)

        for number in range(QUERIES):
            stories.configure(f"story-{number}", query=f"ferry AND pier{number}")
        stories.configure("story-0", query=", ".join(keywords))
        function_cache.clear()
        with workload("routing", results):
            stories.route(story[:ROUTED])
    print(json.dumps(results))


if __name__ == "__main__":
    functools.lru_cache, functools.cache = recording_lru_cache, recording_lru_cache(None)
    gc.set_threshold(50_000)  # As the commands do.
    main(Path(sys.argv[1]))
