"""Whether the working tree prints the same bytes as a commit, as it must after work on speed."""

import tempfile
from pathlib import Path

from benchmarks import corpus
from benchmarks.measure import Row
from benchmarks.releases import releases

TOPICS = "bpoil", "egypt", "h1n1"


def outputs(release, topic, file, keywords):
    store, archive = (release.folder / f"{topic}.{kind}" for kind in ("db", "archive"))
    given = "--keywords", ",".join(keywords), "--format", "json"
    yield "build", release.command("build", file, *given)
    yield (
        "build at a length",
        release.command("build", file, *given, "--dates", 50, "--sentences", 3),
    )
    stored = "--story", topic, "--store", store, "--batch-size", 50
    yield "ingest", release.command("ingest", file, *stored, *given)
    release.command("archive", file, "--archive", archive)
    yield "search", release.command("search", keywords[0], "--archive", archive, *given)


def run(data: Path, commit: str):
    with tempfile.TemporaryDirectory() as name:
        pair = releases(commit, Path(name))
        for topic in TOPICS:
            file = corpus.save(corpus.topic(data, topic), Path(name, f"{topic}.jsonl"))
            then, now = (dict(outputs(r, topic, file, corpus.keywords(data, topic))) for r in pair)
            differ = [each for each in now if now[each] != then[each]]
            size = sum(map(len, now.values()))
            result = f"differs: {', '.join(differ)}" if differ else f"the same {size:,} bytes"
            yield Row(f"The output for {topic}", result, "the same", not differ)
