"""Searching a large archive, and routing among many queries."""

import random
import tempfile
from collections import Counter
from contextlib import closing
from itertools import islice, product
from pathlib import Path
from statistics import median, median_low

import storysofar
from benchmarks import corpus
from benchmarks.measure import Row, clear_caches, seconds
from storysofar.consumers.batching import batches
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.consumers.stories.story_management import configure
from storysofar.engine.language import STOP_WORDS
from storysofar.models import shipped
from storysofar.state import open_store

SIZES = (20_000, 100_000)
QUERY = "oil spill"
ROUTED = 3_000


def searching(data, folder):
    articles, path = (
        corpus.repeated(corpus.shuffled(data, reuters=True), SIZES[-1]),
        folder / "a.db",
    )
    held, times, tagging = 0, [], 0.0

    def search():
        clear_caches()
        found = storysofar.search(QUERY, path)
        assert found.timeline.articles > 900, "too few articles match for the figure to mean much"

    for size in SIZES:
        more = (arrival for a in islice(articles, size - held) for arrival in corpus.arrivals([a]))
        tagging += seconds(lambda more=more: storysofar.archive(more, path, processes=None))
        held = size
        times.append(median(seconds(search) for _ in range(5)))
    result = f"{times[1]:.2f} s; {times[0]:.2f} s from {SIZES[0]:,}"
    yield Row(
        f"A timeline from 1,000 matches in an archive of {held:,} (generated)",
        result,
        "2 s",
        times[1] < 2,
    )
    yield Row(
        "Archiving those, on every core",
        f"{held / tagging:,.0f} articles/s; {path.stat().st_size / 1e9:.1f} GB",
    )


def queries(articles, count):
    """Random queries of names from the articles, as a news desk might write."""
    names = Counter(
        word
        for a in articles
        for word in sorted(set(a.text.split()))
        if word.istitle() and word.isalpha() and word.lower() not in STOP_WORDS
    )
    common, rng = [name for name, _ in names.most_common(3_000)[100:]], random.Random(0)
    return ['{} {}, "{} {}" NOT {}'.format(*rng.sample(common, 5)) for _ in range(count)]


def route_all(path, articles, queries) -> tuple[float, int]:
    """The seconds that routing takes, less what the stories then ingest, and the matches."""
    with closing(open_store(str(path))) as store:
        for number, query in enumerate(queries):
            configure(store, f"story-{number}", query)
        newswire, records = NewswireRouter(store, shipped()), []
        work = ({a.id: [a] for a in batch} for batch in batches(articles, 500))
        spent = seconds(lambda: records.extend(newswire.apply_updates(batch)[0] for batch in work))
    return spent, sum(len(each.holders) for batch in records for each in batch.values())


def routing(data, folder):
    articles = corpus.shuffled(data)[:ROUTED]
    runs = {count: [] for count in (10, 1_000)}
    for turn, count in product(range(5), runs):
        path = folder / f"{turn}-{count}.db"
        runs[count].append(route_all(path, articles, queries(articles, count)))
    (few, _), (many, _) = medians = [median_low(each) for each in runs.values()]
    each = [f"{1000 * spent / ROUTED:.2f} ms ({found:,} matches)" for spent, found in medians]
    result = f"{many / few:.2f}x: {' to '.join(each)} an article"
    return Row("Routing among 1,000 queries against 10", result, "1.5x", many < 1.5 * few)


def run(data: Path):
    with tempfile.TemporaryDirectory() as name:
        yield routing(data, Path(name))
        yield from searching(data, Path(name))
