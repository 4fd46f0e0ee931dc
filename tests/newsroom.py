"""Invented news for the tests: single articles, and seeded streams full of what can go wrong."""

import json
import random
from datetime import date, datetime, timedelta, timezone

from storysofar import sample
from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.formats.input_reading import read_body
from storysofar.formats.read_options import DEFAULTS, ReadOptions
from storysofar.formats.records.day_month_order import validate_records
from storysofar.formats.records.validation import RawRecord

FIRST_DAY = date(2024, 3, 20)
HONOLULU = timezone(timedelta(hours=-10))

_WHO = ["Rescue crews", "Harbour officials", "Investigators", "Union leaders", "Port engineers"]
_DID = ["reopened", "inspected", "abandoned", "searched", "demolished", "photographed", "sold"]
_WHAT = ["the collapsed bridge", "a grounded freighter", "the north channel", "two rail tunnels"]
_WHY = ["after heavy storms", "despite court orders", "amid rising costs", "before dawn broke"]


def article(id, published, text, **fields):
    return {"id": id, "published": published, "text": text, "source": "Gazette", **fields}


def check(origin, record):
    [result] = validate_records([RawRecord(origin, record)], DEFAULTS)
    return result


def arrivals(records):
    return [check(f"record {number}", record) for number, record in enumerate(records, 1)]


def read(body, **options):
    """Each item in the body, or the reason why it was set aside."""
    body = body.encode() if isinstance(body, str) else body
    results = read_body(body, options=ReadOptions(**options))
    return [
        result.item if isinstance(result, IncomingRecord) else result.reason for result in results
    ]


def rss(*items, title="Gazette"):
    """A feed of these items' elements. An item with no date gets one."""
    day = "<pubDate>26 Mar 2024 09:00 GMT</pubDate>"
    dated = "".join(f"<item>{item}{day * ('<pubDate>' not in item)}</item>" for item in items)
    media = 'xmlns:media="http://search.yahoo.com/mrss/"'
    return f'<rss version="2.0" {media}><channel><title>{title}</title>{dated}</channel></rss>'


def atom(*parts, attributes=""):
    names = 'xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"'
    return f"<feed {names} {attributes}><title>Gazette</title>{''.join(parts)}</feed>"


def sample_records():
    return [json.loads(line) for line in sample.ARTICLES.read_bytes().splitlines()]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def content(timeline):
    """What the first promise covers."""
    return timeline.entries, timeline.latest, timeline.upcoming, timeline.key_points, timeline.logs


def weighed(timeline):
    """Its content, and the importances that the equality of entries leaves out."""
    return content(timeline), [e.importance for e in (*timeline.entries, *timeline.key_points)]


def texts(timeline):
    sections = (*timeline.entries, timeline.latest, *timeline.upcoming)
    quotes = [quote for section in sections for quote in section.sentences]
    return [quote.text for quote in (*quotes, *timeline.key_points)]


def story(seed, size=25, days=20):
    """Articles with their corrections, copies and retractions, in the order they were issued."""
    rng = random.Random(seed)
    records = []
    for number in range(size):
        first = article(f"a{number}", _moment(rng, days), _text(rng, days))
        if records and rng.random() < 0.15:
            first["text"] = rng.choice(records).get("text", first["text"])
        records.append(first)
        for _ in range(rng.choice([0, 0, 0, 1, 2, 3])):
            later = {**first, "text": _text(rng, days)}
            if rng.random() < 0.3:
                later["published"] = _moment(rng, days)
            if rng.random() < 0.2:  # The same instant in another offset may be another day.
                moment = datetime.fromisoformat(first["published"])
                later = {**first, "published": moment.astimezone(HONOLULU).isoformat()}
            if rng.random() < 0.3:
                later = {"id": first["id"], "status": "retracted"}
            if rng.random() < 0.6:
                later["updated"] = _moment(rng, days)
            if later not in records:
                records.append(later)
    return records


def scramble(records, rng):
    """Another delivery of the records: shuffled, with repeats.

    Arrival decides between undated versions, so those are not reordered.
    """
    delivery = rng.sample(records, len(records))
    for id in sorted({record["id"] for record in records}):
        undated = [r for r in records if r["id"] == id and "updated" not in r and "text" in r]
        places = [place for place, record in enumerate(delivery) if record in undated]
        for place, record in zip(places, undated, strict=True):
            delivery[place] = record
    for _ in range(len(records) // 3):
        place = rng.randrange(len(delivery))
        delivery.insert(rng.randint(place + 1, len(delivery)), delivery[place])
    return delivery


def _moment(rng, days):
    day = FIRST_DAY + timedelta(rng.randrange(days))
    return f"{day}T{rng.choice([0, 9, 23]):02}:30:00{rng.choice(['Z', '-08:00', '+09:00'])}"


def _text(rng, days):
    return " ".join(_sentence(rng, days) for _ in range(rng.randint(1, 4)))


def _sentence(rng, days):
    day = FIRST_DAY + timedelta(rng.randrange(days + 5))
    when = rng.choice(
        ["", " on Tuesday", " yesterday", " in March", " in April", f" on {day:%B} {day.day}"]
    )
    return f"{rng.choice(_WHO)} {rng.choice(_DID)} {rng.choice(_WHAT)}{when} {rng.choice(_WHY)}."
