"""What each cache saves. One that saves under 1% of every workload should be deleted."""

import json
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks import cache_trial, corpus
from benchmarks.measure import Row
from benchmarks.releases import ROOT, Release

LEAST_SAVING = 0.01


def save_inputs(data: Path, folder: Path) -> None:
    corpus.save(corpus.topic(data, "h1n1"), folder / "story.jsonl")
    (folder / "keywords.json").write_text(json.dumps(corpus.keywords(data, "h1n1")))
    articles = corpus.topic(data, "bpoil")
    moments = (datetime(2024, 3, 26, 6) + timedelta(seconds=30 * n) for n in range(len(articles)))
    corpus.save(corpus.redated(articles, moments), folder / "day.jsonl")


def run(data: Path):
    with tempfile.TemporaryDirectory() as name:
        save_inputs(data, folder := Path(name))
        savings = json.loads(Release(ROOT, folder).python(cache_trial.__file__, folder))
    for function, shares in sorted(savings.items(), key=lambda each: -max(each[1].values())):
        workload = max(shares, key=shares.get)
        yield Row(
            f"Time added without the cache of `{function}`",
            f"{shares[workload]:,.1%} of {workload}",
            f"{LEAST_SAVING:.0%}",
            shares[workload] >= LEAST_SAVING,
        )
