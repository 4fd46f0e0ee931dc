"""Lines of news stories, each marked by a language model as fit to print or with its first fault.

`marks.tsv` gives a line's story, day, hash and mark. The text is its publishers', so it is found
again in the datasets by that hash. The datasets have few small stories or terse sentences, so
`invented.jsonl` adds some.
"""

import hashlib
import json
import tomllib
from collections import defaultdict
from datetime import date
from functools import cache
from pathlib import Path

from storysofar.engine.domain.article import Arrival
from storysofar.engine.queries.query import parse_query, text_of
from storysofar.evaluation.datasets import read_topics
from storysofar.formats.inputs import read_file
from storysofar.formats.markup import plain_text

FOLDER = Path(__file__).parent


def line_hash(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_marks(data):
    """By story, day and hash. More may be given in `marks.jsonl` in the data folder, with text."""
    rows = [line.split("\t") for line in (FOLDER / "marks.tsv").read_text().splitlines()]
    if (more := data / "marks.jsonl").exists():
        for row in map(json.loads, more.read_bytes().splitlines()):
            rows.append((row["story"], row["day"], line_hash(plain_text(row["text"])), row["mark"]))
    marks = defaultdict(lambda: defaultdict(dict))
    for story, day, line, mark in rows:
        marks[story][date.fromisoformat(day)][line] = mark
    return marks


def read_story(data, name):
    """Its articles and its keywords."""
    if keywords := invented().get(name):
        records = read_file(FOLDER / "invented.jsonl")
        return [each.item for each in records if each.story == name], tuple(keywords.split(","))
    for corpus, stories in _stories().items():
        if name in stories:
            query, keywords = stories[name]
            return matching(data / corpus, query), tuple(keywords.split(","))
    [topic] = read_topics(next(data.glob(f"*/{name}")))
    return list(topic.articles()), topic.keywords


def invented():
    return _stories()["invented"]


def _stories():
    return tomllib.loads((FOLDER / "stories.toml").read_text())


def matching(corpus, query):
    return [article for article, text in _corpus(corpus) if parse_query(query).matches(text)]


@cache
def _corpus(path):
    articles = [record.item for record in read_file(path) if isinstance(record, Arrival)]
    return [(article, text_of(article)) for article in articles]
