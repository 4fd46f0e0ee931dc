"""What one more article costs as its day grows."""

import tempfile
from pathlib import Path
from statistics import median

import storysofar
from benchmarks import corpus
from benchmarks.measure import Plot, Row, clear_caches, seconds

SIZES = 50, 150, 500, 1_500, 5_000
TIMED = 30


def run(data: Path):
    articles, costs = corpus.one_day(data, SIZES[-1] + 1), {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name, storysofar.connect(f"{name}/a.db") as stories:

            def update(batch, stories=stories):
                stories.ingest("flood", corpus.arrivals(batch), batch_size=len(batch))
                stories.publish("flood")

            # The same articles are timed on every day, and come after the rest.
            clear_caches()
            update(articles[-size - 1 : -TIMED - 1])
            times = [seconds(lambda a=each: update([a])) for each in articles[-TIMED - 1 : -1]]
            costs[f"{size:,} articles"] = 1000 * median(times)
            clear_caches()
            first = seconds(lambda: update(articles[-1:]))
    small, *_, large = costs.values()
    yield Row(
        f"One more article to a new revision, from a day of {SIZES[0]} to one of {SIZES[-1]:,}",
        f"{large / small:.1f}x: {small:.0f} ms to {large:.0f} ms",
        "2x",
        large <= 2 * small,
    )
    yield Row("The same on the largest day, with nothing kept in memory", f"{first:.1f} s")
    yield Plot("days", "One more article, by the size of its day", "milliseconds", costs)
