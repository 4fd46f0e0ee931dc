from concurrent.futures import ThreadPoolExecutor

import pytest

from storysofar.consumers.sized_cache import SizedCache
from storysofar.engine import function_cache
from storysofar.engine.function_cache import ENTRY_BYTES, cached_function

# At this rate, an entry for any of the sentences takes 1,000 bytes.
SENTENCES = [f"{number:04} dead." for number in range(1_000)]
BYTES_PER_CHARACTER = (1_000 - ENTRY_BYTES) // len(SENTENCES[0])


@pytest.fixture(autouse=True)
def room_for_a_hundred(monkeypatch):
    """The engine's own caches are set aside, so that later tests need not fill them again."""
    monkeypatch.setattr(function_cache, "_caches", [])
    monkeypatch.setattr(function_cache, "_bytes_free", 0)
    function_cache.set_limit(0.1)


def counted(**limits):
    """A cached function, and the texts that it has really been run on."""
    runs = []

    @cached_function(bytes_per_character=BYTES_PER_CHARACTER, **limits)
    def shout(text):
        runs.append(text)
        return text.upper()

    return shout, runs


def remembered(function, runs, texts):
    """How many of the texts, newest first, it answers before it has to run."""
    before = len(runs)
    for count, text in enumerate(reversed(texts)):
        function(text)
        if len(runs) > before:
            return count
    return len(texts)


def test_the_newest_results_are_kept_up_to_the_limit():
    shout, runs = counted()
    assert list(map(shout, SENTENCES)) == [each.upper() for each in SENTENCES]
    assert 75 <= remembered(shout, runs, SENTENCES) <= 100


def test_a_function_may_keep_fewer_results_than_there_is_room_for():
    shout, runs = counted(most=20)
    list(map(shout, SENTENCES))
    assert 15 <= remembered(shout, runs, SENTENCES) <= 20


def test_a_result_that_stays_in_use_is_dropped_only_the_first_time_that_room_is_made():
    shout, runs = counted()
    for sentence in SENTENCES:
        shout(sentence)
        shout("A ferry sank.")
    assert runs.count("A ferry sank.") == 2


def test_a_flood_through_one_function_leaves_a_smaller_cache_alone():
    (flooded, flooded_runs), (quiet, quiet_runs) = counted(), counted()
    for function, count in ((quiet, 30), (flooded, 1_000)):
        for sentence in SENTENCES[:count]:
            function(sentence)
    assert remembered(quiet, quiet_runs, SENTENCES[:30]) == 30
    assert remembered(flooded, flooded_runs, SENTENCES) <= 70


def test_it_gets_half_of_the_process_budget_at_once():
    shout, runs = counted()
    for sentence in SENTENCES:
        shout(sentence)
    SizedCache.resize(0.04)
    assert 15 <= remembered(shout, runs, SENTENCES) <= 20


def test_a_text_larger_than_the_limit_is_answered():
    shout, _ = counted()
    assert shout("a ferry sank " * 1_000) == "A FERRY SANK " * 1_000


def test_threads_get_right_answers_and_leave_it_within_the_limit():
    shout, runs = counted()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shout, SENTENCES * 5)) == [each.upper() for each in SENTENCES] * 5
    for sentence in SENTENCES:
        shout(sentence)
    assert 75 <= remembered(shout, runs, SENTENCES) <= 100
