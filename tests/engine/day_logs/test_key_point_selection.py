from datetime import datetime, timedelta

import pytest
import time_machine

from storysofar import build
from tests.newsroom import article

START = datetime.fromisoformat("2024-03-26T06:00:00+01:00")
TOLL = "At least {} people are dead after a ferry sank off Port Ellery, police said."
ARREST = "Police arrested the captain of the Port Ellery ferry on suspicion of negligence."
INQUIRY = "The government ordered a public inquiry into the sinking of the Port Ellery ferry."
CHATTER = [
    "The bishop led prayers for the Port Ellery ferry victims at the cathedral.",
    "Fishermen laid wreaths on the quay at Port Ellery where the ferry used to berth.",
    "A bakery in Port Ellery handed out free soup to relatives waiting for news of the ferry.",
    "Schools in Port Ellery lowered their flags to half mast for the ferry disaster.",
    "A football club postponed its cup match because of the Port Ellery ferry sinking.",
    "A singer cancelled her concert in Port Ellery out of respect for the ferry passengers.",
    "The library in Port Ellery opened a book of remembrance for the ferry.",
]


def report(id, hours, text, source="Gazette"):
    return article(id, (START + timedelta(hours=hours)).isoformat(), text, source=source)


def day(start=0):
    return [
        report("four", start, TOLL.format("four")),
        report("eleven", start + 2, TOLL.format("eleven")),
        *(report(f"arrest{n}", start + 3 + n, ARREST, f"Outlet {n}") for n in range(4)),
        report("inquiry", start + 7, INQUIRY),
        *(report(f"chat{n}", start + 8 + n / 2, text) for n, text in enumerate(CHATTER)),
    ]


def points(records):
    return [each.text for each in build(records).key_points]


def test_the_toll_leads_then_what_most_outlets_report_however_much_chatter_follows():
    copies = [
        report(f"copy{n}-{outlet}", 12, text, f"Outlet {outlet}")
        for n, text in enumerate(CHATTER)
        for outlet in range(20)
    ]
    assert points(day())[:2] == [TOLL.format("eleven"), ARREST]
    assert (len(found := points(day() + copies)), found[0]) == (5, TOLL.format("eleven"))


@pytest.mark.parametrize("start", [7, 9, 12.5, 14.5, 17])
def test_it_does_not_matter_where_midnight_falls(start):
    assert points(day(start)) == points(day())


def test_what_was_last_reported_more_than_a_day_ago_drops_out():
    later = [report("a", 29, CHATTER[0]), report("b", 30, INQUIRY)]
    assert set(points(day()[:6] + later)) == {ARREST, CHATTER[0], INQUIRY}
    assert points([*day(), report("week", 7 * 24, INQUIRY)]) == [INQUIRY]


@pytest.mark.parametrize(
    "text", [CHATTER[0], TOLL.format("four"), TOLL.format("seven"), "The death toll rose to seven."]
)
@pytest.mark.parametrize("hours", [24, 30, 47])
@time_machine.travel(START + timedelta(hours=4))
def test_one_article_dated_ahead_neither_empties_nor_freezes_them(stories, text, hours):
    first, *rest = day()[:3]
    stories.ingest("ferry", [first, report("ahead", hours, text)])
    assert stories.publish("ferry").key_points
    stories.ingest("ferry", rest)
    found = {each.text for each in stories.publish("ferry").key_points}
    assert {TOLL.format("eleven"), ARREST} <= found
    assert TOLL.format("four") not in found


def test_a_line_on_another_subject_or_unfit_to_print_is_no_key_point():
    others = (
        "Cocoa futures closed two points higher in light trading.",
        "Is it too soon to ask why?",
    )
    found = points(day()[:7] + [report(f"x{n}", 9, text) for n, text in enumerate(others)])
    assert found == [TOLL.format("eleven"), ARREST, INQUIRY]


def test_the_same_reaction_from_many_people_is_one_key_point_at_most():
    text = "Senator {} said that the sinking of the Port Ellery ferry was a disgrace."
    names = "Abara", "Bellweather", "Corvin", "Dunmore", "Eskil", "Farrow", "Galt", "Hollin"
    found = points(day() + [report(name, 12, text.format(name)) for name in names])
    assert sum("disgrace" in point for point in found) <= 1


def test_a_rumour_gives_way_to_firm_reports():
    rumour = "Unconfirmed reports said an explosion sank the Port Ellery ferry."
    assert points([report("rumour", -1, rumour)]) == [rumour]
    assert rumour not in points([report("rumour", -1, rumour), *day()])
