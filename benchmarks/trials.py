"""Timed trials that use only the public library, so that they run against any release.

This file is run as a script, with the release to be measured first on the path:

python trials.py TRIAL FOLDER STORE

FOLDER has a story's `articles.jsonl` and `options.json`.
"""

import gc
import json
import sys
import time
from pathlib import Path
from statistics import median

import storysofar
from storysofar import sample

# This many articles are timed, spread evenly, so that busy and quiet days both count.
TIMED = 60
QUERY = "oil spill"


def cpu(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def read(folder):
    """The story's options, the articles to time, and the others."""
    articles = [json.loads(line) for line in (folder / "articles.jsonl").read_bytes().splitlines()]
    every, options = len(articles) // TIMED, json.loads((folder / "options.json").read_bytes())
    return options, articles[::every], [each for n, each in enumerate(articles) if n % every]


def load_models():
    storysofar.build(map(json.loads, sample.FIRST_DAY.read_bytes().splitlines()))


def updates(store, articles, rest=(), **options) -> float:
    def update(article):
        stories.ingest("story", [article])
        stories.publish("story")

    load_models()
    with storysofar.connect(store) as stories:
        if rest:
            stories.ingest("story", rest, **options)
            stories.publish("story")
        return median([cpu(lambda a=article: update(a)) for article in articles] or [0])


def update(folder, store):
    options, timed, rest = read(folder)
    return updates(store, timed, rest, **options)


def load(folder, store):
    options, _, rest = read(folder)
    return updates(store, [], rest, **options)


def later_updates(folder, store):
    return updates(store, read(folder)[1])


def one_update(folder, store):
    """Of another article each time that it is run on a store."""
    with storysofar.connect(store) as stories:
        timed, done = read(folder)[1], stories.show("story").revision
    return updates(store, [timed[done * 7 % len(timed)]])


def batches(folder, store):
    options, timed, rest = read(folder)
    articles = sorted(timed + rest, key=lambda each: each["published"])
    with storysofar.connect(store) as stories:
        stories.ingest("warm-up", articles[:1], **options)
        return cpu(lambda: stories.ingest("story", articles, batch_size=50, **options))


def search(folder, archive):
    storysofar.search("earthquake", archive, limit=5)  # Loads the libraries and the models.
    start = time.perf_counter()
    found = storysofar.search(QUERY, archive)
    assert found.timeline.articles > 900, "too few articles match for the figure to mean much"
    return time.perf_counter() - start


if __name__ == "__main__":
    trial, folder, store = sys.argv[1:]
    assert Path(storysofar.__file__).is_relative_to(Path.cwd()), "another release is on the path"
    gc.set_threshold(50_000)  # As the commands do.
    print(globals()[trial](Path(folder), store))
