"""Timed trials that use only the public library, so that they run against any release.

This file is run as a script, with the release to be measured first on the path:

python trials.py TRIAL FOLDER STORE
"""

import gc
import json
import sys
import time
from pathlib import Path
from statistics import median

import storysofar

DAYS = 50
# Every so-manyth article is timed, so that busy and quiet days both count.
EVERY = 24
QUERY = "oil spill"


def cpu(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def read(folder):
    articles = [json.loads(line) for line in (folder / "bpoil.jsonl").read_bytes().splitlines()]
    keywords = json.loads((folder / "keywords.json").read_bytes())
    return articles, {"dates": DAYS, "keywords": keywords}


def updates(stories, articles) -> float:
    def update(article):
        stories.ingest("bpoil", [article])
        stories.publish("bpoil")

    stories.publish("bpoil")
    return median(cpu(lambda a=article: update(a)) for article in articles)


def load(folder, store):
    articles, options = read(folder)
    with storysofar.connect(store) as stories:
        stories.ingest("bpoil", [a for n, a in enumerate(articles) if n % EVERY], **options)
        stories.publish("bpoil")


def update(folder, store):
    load(folder, store)
    return first_update(folder, store)


def first_update(folder, store):
    with storysofar.connect(store) as stories:
        return updates(stories, read(folder)[0][::EVERY])


def batches(folder, store):
    articles, options = read(folder)
    with storysofar.connect(store) as stories:
        stories.ingest("warm-up", articles[:1], **options)
        return cpu(lambda: stories.ingest("bpoil", articles, batch_size=50, **options))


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
