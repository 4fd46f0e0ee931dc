import pytest

from storysofar import build, build_log
from storysofar.engine.summarising.development_finder import MAX_DEVELOPMENTS
from tests.newsroom import article


def toll(id, time, dead):
    text = f"At least {dead} people are dead after a ferry sank off Port Ellery, police said."
    return article(id, f"2024-03-26T{time}:00+01:00", text)


def latest(timeline):
    return [(quote.article_id, quote.published[11:16]) for quote in timeline.latest.sentences]


MORNING = [toll(f"m{minute}", f"08:{minute:02}", 6) for minute in range(40)]


def test_a_replayed_day_always_leads_with_the_newest_figure(stories):
    for record in MORNING:
        stories.ingest("ferry", [record])
    assert latest(stories.publish("ferry")) == [("m0", "08:00")]
    for id, time, dead in [("noon", "12:00", "nineteen"), ("evening", "19:00", 40)]:
        stories.ingest("ferry", [toll(id, time, dead)])
        assert f"At least {dead} people" in stories.publish("ferry").latest.sentences[0].text
    assert latest(stories.show("ferry")) == [("evening", "19:00")]
    log = stories.day_log("ferry", "2024-03-26").developments
    assert [each.article_id for each in log] == ["evening", "noon", "m0"]


def test_a_late_rerun_of_the_morning_report_is_no_development():
    timeline = build([*MORNING, toll("evening", "19:00", 40), toll("rerun", "23:00", 6)])
    assert latest(timeline) == [("evening", "19:00")]


@pytest.mark.parametrize(
    ("morning", "lead", "evening"),
    [
        ("6 people are dead and 40 missing", "", "40 people are dead"),
        ("Two people are dead", "", "One person is dead"),
        (
            "It killed 6 people and injured 40 people",
            "",
            "It killed 40 people and injured 6 people",
        ),
        ("The captain was arrested", "", "The captain was released"),
        ("Twenty people are dead", "", "Twenty-one people are dead"),
        ("6 people are dead", "Divers worked on under floodlights. ", "40 people are dead"),
    ],
)
def test_a_changed_figure_leads_wherever_it_stands(morning, lead, evening):
    rest = "after a ferry sank off Port Ellery, police said."
    first = article("a", "2024-03-26T08:00", f"{morning} {rest}")
    second = article("b", "2024-03-26T19:00", f"{lead}{evening} {rest}")
    said = [each.text for each in build([first, second]).latest.sentences]
    assert next(text for text in said if text.endswith(rest)) == f"{evening} {rest}"


@pytest.mark.parametrize("updated", ["2024-03-26T19:00:00+01:00", "2024-03-27T03:00:00+09:00"])
def test_an_update_later_that_day_makes_an_article_the_newest(updated):
    rewritten = {**toll("wire", "07:00", 40), "updated": updated}
    assert latest(build([*MORNING, rewritten]))[0] == ("wire", "07:00")


def test_latest_has_at_most_five_threads():
    texts = [
        "A ferry sank off Port Ellery on Tuesday.",
        "Police arrested the captain of the Port Ellery ferry.",
        "Shares in the Port Ellery ferry's owner fell sharply.",
        "The government ordered an inquiry into the Port Ellery ferry sinking.",
        "Diesel from the Port Ellery ferry washed up on two beaches.",
        "The bishop led prayers for the Port Ellery ferry victims.",
    ]
    timeline = build([article(f"t{n}", f"2024-03-26T1{n}:00", t) for n, t in enumerate(texts)])
    assert [id for id, _ in latest(timeline)] == ["t5", "t4", "t3", "t2", "t1"]


def test_a_log_has_each_report_under_its_own_outlet_and_a_rewrite_in_the_same_thread():
    texts = {
        "Gazette": "Police arrested the captain of the Port Ellery ferry on Tuesday.",
        "Post": "The Port Ellery ferry's captain was arrested at his home, police said.",
        "Herald": "Norway sent divers to help search the wreck of the Port Ellery ferry.",
        "Courier": "Denmark sent divers to help search the wreck of the Port Ellery ferry.",
    }
    records = [
        article(source, f"2024-03-26T1{hour}:00", text, source=source)
        for hour, (source, text) in enumerate(texts.items())
    ]
    log = build_log(records, "2024-03-26")
    assert [each.outlets for each in log.developments] == [(name,) for name in reversed(texts)]
    *_, divers, rewrite, arrest = (each.thread for each in log.developments)
    assert divers != rewrite == arrest


def test_a_flooded_day_keeps_its_newest_lines_and_its_toll():
    def chatter(n):
        name = "".join("bcdfghklmn"[int(digit)] + "a" for digit in f"{n:03}"[::-1]).title()
        text = f"Volunteers from {name} brought blankets for the Port Ellery ferry survivors."
        return article(f"c{n}", f"2024-03-26T{9 + n // 60:02}:{n % 60:02}:00+01:00", text + f" {n}")

    records = [toll("toll", "08:00", 6), *map(chatter, range(MAX_DEVELOPMENTS + 99))]
    log = build_log(records, "2024-03-26")
    assert (log.total, log.omitted > 0) == (MAX_DEVELOPMENTS, True)
    assert [log.developments[n].article_id for n in (0, -1)] == [records[-1]["id"], "toll"]
    assert build(records).key_points[0].article_id == "toll"


def test_flashes_that_differ_by_a_word_are_distinct():
    texts = [f"The gunman has been {verb}, police said." for verb in ("identified", "charged")]
    texts += [f"Police are searching the suspect's {thing}." for thing in ("home", "car")]
    records = [article(f"f{n}", f"2024-03-26T1{n}:00", text) for n, text in enumerate(texts)]
    assert [each.text for each in build_log(records, "2024-03-26").developments] == texts[::-1]
