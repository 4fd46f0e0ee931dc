"""Date expressions of `us-press`, each labelled by a language model that did not see the tagger's.

A row of `labels.tsv` has a part, a hash of the article's id, the expression's start and end in its
text, and the day that it means, or `none` or `unsure`. The parts are:

- `sample`: 1,000 tagged days, drawn evenly;
- `hard`: 3,200 more, drawn mostly from the kinds that go wrong;
- `test`: 600 days, doubted or not, drawn evenly from the third of the articles that nothing is
  fitted on.
"""

import gzip
import json
import re
import zlib
from collections import defaultdict
from datetime import date
from pathlib import Path
from typing import NamedTuple

from scripts.marks import line_hash
from storysofar.engine.sentence_filing import READ_CHARACTERS


class Label(NamedTuple):
    part: str
    start: int
    end: int
    day: str


class Document(NamedTuple):
    text: str
    published: date
    labels: list[Label]
    is_held_out: bool

    def label_at(self, start, end):
        return next((each for each in self.labels if each.start < end and start < each.end), None)


def read_documents(files):
    """The articles in these files, with their labels."""
    labels = defaultdict(list)
    for row in Path(__file__).with_name("labels.tsv").read_text().splitlines():
        part, article, start, end, day = row.split("\t")
        labels[article].append(Label(part, int(start), int(end), day))
    for file in sorted(files):
        with gzip.open(file, "rt") as lines:
            for record in map(json.loads, lines):
                id, published = str(record["id"]), date.fromisoformat(record["published"][:10])
                is_held_out = zlib.crc32(id.encode()) % 3 == 0
                text = record["text"][:READ_CHARACTERS]
                yield Document(text, published, labels.get(line_hash(id), []), is_held_out)


def read_gold(files):
    """Annotated texts, in which whatever is not annotated as a day is none."""
    for file in files:
        for record in map(json.loads, file.read_text().splitlines()):
            days = [
                Label(file.stem, each["start"], each["end"], each["value"][:10])
                for each in record["timexes"]
                if re.match(r"\d{4}-\d\d-\d\d", each["value"])
            ]
            labels = [*days, Label(file.stem, 0, len(record["text"]), "none")]
            yield Document(
                record["text"], date.fromisoformat(record["published"][:10]), labels, False
            )
