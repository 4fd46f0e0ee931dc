"""The newest report speaks for its thread, and a report is marked superseded only when sure."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storysofar import build, build_log
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.similarity.thread_grouping import Threads
from storysofar.models import shipped
from tests.newsroom import article

SANK = "after a ferry sank off Port Ellery"
# The openings of the cases below that are known to go wrong. A better model shortens these lists.
MISSED = "No injuries", "Hospitals reported", "The airline has"
MISTAKEN = "In 1987", "A court fined"


def reports(*texts, times=("26T08:00", "26T12:00", "26T16:00", "26T20:00")):
    return [
        article(f"r{n}", f"2024-03-{time}:00+01:00", text)
        for n, (time, text) in enumerate(zip(times, texts, strict=False))
    ]


def marks(records, day="2024-03-26"):
    return {each.text: each.superseded for each in build_log(records, day).developments}


def said(quotes):
    return [quote.text for quote in quotes]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (f"Four people are dead {SANK}.", f"Eleven people are dead {SANK}."),
        (f"At least 4 people died {SANK}, police said.", f"Eleven were killed {SANK}."),
        (f"Four people are dead {SANK}.", "The death toll rose to eleven, the coastguard said."),
        (f"Four people are dead {SANK}.", "The number of dead at Port Ellery has risen to 11."),
        (f"Eleven people are dead {SANK}.", "Police revised the ferry's death toll down to nine."),
        (f"Eleven people are dead {SANK}.", f"Nine people are dead {SANK}."),
        ("Eleven people are dead, police said.", "Nine people are dead, police said."),
        (f"Dozens of people died {SANK}.", f"Two hundred and six people died {SANK}."),
        (f"Forty people are missing {SANK}.", f"Twelve people are still missing {SANK}."),
        (
            "A ferry sank off Port Ellery on Tuesday, killing four people.",
            "Eleven passengers are now known to have drowned in the Port Ellery ferry disaster.",
        ),
        (
            "About 80 people were rescued, some badly burned, from a ferry adrift off Port Ellery.",
            "Almost 300 passengers were pulled to safety when a crowded ferry rolled over at dusk.",
        ),
        (
            "A blast at the Harrow mine killed three miners.",
            "The toll from the Harrow mine explosion rose from three to eight.",
        ),
        (
            "The storm flooded 300 homes in Port Ellery.",
            "Some 2,400 homes were flooded by the storm in Port Ellery, the council said.",
        ),
        (
            "A magnitude 6.1 earthquake struck Port Ellery.",
            "Seismologists said that a magnitude 6.4 earthquake struck Port Ellery.",
        ),
        (
            "The Ellery Harbour Index plunged 40 points on Tuesday.",
            "The Ellery harbour index fell over 90 points, its worst day since the Great Storm.",
        ),
        ("No injuries have been reported on the ferry.", "Three people died on the ferry."),
        (f"One person was killed {SANK}.", f"A second person has died {SANK}."),
        ("The blast claimed the lives of six workers.", "Fourteen miners died in the explosion."),
        ("Divers found three bodies in the ferry.", "Divers have pulled nine bodies from it."),
        ("Twelve miners are missing in the pit.", "All the missing miners in the pit were found."),
        ("The fire has burned 500 acres.", "The blaze has scorched more than 3,000 acres."),
        ("Korvane is recalling 1,000 cars.", "Korvane widened the recall to 4,500 vehicles."),
        ("Hospitals reported about 120 people injured.", "Some 300 people were hurt in the quake."),
        ("So far 38 people have fallen ill.", "The outbreak has now sickened 112 people."),
        ("The airline has cancelled 180 flights.", "Korvane Air has now scrapped 460 flights."),
        (
            "Unconfirmed reports said 60 people died on the ferry.",
            "Nine people died on the ferry, a lower toll.",
        ),
        ("The gunman is still at large, police said.", "The gunman has been arrested."),
        (
            f"Four people are dead {SANK}.",
            "Divers brought the ferry's toll to 19, the worst since 30 died in 1990.",
        ),
        ("Police closed the Ellery harbour bridge.", "The Ellery harbour bridge has reopened."),
    ],
)
def test_an_overtaken_report_stays_in_the_log_and_leaves_the_key_points_and_the_entry(
    earlier, later, request
):
    if earlier.startswith(MISSED):
        request.applymarker(pytest.mark.xfail(reason="the pair model misses it", strict=True))
    records = reports(earlier, later)
    assert list(marks(records)) == [later, earlier]
    assert not marks(records)[later]
    timeline = build(records, sentences=10)
    assert said(timeline.key_points) == said(timeline.entries[0].sentences) == [later]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (f"Four people are dead {SANK}.", f"Eleven people were injured {SANK}."),
        (f"Four people are dead {SANK}.", f"Eleven people are missing {SANK}."),
        (f"Four people are dead {SANK}.", f"Fifty people are feared dead {SANK}."),
        (f"Four people are dead {SANK}.", "Eleven people are dead after a ferry sank off Skerry."),
        (f"Two children died {SANK}.", f"Eleven people died {SANK}."),
        (f"Eleven people died {SANK}.", f"Three of the dead were named {SANK}."),
        (f"Eleven people died {SANK}.", f"Two more people died in hospital {SANK}."),
        (f"Eleven people died {SANK}.", "In 1987 a ferry sank off Port Ellery, killing 60 people."),
        (f"Rescuers saved 2,400 people {SANK}.", f"Boats rescued about 2,000 people {SANK}."),
        ("Four people died in a bus crash in Ellery.", "Eleven people died in a fire in Ellery."),
        ("Floods killed four people in Northgate.", "The death toll in Saltings rose to eleven."),
        ("The storm destroyed 40 homes in Ellery.", "The storm damaged 200 homes in Ellery."),
        ("Korvane shares fell 5 percent on Tuesday.", "Korvane sales fell 12 percent on Tuesday."),
        ("Three people died in the wildfire.", "About 400 cattle died in the wildfire."),
        ("Five people were killed at the mall.", "Police shot and killed one suspect at the mall."),
        ("Sixty people were injured in the crash.", "Nine were seriously injured in the crash."),
        ("The fire has burned 500 acres.", "A separate fire has burned 9,000 acres."),
        ("Route 9 was closed because of the fire.", "Route 17 has reopened after the fire."),
        ("Ellery airport cancelled 96 flights.", "Skerry airport cancelled 30 flights."),
        ("The recall will cost Korvane $300 million.", "A court fined Korvane $45 million."),
        ("The storm destroyed 40 homes.", "The storm has now damaged 200 homes."),
        ("The quake had a magnitude of 6.5.", "A magnitude 4.9 aftershock shook the town."),
        (
            "Four people were killed in the blast.",
            "Unverified posts claimed 100 people were killed.",
        ),
        (
            "Eleven people were killed in the blast.",
            "A worse disaster killed 301 people at Skerry.",
        ),
        (
            "Korvane Corp wrote off 9 mln dlrs of loans.",
            "The Harrow Bank wrote off 20 mln dlrs of loans.",
        ),
        ("The tariffs cover 300 mln dlrs of goods.", "The total tax gap is now 90 billion dlrs."),
        ("Norway pledged 5 million euros in aid.", "Spain pledged 8 million euros in aid."),
        ("Police closed the Ellery harbour bridge.", "The Ellery harbour bridge will be reopened."),
    ],
)
def test_figures_of_different_things_supersede_nothing(earlier, later, request):
    if later.startswith(MISTAKEN):
        request.applymarker(
            pytest.mark.xfail(reason="the pair model takes it for one", strict=True)
        )
    assert marks(reports(earlier, later)) == {earlier: False, later: False}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (
            "Dock workers at Port Ellery began a strike over pay.",
            "Dock workers at Port Ellery called off a strike over pay.",
        ),
        (
            "A forest fire above Saltings is burning out of control, the brigade said.",
            "A forest fire above Saltings is now under control, the brigade said.",
        ),
        (
            "Miners are trapped underground at the Northgate pit after a rock fall.",
            "Miners trapped underground at the Northgate pit were brought to the surface.",
        ),
        (
            "Gunmen are holding staff hostage at a bank in Port Ellery.",
            "Gunmen have released the staff held hostage at a bank in Port Ellery.",
        ),
        (
            "Ferry services between Ellery and Skerry are suspended because of high winds.",
            "Ferry services between Ellery and Skerry are running again after high winds.",
        ),
        (
            "A schoolgirl from Saltings is missing on the coastal path, police said.",
            "A schoolgirl missing on the coastal path from Saltings has been found safe.",
        ),
    ],
)
def test_a_report_that_something_is_over_is_news_however_like_the_first_it_reads(earlier, later):
    assert list(marks(reports(earlier, later))) == [later, earlier]


@pytest.mark.parametrize(
    ("earlier", "later", "is_update"),
    [
        (f"6 people are dead {SANK}.", f"At least 40 people are dead {SANK}.", True),
        (f"Twenty people are dead {SANK}.", f"Twenty-one people are dead {SANK}.", True),
        ("Route 9 was closed by the fire.", "Route 17 was closed by the fire.", False),
    ],
)
def test_the_same_words_with_a_higher_figure_are_an_update(earlier, later, is_update):
    assert marks(reports(earlier, later)) == {earlier: is_update, later: False}


def test_each_toll_overtakes_only_its_own():
    texts = [
        "Floods killed four people in Northgate.",
        "A landslide killed two people in Saltings.",
        "The death toll in Northgate rose to eleven.",
    ]
    assert [text for text, mark in marks(reports(*texts)).items() if mark] == texts[:1]


def test_a_figure_is_overtaken_across_midnight_and_a_rerun_does_not_bring_it_back():
    four, eleven = (
        f"At least {n} people are dead {SANK}, police said." for n in ("four", "eleven")
    )
    records = reports(four, eleven, times=("26T23:30", "27T00:30"))
    assert marks(records) == {four: True}
    records = reports(four, eleven, four, times=("26T22:00", "26T23:30", "27T00:30"))
    assert marks(records, "2024-03-27") == {four: True}
    assert said(build(records).key_points) == [eleven]


@pytest.mark.parametrize(
    "rerun",
    [
        "The toll has risen to 4.",
        "A ferry has gone down off Port Ellery with the loss of four lives.",
    ],
)
def test_a_late_rerun_of_an_old_toll_in_other_words_does_not_displace_the_new_one(rerun):
    four, eleven = f"Four people died {SANK}.", f"Eleven people died {SANK}."
    timeline = build(records := reports(four, eleven, rerun))
    for quotes in (timeline.key_points, timeline.latest.sentences, timeline.entries[0].sentences):
        assert said(quotes) == [eleven]
    assert list(marks(records)) == [rerun, eleven, four]
    assert not marks(records)[eleven]


def test_a_toll_that_is_revised_back_to_an_old_figure_is_no_rerun():
    texts = (
        f"Four people died {SANK}.",
        f"Eleven people died {SANK}.",
        "Police revised the toll down to four.",
    )
    assert said(build(reports(*texts)).key_points) == [texts[-1]]


def test_on_a_day_of_changing_claims_each_report_is_logged_and_only_the_newest_speak():
    stale = [
        "A blast at the Ostrey grain terminal killed two dockers on Tuesday, the port said.",
        "Seven dockers are still missing after the blast at the Ostrey grain terminal.",
        "A welding spark is thought to have caused the blast at the Ostrey grain terminal.",
        "Police told 900 people to leave their homes near the Ostrey grain terminal.",
    ]
    current = [
        "Inspectors denied that a welding spark caused the blast at the Ostrey grain terminal.",
        "Everyone who was missing at the Ostrey grain terminal has now been found, the port said.",
        "People living near the Ostrey grain terminal have been allowed to go home.",
        "Firefighters have recovered six bodies from the Ostrey grain terminal.",
    ]
    records = [
        article(n, f"2024-03-26T1{n}:00:00Z", text, source=f"Outlet {n}")
        for n, text in enumerate(stale + current)
    ]
    log, timeline = build_log(records, "2024-03-26").developments, build(records)
    assert [(each.text, each.outlets) for each in reversed(log)] == [
        (each["text"], (each["source"],)) for each in records
    ]
    assert set(said(timeline.key_points)) == set(said(timeline.latest.sentences)) == set(current)
    assert set(said(timeline.entries[0].sentences)) <= set(current)
    assert not any(each.superseded for each in log if each.text in current)


def test_a_figure_overtakes_every_outlets_words_for_the_one_before():
    texts = (
        "At least four firefighters were killed when a methane blast tore through the Harrow mine.",
        "Four people have died after an explosion at a coal mine in Harrow.",
        "The death toll from the Harrow mine explosion rose to eleven, the governor said.",
    )
    assert marks(reports(*texts)) == dict(zip(texts, (True, True, False), strict=True))


def test_a_like_event_days_later_overtakes_nothing():
    first, times = "Soldiers killed 12 protesters in Ellery.", ("26T08:00", "29T08:00")
    assert marks(reports(first, first.replace("12", "30"), times=times)) == {first: False}


@pytest.mark.parametrize("tolls", [("Eleven", "Four"), ("Four", "Eleven")])
def test_with_no_times_the_higher_toll_stands(tolls):
    timeline = build(
        [article(n, "2024-03-26", f"{t} people are dead {SANK}.") for n, t in enumerate(tolls)]
    )
    for quotes in (timeline.key_points, timeline.latest.sentences, timeline.entries[0].sentences):
        assert said(quotes) == [f"Eleven people are dead {SANK}."]


def test_an_overtaken_title_is_no_headline():
    first, second = reports(f"Four people died {SANK}.", f"Eleven people died {SANK}.")
    first["title"] = "Port Ellery ferry sinks, killing four"
    assert build([first]).entries[0].headline.text == first["title"]
    assert build([first, second]).entries[0].headline is None


def test_retracting_the_later_report_restores_the_earlier():
    four, eleven = f"Four people are dead {SANK}.", f"Eleven people are dead {SANK}."
    records = [*reports(four, eleven), {"id": "r1", "status": "retracted"}]
    assert (marks(records), said(build(records).key_points)) == ({four: False}, [four])


WORDS = (
    "4 11 ٣ 2,400 1.5 a and of twenty one hundred million dozens about toll rose to from "
    "people dead killed homes closed reopened ferry in Ellery İ $ % , ."
)


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), max_size=6))
def test_whatever_the_words_each_report_is_in_one_thread_and_each_thread_has_a_current_report(
    texts,
):
    quotes = [
        Quote(text, str(n), None, None, f"2024-03-26T1{n}:00") for n, text in enumerate(texts)
    ]
    found = Threads(quotes, shipped().pairs)
    threads = set(found.of)
    assert sorted(n for each in threads for n in each.reports) == list(range(len(texts)))
    assert all(each.current in each.reports for each in threads)
    assert all(
        0 <= chance <= 1 and (by != n or not chance)
        for n, (chance, by) in enumerate(found.overtaken)
    )
