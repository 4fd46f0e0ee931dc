"""Days of reports, each report labelled by a language model with its thread and its step.

A label is `thread:step`. Reports of one step tell the same news. A step that ends in `!` makes
the thread's earlier steps false or out of date.

A language model wrote the days in `invented/`, and the groups of near-identical sentences in
`contrasts/`. `labels.tsv` gives the group, article, hash and label of real lines. Their text is its
publishers', so it is found again in the datasets by hash. `blind/` is for judging, never fitting.
"""

import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from scripts.marks import line_hash
from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.engine.language import body_sentences, title_sentence
from storysofar.formats.input_reading import read_file

FOLDER = Path(__file__).parent
# In the order of the pair model's outputs.
APART, REPEATS, FOLLOWS, CONFLICTS = range(4)
# One day in this many is kept out of the fit, to measure it.
HELD_OUT = 7


@dataclass(frozen=True, eq=False)
class LabelledDay:
    name: str
    is_real: bool
    texts: list[str]  # in order of time
    threads: list[str]
    steps: list[int]
    overturning: set[tuple[str, int]]  # the thread and step of each `!`

    @property
    def is_held_out(self):
        return zlib.crc32(self.name.partition("/")[0].encode()) % HELD_OUT == 0

    def relation(self, one, other):
        """How the reports at two indexes relate: `APART`, `REPEATS`, `FOLLOWS` or `CONFLICTS`."""
        if (thread := self.threads[one]) != self.threads[other]:
            return APART
        first, last = sorted((self.steps[one], self.steps[other]))
        if any((thread, step) in self.overturning for step in range(first + 1, last + 1)):
            return CONFLICTS
        return REPEATS if first == last else FOLLOWS


def read_days(data):
    return [*written_days("invented"), *_real_days(data)]


def written_days(folder):
    for file in sorted((FOLDER / folder).glob("*.txt")):
        for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
            heading, *lines = block.strip().splitlines()
            yield _day(heading.removeprefix("# "), False, [line.split(" ", 1) for line in lines])


def _real_days(data):
    rows = [line.split("\t") for line in (FOLDER / "labels.tsv").read_text().splitlines()]
    wanted, texts = {article for _, article, _, _ in rows}, {}
    for file in (data / "reuters21578.jsonl.gz", *sorted(data.glob("us-press/*.jsonl.gz"))):
        for each in (
            record.item for record in read_file(file) if isinstance(record, IncomingRecord)
        ):
            if line_hash(each.id) in wanted:
                body = (sentence for _, _, sentence in body_sentences(each.text))
                texts |= {line_hash(t): t for t in (title_sentence(each.title, each.source), *body)}
    groups = defaultdict(list)
    for group, _, line, label in rows:
        if line in texts:
            groups[group].append((label, texts[line]))
    return [_day(name, True, lines) for name, lines in groups.items()]


def _day(name, is_real, lines):
    labels, texts = zip(*lines, strict=True)
    threads, marks = zip(*(label.rsplit(":", 1) for label in labels), strict=True)
    steps = [int(mark.rstrip("!")) for mark in marks]
    overturning = {(threads[n], steps[n]) for n, mark in enumerate(marks) if mark.endswith("!")}
    return LabelledDay(name, is_real, list(texts), list(threads), steps, overturning)
