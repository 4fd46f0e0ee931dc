"""Whole commands, as a user runs them: start-up, and building a very large story."""

import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

import storysofar
from benchmarks import corpus
from benchmarks.measure import Row, seconds
from storysofar.formats.records.validation import encode

# The size of CovidTLS.
ARTICLES, DAYS = 26_000, 266
# Linux counts a parent's memory in its child's peak, so a small process starts the command.
_MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def command(*arguments) -> list[str]:
    return [sys.executable, "-m", "storysofar", *map(str, arguments)]


def wall_time(*arguments) -> float:
    run = command(*arguments)
    return median(
        seconds(lambda: subprocess.run(run, capture_output=True, check=True)) for _ in range(9)
    )


def build(file: Path) -> tuple[float, float]:
    """The seconds and peak gigabytes that `storysofar build` takes on the file."""
    start = time.perf_counter()
    kilobytes = subprocess.check_output([sys.executable, "-c", _MEASURE, *command("build", file)])
    return time.perf_counter() - start, int(kilobytes) * 1024 / 1e9


def generated(data: Path, size: int):
    moments = (datetime(2020, 1, 1) + timedelta(days=DAYS * n / size) for n in range(size))
    return list(corpus.redated(corpus.shuffled(data), moments))


def run(data: Path):
    with tempfile.TemporaryDirectory() as name:
        store, file = f"{name}/news.db", Path(name, "articles.jsonl")
        with storysofar.connect(store) as stories:
            stories.ingest("mj", corpus.topic(data, "mj"))
            stories.publish("mj")
        for arguments, most in ((["--help"], 0.3), (["show", "mj", "--store", store], 0.5)):
            spent = wall_time(*arguments)
            yield Row(f"`storysofar {arguments[0]}`", f"{spent:.2f} s", f"{most} s", spent < most)

        builds = []
        for size in (ARTICLES // 10, ARTICLES):
            articles = generated(data, size)
            file.write_bytes(b"\n".join(encode(article, None) for article in articles))
            builds.append(build(file))
        (tenth, _), (whole, gigabytes) = builds
        result = f"{gigabytes:.2f} GB; {whole:.0f} s, {whole / tenth:.1f}x a tenth of it"
        met = gigabytes < 1.5 and whole <= 12 * tenth
        yield Row(
            f"`build` of {ARTICLES:,} articles over {DAYS} days (generated)",
            result,
            "1.5 GB; 12x",
            met,
        )

        held = articles[:: ARTICLES // 20]
        with storysofar.connect(store) as stories:
            rest = corpus.arrivals(a for n, a in enumerate(articles) if n % (ARTICLES // 20))
            stories.ingest("large", rest, batch_size=ARTICLES)
            first, ranks = seconds(lambda: stories.publish("large")), []
            for article in held:
                stories.ingest("large", [article])
                ranks.append(seconds(lambda: stories.publish("large")))
        result = f"median {median(ranks):.2f} s, most {max(ranks):.2f} s"
        result += f"; {first:.1f} s the first time in a process"
        yield Row("A re-rank of that story after one article", result, "0.5 s", max(ranks) < 0.5)
