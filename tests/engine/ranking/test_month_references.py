from datetime import date

from storysofar import build
from tests.newsroom import article

APRIL = [
    article("a", "2024-04-03", "Salvage cranes lifted the first steel girder from the river."),
    article("b", "2024-04-17", "The port director resigned over missed safety inspections."),
    article("c", "2024-04-25", "A temporary shipping channel opened to small barges."),
]


def best_day(*later):
    [entry] = build([*APRIL, *later], dates=1, end="2024-04-30").entries
    return entry.date


def test_a_month_reference_lifts_the_one_day_whose_summary_it_resembles():
    assert best_day() == date(2024, 4, 3)
    resignation = article("d", "2024-06-10", "The port director resigned in April, amid anger.")
    assert best_day(resignation) == date(2024, 4, 17)
    channel = article("d", "2024-06-10", "A temporary shipping channel was dredged in April.")
    assert best_day(channel) == date(2024, 4, 25)


def test_a_reference_to_another_month_lifts_nothing():
    other = article("d", "2024-06-10", "The port director resigned in May, amid anger.")
    assert best_day(other) == date(2024, 4, 3)
