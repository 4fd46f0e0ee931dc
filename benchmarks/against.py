"""The working tree against an earlier commit. They take turns, on the same input."""

import json
import tempfile
import uuid
from pathlib import Path
from statistics import median

from benchmarks import corpus, streaming, trials
from benchmarks.measure import Row, seconds
from benchmarks.releases import releases
from tests.servers import Kafka, Redis

ARCHIVED = 20_000


def compared(name, pair, measure, turns=3):
    then, now = map(median, zip(*([*map(measure, pair)] for _ in range(turns)), strict=True))
    each = (f"{value:.1f} s" if then > 1 else f"{1000 * value:.0f} ms" for value in (then, now))
    return Row(name, f"{now / then:.2f}: {' to '.join(each)}")


def run(data: Path, commit: str):
    with tempfile.TemporaryDirectory() as name:
        pair = releases(commit, folder := Path(name))
        bpoil = corpus.save(corpus.topic(data, "bpoil"), folder / "bpoil.jsonl")
        (folder / "keywords.json").write_text(json.dumps(corpus.keywords(data, "bpoil")))

        def trial(*names, store=None):
            """Run each trial in its own process on one store, and give the last one's time."""

            def measure(release):
                path = release.folder / (store or f"{uuid.uuid4().hex}.db")
                return float([release.python(trials.__file__, n, folder, path) for n in names][-1])

            return measure

        def command(*arguments):
            def measure(release):
                return seconds(
                    lambda: release.command(*(str(a).format(release.folder) for a in arguments))
                )

            return measure

        yield compared("CPU from one article to a new revision", pair, trial("update"))
        yield compared("The same, in a process just started", pair, trial("load", "first_update"))
        yield compared("CPU to ingest in batches of 50", pair, trial("batches"))
        yield compared("`build`, by the clock", pair, command("build", bpoil))

        wire = corpus.save(
            corpus.repeated(corpus.shuffled(data, reuters=True), ARCHIVED), folder / "w.jsonl"
        )
        for release in pair:
            command("ingest", bpoil, "--story", "bpoil", "--store", "{}/news.db")(release)
            command("archive", wire, "--archive", "{}/wire.archive")(release)
        yield compared("`--help`", pair, command("--help"), turns=15)
        show = command("show", "bpoil", "--store", "{}/news.db")
        yield compared("`show`", pair, show, turns=15)
        search = trial("search", store="wire.archive")
        yield compared("A timeline from 1,000 matches in an archive", pair, search)

        with Redis(folder) as redis, Kafka(folder) as kafka:

            def staleness(release):
                with streaming.DeploymentSettings(folder, kafka, redis, release.variables) as up:
                    return streaming.flood(up, data, redis)[0]

            yield compared("Worst staleness on the 5,000-article day", pair, staleness, turns=1)
