"""Junk is refused without being read to its end."""

import io
import json
import tracemalloc

import pytest

from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.formats import input_limits
from storysofar.formats.input_reading import read_body, read_file
from tests.newsroom import read, rss

GOOD = json.dumps({"published": "2024-03-26", "text": "A ferry sank off Port Ellery."}) + "\n"


class Endless(io.RawIOBase):
    def __init__(self, opening, repeated):
        self.pending, self.repeated = opening.encode(), repeated.encode() * 2**14

    def readable(self):
        return True

    def readinto(self, buffer):
        self.pending = self.pending or self.repeated
        size = min(len(buffer), len(self.pending))
        buffer[:size], self.pending = self.pending[:size], self.pending[size:]
        return size


@pytest.mark.parametrize(
    ("opening", "repeated", "limit"),
    [
        ("", "{}\n", "10,000 unusable records"),
        ("[", "{},", "10,000 unusable records"),
        ("date,text\n", "a,b\n", "10,000 unusable records"),
        ("date,text\n2024-03-26,", "a", "8,000,000 characters"),
        ('date,text\n2024-03-26,"', "a" * 79 + "\n", "8,000,000 characters"),
        ('{"text": "', "a", "8,000,000 characters"),
        ('{"x": [', '"",', "100,000 strings and brackets"),
        ("{", '"a": 1,', "10,000 fields"),
    ],
)
def test_endless_junk_is_given_up_in_little_memory(tmp_path, opening, repeated, limit):
    (path := tmp_path / "junk").touch()
    tracemalloc.start()
    *_, last = read_file(path, watch=lambda _: Endless(opening, repeated))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert limit in last.reason and last.reason.endswith("the rest was not read")
    assert peak < 100 * 2**20


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        (lambda: "\n" * (input_limits.MAX_BODY_LINES + 1), "1,000,000 lines"),
        (lambda: "[]" * (input_limits.MAX_BRACKETS + 1), "500,000 objects and arrays"),
        (lambda: json.dumps(dict.fromkeys(range(input_limits.MAX_FIELDS + 1))), "10,000 fields"),
        (lambda: rss("<item/>" * input_limits.MAX_FEED_ITEMS), "25,000 items"),
        (lambda: rss("<a/>" * input_limits.MAX_FEED_TAGS), "300,000 tags"),
        (lambda: rss("<a " + 'b="" ' * 2_001 + "/>"), "2,000 attributes"),
        (lambda: rss("&" * input_limits.MAX_FEED_ENTITIES), "2,000,000 entities"),
    ],
)
def test_a_body_past_a_limit_is_refused_with_one_message(body, limit):
    [reason] = read(body())
    assert f"over the limit of {limit}" in reason


def test_a_file_may_be_mostly_unusable_but_a_body_may_not(tmp_path):
    (path := tmp_path / "export.jsonl").write_text((GOOD + "0\n" * 90) * 120)
    assert sum(isinstance(each, IncomingRecord) for each in read_file(path)) == 120
    assert "the rest was not read" in read(path.read_bytes())[-1]


@pytest.mark.parametrize("blank", ["\n", " \t\r\n"])
@pytest.mark.parametrize("count", [19, 20, 21, 45, 200_000])
@pytest.mark.parametrize(("header", "row"), [("", GOOD), ("date,text\n", " 2024-03-26,It sank.\n")])
def test_blank_lines_cost_no_record_and_keep_the_numbering(header, row, count, blank):
    body = (blank * count + header + row + blank * count + row).encode()
    first = count + 1 + bool(header)
    assert [each.origin for each in read_body(body)] == [
        f"body:{first}",
        f"body:{first + count + 1}",
    ]
