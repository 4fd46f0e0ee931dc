"""The working tree against an earlier commit. They take turns, on the same input."""

import json
import tempfile
import uuid
from pathlib import Path
from statistics import median

from benchmarks import corpus, streaming, trials
from benchmarks.measure import Row, seconds
from benchmarks.releases import releases
from scripts.marks import read_story
from tests.servers import Kafka, Redis

ARCHIVED = 20_000
PRESS_STORY = "comey-russia-2017"


def compared(name, pair, measure, turns=3):
    then, now = map(median, zip(*([*map(measure, pair)] for _ in range(turns)), strict=True))
    each = (f"{value:.1f} s" if then > 1 else f"{1000 * value:.0f} ms" for value in (then, now))
    return Row(name, f"{now / then:.2f}: {' to '.join(each)}")


def save_story(folder, articles, **options):
    folder.mkdir()
    corpus.save(sorted(articles, key=lambda each: each.published), folder / "articles.jsonl")
    (folder / "options.json").write_text(json.dumps(options))
    return folder


def trial(story, *names, store=None):
    """Run each trial in its own process on one store, and give the last one's time."""

    def measure(release):
        path = release.folder / (store or f"{uuid.uuid4().hex}.db")
        return float([release.python(trials.__file__, n, story, path) for n in names][-1])

    return measure


def command(*arguments):
    def measure(release):
        return seconds(lambda: release.command(*(str(a).format(release.folder) for a in arguments)))

    return measure


def updates(pair, story):
    name, store = story.name, f"{story.name}.db"
    yield compared(f"CPU from one article to its revision, {name}", pair, trial(story, "update"))
    just_started = trial(story, "load", "later_updates")
    yield compared("The same, in a process just started", pair, just_started)
    for release in pair:
        trial(story, "load", store=store)(release)
    first = trial(story, "one_update", store=store)
    yield compared("The same, for a process's very first article", pair, first, turns=7)


def run(data: Path, commit: str):
    with tempfile.TemporaryDirectory() as name:
        pair = releases(commit, folder := Path(name))
        keywords = corpus.keywords(data, "bpoil")
        bpoil = save_story(
            folder / "bpoil", corpus.topic(data, "bpoil"), dates=50, keywords=keywords
        )
        articles, keywords = read_story(data, PRESS_STORY)
        yield from updates(pair, bpoil)
        yield from updates(pair, save_story(folder / PRESS_STORY, articles, keywords=keywords))
        yield compared("CPU to ingest in batches of 50", pair, trial(bpoil, "batches"))
        yield compared(
            "`build`, by the clock", pair, command("build", file := bpoil / "articles.jsonl")
        )

        wire = corpus.save(
            corpus.repeated(corpus.shuffled(data, reuters=True), ARCHIVED), folder / "w.jsonl"
        )
        for release in pair:
            command("archive", wire, "--archive", "{}/wire.archive")(release)
        search = trial(bpoil, "search", store="wire.archive")
        yield compared("A timeline from 1,000 matches in an archive", pair, search)

        for release in pair:
            command("ingest", file, "--story", "bpoil", "--store", "{}/news.db")(release)
        yield compared("`--help`", pair, command("--help"), turns=15)
        show = command("show", "bpoil", "--store", "{}/news.db")
        yield compared("`show`", pair, show, turns=15)

        with Redis(folder) as redis, Kafka(folder) as kafka:

            def staleness(release):
                with streaming.DeploymentSettings(folder, kafka, redis, release.variables) as up:
                    return streaming.flood(up, data, redis)[0]

            yield compared("Worst staleness on the 5,000-article day", pair, staleness, turns=1)
