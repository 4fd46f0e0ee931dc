"""Stored stories are rebuilt only when `RULES` is raised, so what is stored must follow it."""

import hashlib
from datetime import date
from pathlib import Path

import msgspec

from storysofar.engine.batch_timeline import file_all
from storysofar.engine.domain.excerpt import RULES, is_day
from storysofar.engine.domain.settings import METHODS, Settings
from storysofar.engine.summarising.day_summary import summarise
from storysofar.models import shipped
from tests.newsroom import arrivals, article, sample_records, story

# Add a line when you raise RULES. Never change one that has been released.
FINGERPRINTS = {
    1: "88dd56fbe4db5c87",
    2: "38c07e40188ba95d",
    3: "b5160eb1152aeccd",
    4: "9e2a53537f6f7f9b",
    5: "25f3b299c016665b",
    6: "ede4ff6b8b09b015",
    7: "bddbb503f73c0bbb",
    8: "f6f65dfebcf8446f",
}


def articles():
    """Ordinary news, and a text for each kind of date, clutter and sentence break."""
    awkward = Path(__file__).with_name("awkward.txt").read_text(encoding="utf-8").splitlines()
    return [
        *sample_records(),
        *story(seed=1, size=60),
        *(article(f"t{n}", "2024-03-27", t.replace("¶", "\n")) for n, t in enumerate(awkward)),
    ]


def rounded(value):
    """The last digits of a sum vary by processor."""
    return round(float(value), 5)


def test_what_is_filed_and_summarised_changes_only_with_the_rules():
    filed = file_all(each.item for each in arrivals(articles()) if hasattr(each, "item"))
    digests = [
        summarise(date.fromisoformat(day), filed[day], settings, shipped())
        for settings in (Settings(method=method, keywords=("flood",)) for method in METHODS)
        for day in sorted(filter(is_day, filed))
    ]
    stored = msgspec.json.encode([sorted(filed.items()), digests])
    stable = msgspec.json.encode(msgspec.json.Decoder(float_hook=rounded).decode(stored))
    fingerprint = hashlib.sha256(stable).hexdigest()[:16]
    assert FINGERPRINTS.get(RULES) == fingerprint, "raise RULES, and add its fingerprint above"
