"""An outlet is named only under words that it published, and only a copy is dropped as one."""

import random
import re

import pytest

from storysofar import build, build_log
from storysofar.engine.domain.timeline_types import entries_by_day
from tests.newsroom import article

DAY = "2024-03-26"
FLASH = "A crowded U.S. ferry sank off Port Ellery on Tuesday with 1,200 people aboard"
LONG = f"{FLASH}, blocking the main channel into the harbour."


def reports(*texts):
    return [
        article(f"r{n}", f"{DAY}T{8 + n // 60:02}:{n % 60:02}:00Z", text, source=f"Outlet {n}")
        for n, text in enumerate(texts)
    ]


def logged(*texts):
    """Earliest first. Copies are the same under every method, and this one encodes nothing."""
    log = build_log(reports(*texts), DAY, method="sdf").developments
    return [(each.text, each.outlets) for each in reversed(log)]


COPIES = [
    (f"{FLASH}.", f"{FLASH}."),
    (f"{FLASH}.", f"{FLASH.upper()}."),
    (f"{FLASH}.", "A crowded US ferry sank off Port Ellery, on Tuesday, with 1200 people aboard!"),
    (f"{FLASH}.", f"PORT ELLERY, March 26 (Reuters) - {FLASH}."),
    (f"{FLASH}.", f"{FLASH}, police said."),
    (f"{FLASH}.", f"{FLASH}, the Coast Times reported."),
    (f"{FLASH}.", f"According to officials, a{FLASH[1:]}."),
    (f"{FLASH}, the fire service said.", f"Officials said that a{FLASH[1:]}."),
    (f"{FLASH}, its owner said.", f"{FLASH}."),
]
CUTS = [
    (LONG, f"{FLASH}."),
    (f"{FLASH} after it struck a reef.", f"{FLASH}."),
    (f"Meanwhile, a{FLASH[1:]}.", f"{FLASH}."),
]
OTHER_NEWS = [
    ("Norland reported 500 new cases on Monday.", "Vask reported 500 new cases on Monday."),
    (f"{FLASH}, Norland said.", f"{FLASH}, police said."),
    (f"In a drill at the port, a{FLASH[1:]}.", f"{FLASH}."),
    (f"{FLASH}, the owner mistakenly said.", f"{FLASH}."),
    (f"{FLASH}.", f"{FLASH}, a theory that police have abandoned."),
    ("The fund had a result of -$5 million.", "The fund had a result of $5 million."),
    ("Norland accused Vask of shelling a school.", "Vask accused Norland of shelling a school."),
    (
        "The Norland bank raised its main interest rate.",
        "The Norland bank cut its main interest rate.",
    ),
    ("Austria recalled its envoy from Norland.", "Australia recalled its envoy from Norland."),
    (f"{FLASH}.", f"{FLASH.replace('1,200', '1.200')}."),
    (f"{FLASH}.", f"{FLASH}?"),
    (f"{FLASH}.", f"Police denied that a{FLASH[1:]}."),
    (f"Police denied that a{FLASH[1:]}.", f"{FLASH}."),
    (f"{FLASH}, a report that police have denied.", f"{FLASH}."),
    (f"{FLASH}, Norland said.", f"{FLASH}, Vask said."),
    (f"{FLASH}.", f"{FLASH}, the rebels claimed."),
    (
        "The port will reopen to all ships on Friday, if the fog lifts.",
        "The port will reopen to all ships on Friday.",
    ),
    (
        "Police arrested the manager of the Ellery yard.",
        "Police arrested the manager of the Ellery yard's canteen.",
    ),
    ("The harbour fund lost $5 million in a day.", "The harbour fund lost £5 million in a day."),
    ("The water at the quay was at -2 degrees.", "The water at the quay was at 2 degrees."),
]


@pytest.mark.parametrize(("first", "copy"), COPIES)
def test_a_copy_adds_only_its_outlet(first, copy):
    assert logged(first, copy) == [(first, ("Outlet 0", "Outlet 1"))]


