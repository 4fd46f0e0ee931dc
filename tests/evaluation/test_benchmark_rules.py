from dataclasses import replace
from datetime import date

import pytest

from storysofar.engine.domain.settings import Settings
from storysofar.evaluation.benchmark_rules import settings_for

FIRST, LAST = date(2024, 3, 4), date(2024, 3, 8)


@pytest.mark.parametrize(
    ("lengths", "sentences"), [((1, 2), 2), ((2, 3), 2), ((3, 3), 3), ((0, 1), 1), ((20, 30), 10)]
)
def test_a_reference_gives_only_its_length_and_window(lengths, sentences):
    base = Settings(keywords=("ferry",))
    reference = {LAST: ["Cranes arrive."] * lengths[0], FIRST: ["A ferry sinks."] * lengths[1]}
    told = settings_for(reference, base)
    assert told == replace(base, dates=2, sentences=sentences, start=FIRST, end=LAST)
