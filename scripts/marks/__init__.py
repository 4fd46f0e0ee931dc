"""Lines of news stories, each labelled by a language model.

A row of `marks.tsv` has a line's story, day and hash, and then its labels, of which any may be `-`:

- its mark: `pass` if it is fit to print, or else its first fault;
- its grade, from 0 for no news to 3 for a turning point;
- its article's kind: `report`, `comment` or `preview`.

The text is its publishers', so it is found again in the datasets by that hash. The datasets have
few small stories or terse sentences, so `invented.jsonl` adds some. A story named after a whole
corpus is a sample of it, and one named `day:…` is a breaking day in `scripts/threads/invented/`.
"""

import gzip
import hashlib
import json
import re
import tomllib
from collections import defaultdict
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from storysofar.api.input_reading import checked_articles
from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.engine.queries.query_language import parse_query, text_of
from storysofar.evaluation.datasets import read_topics
from storysofar.formats.input_reading import read_file
from storysofar.formats.records.markup_stripping import plain_text

FOLDER = Path(__file__).parent
# Of each corpus that is sampled, one record in this many.
SAMPLES = {"us-press": 12, "reuters21578": 45, "wikinews": 1, "current-events": 8}
# A story of us-press is told by an article's title and this much of its text.
MATCHED_CHARACTERS = 400


class Label(NamedTuple):
    mark: str | None = None
    grade: int | None = None
    kind: str | None = None


def line_hash(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_labels(data):
    """Every label, by story, day and hash. `marks.tsv` overrides the data folder's own."""
    labels = defaultdict(lambda: defaultdict(dict))

    def add(story, day, line, label):
        labels[story][None if day == "-" else date.fromisoformat(day)][line] = label

    for row in _lines(data / "marks.jsonl"):
        add(row["story"], row["day"], line_hash(plain_text(row["text"])), Label(row["mark"]))
    for row in _lines(data / "us-press" / "grades.jsonl"):
        add(row["story"], row["date"], line_hash(row["text"]), Label(grade=row["grade"]))
    for row in (FOLDER / "marks.tsv").read_text().splitlines():
        story, day, line, mark, grade, kind = (cell.strip("-") for cell in row.split("\t"))
        add(story, day or "-", line, Label(mark, int(grade) if grade else None, kind or None))
    return labels


def read_story(data, name):
    """The named story's articles and keywords."""
    if keywords := invented().get(name):
        records = read_file(FOLDER / "invented.jsonl")
        return [each.item for each in records if each.story == name], tuple(keywords.split(","))
    if name in SAMPLES:
        return _articles(_records(data, name)[:: SAMPLES[name]]), ()
    if name in press_stories(data):
        return _articles(press_records(data, name)), tuple(press_stories(data)[name][3].split(","))
    for corpus, stories in _stories().items():
        if name in stories:
            query, keywords = stories[name]
            return matching(data / corpus, query), tuple(keywords.split(","))
    [topic] = read_topics(next(data.glob(f"*/{name}")))
    return list(topic.articles()), topic.keywords


def invented():
    return _stories()["invented"]


def press_stories(data):
    """For each story of us-press: its first day, last day, pattern and keywords."""
    given = json.loads((data / "us-press" / "stories.json").read_text())
    parts = "from", "to", "pattern", "keywords"
    return {name: [each[p] for p in parts] for name, each in given.items()} | _stories()["us-press"]


def press_records(data, name):
    first, last, pattern, _ = press_stories(data)[name]
    within = (each for each in _records(data, "us-press") if first <= each["published"] <= last)
    matches = re.compile(pattern, re.IGNORECASE).search
    return [e for e in within if matches(f"{e['title']} {e['text'][:MATCHED_CHARACTERS]}")]


def matching(corpus, query):
    return [article for article, text in _corpus(corpus) if parse_query(query).matches(text)]


@cache
def _stories():
    return tomllib.loads((FOLDER / "stories.toml").read_text())


@cache
def _corpus(path):
    articles = [record.item for record in read_file(path) if isinstance(record, IncomingRecord)]
    return [(article, text_of(article)) for article in articles]


@cache
def _records(data, corpus):
    files = sorted(data.glob(f"{corpus}/*.jsonl.gz")) or [data / f"{corpus}.jsonl.gz"]
    return [record for file in files for record in _lines(file)]


def _lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
        return list(map(json.loads, lines))


def _articles(records):
    return [each.item for each in checked_articles(records) if isinstance(each, IncomingRecord)]