@pytest.mark.parametrize(("first", "cut"), CUTS)
def test_a_copy_that_is_cut_is_not_named_under_the_words_that_it_left_out(first, cut):
    assert logged(first, cut) == [(first, ("Outlet 0",))]


@pytest.mark.parametrize(("first", "second"), [*OTHER_NEWS, *(pair[::-1] for pair in CUTS)])
def test_other_news_in_much_the_same_words_is_a_line_of_its_own(first, second):
    assert logged(first, second) == [(first, ("Outlet 0",)), (second, ("Outlet 1",))]


def test_a_ban_reaches_copies_cut_or_whole_and_no_other_news(stories):
    pairs = [(*pair, True) for pair in (*COPIES, *CUTS, *(pair[::-1] for pair in CUTS))]
    for n, (banned, other, goes) in enumerate([*pairs, *((*pair, False) for pair in OTHER_NEWS)]):
        stories.ingest(f"s{n}", reports(banned, other), method="sdf")
        stories.edit(f"s{n}", "ban-sentence", text=banned)
        assert (stories.day_log(f"s{n}", DAY).total == 0) == goes, (banned, other)


def test_what_is_new_below_a_copied_lead_is_logged():
    denial = "Investigators denied that the ferry was overloaded."
    found = logged(f"{LONG} The owner made no comment.", f"{LONG} {denial}")
    assert found == [(LONG, ("Outlet 0", "Outlet 1")), (denial, ("Outlet 1",))]


def test_the_earliest_outlet_goes_by_the_instant_and_not_by_its_own_calendar():
    text = "A crowded ferry sank off Port Ellery on 24 March, killing four people."
    times = {"Tokyo": "2024-03-26T01:00:00+09:00", "Lima": "2024-03-25T20:00:00-05:00"}
    timeline = build([article(name, time, text, source=name) for name, time in times.items()])
    assert (timeline.entries[0].sentences[0].source, timeline.entries[0].sentences[0].also) == (
        "Tokyo",
        ("Lima",),
    )


def _variant(rng):
    """A report's words apart from any plain attribution, and the report."""
    one, other = rng.sample(["Norland", "Vask", "Vaskia"], 2)
    verb = rng.choice(["seized", "released", "has not seized"])
    told = f"{one} {verb} {rng.choice([3, 30])} fishing boats from {other} on Tuesday"
    told = rng.choice(["", "", "Diplomats denied that ", "Meanwhile, "]) + told
    told += rng.choice(["", "", ", injuring a sailor", " after a chase", ", the rebels claimed"])
    text = told + rng.choice(["", ", police said", ", officials said"]) + "."
    return told, rng.choice(["", "ELLERY (Reuters) - "]) + rng.choice([text, text, text.upper()])


def _words(text):
    return re.findall(r"\w+", re.sub(r", (police|officials) said", "", text.lower()))


@pytest.mark.parametrize("seed", range(8))
def test_every_outlet_that_is_named_published_those_words_and_no_report_is_lost(seed):
    rng = random.Random(seed)
    told, texts = zip(*(_variant(rng) for _ in range(60)), strict=True)
    published = {f"Outlet {n}": _words(each) for n, each in enumerate(told)}
    timeline, log = build(reports(*texts), sentences=5), build_log(reports(*texts), DAY)
    entries = [quote for entry in entries_by_day(timeline).values() for quote in entry.lines]
    shown = [*entries, *timeline.key_points, *timeline.latest.sentences, *log.developments]
    assert any(quote.also for quote in shown)
    for quote in shown:
        for outlet in (quote.source, *quote.also, *getattr(quote, "outlets", ())):
            assert published[outlet] == _words(quote.text)

    def claim(words):
        """Less the clauses that a copy may cut."""
        return re.sub("^meanwhile | injuring a sailor$| after a chase$", "", " ".join(words))

    lines = [_words(each.text) for each in log.developments]
    for words in published.values():
        assert any(claim(line) == claim(words) and {*words} <= {*line} for line in lines)
