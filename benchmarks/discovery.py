"""Finding stories in six years of a real wire, in the batches that a consumer takes."""

import gc
import tempfile
import tracemalloc
from contextlib import closing
from pathlib import Path

from benchmarks.measure import Row, clear_caches, seconds
from storysofar.consumers.batching import batches
from storysofar.consumers.discovery.shared_finder import SharedFinder
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.consumers.steps.ingest import ingest
from storysofar.formats.input_reading import read_file
from storysofar.models import shipped
from storysofar.state import open_store

BATCH = 50


def held_megabytes(store):
    """What a consumer's copy of the candidates takes."""
    gc.collect()
    tracemalloc.start()
    finder = SharedFinder(store.discovery, shipped())
    finder.change(lambda _: None)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return size / 1e6


def run(data: Path):
    wire = [each for file in sorted(data.glob("us-press/20*.gz")) for each in read_file(file)]
    shipped().embed([])
    spent, held, ingesting = [], [], 0.0
    with tempfile.TemporaryDirectory() as folder, closing(open_store(f"{folder}/a.db")) as store:
        router = NewswireRouter(store, shipped())
        for number, tenth in enumerate(batches(wire, -(-len(wire) // 10))):
            clear_caches()
            spent.append(
                sum(seconds(lambda b=b: router.route(b)) for b in batches(tenth, BATCH))
                / len(tenth)
            )
            held.append(held_megabytes(store))
            if number == 1:
                clear_caches()
                for batch in batches(tenth, BATCH):
                    ingesting += seconds(lambda b=batch: ingest(store, shipped(), "one", b)) / len(
                        tenth
                    )
    share, slower, larger = ingesting / spent[1], spent[-1] / spent[1], held[-1] / held[1]
    rates = f"{share:.2f}x: {1 / spent[1]:.0f} against {1 / ingesting:.0f} articles/s"
    yield Row(
        "Routing with discovery, against ingest into a named story", rates, "0.5x", share >= 0.5
    )
    each = ", ".join(f"{1000 * one:.1f}" for one in spent)
    yield Row(
        "Time for an article, last tenth against second",
        f"{slower:.2f}x; by tenth, {each} ms",
        "1x",
        slower <= 1,
    )
    each = ", ".join(f"{size:.1f}" for size in held)
    yield Row(
        "Memory for candidates, last tenth against second",
        f"{larger:.2f}x; by tenth, {each} MB",
        "1x",
        larger <= 1,
    )
