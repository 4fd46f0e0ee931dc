"""Finding stories in six years of a real wire, in the batches that a consumer takes."""

import gc
import tempfile
import tracemalloc
from contextlib import closing
from functools import partial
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
    tenth = len(wire) // 10
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_store(f"{folder}/early.db")) as early,
        closing(open_store(f"{folder}/late.db")) as late,
    ):
        young, old = (NewswireRouter(store, shipped()) for store in (early, late))
        held = []
        for batch in batches(wire[:tenth], BATCH):
            young.route(batch)
        for part in batches(wire[: 9 * tenth], tenth):
            for batch in batches(part, BATCH):
                old.route(batch)
            held.append(held_megabytes(late))
        # The three take turns, so that a change in the machine's speed meets them all.
        clear_caches()
        second = last = named = 0.0
        parts = (batches(wire[n * tenth : (n + 1) * tenth], BATCH) for n in (1, 9))
        for early_batch, late_batch in zip(*parts, strict=True):
            second += seconds(partial(young.route, early_batch))
            named += seconds(partial(ingest, early, shipped(), "one", early_batch))
            last += seconds(partial(old.route, late_batch))
        held.append(held_megabytes(late))
    rates = f"{named / second:.2f}x: {tenth / second:.0f} against {tenth / named:.0f} articles/s"
    yield Row(
        "Routing with discovery, against ingest into a named story",
        rates,
        "0.5x",
        2 * named >= second,
    )
    yield Row(
        "Time for the last tenth, against the second", f"{last / second:.2f}x", "1x", last <= second
    )
    sizes = f"{held[-1] / held[1]:.2f}x; by tenth, {', '.join(f'{each:.1f}' for each in held)} MB"
    yield Row("Memory for candidates, last tenth against second", sizes, "1x", held[-1] <= held[1])
