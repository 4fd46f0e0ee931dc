from storysofar import build, build_log
from tests.newsroom import article, content

WIRE = (
    "At least {dead} people were killed when a {size} passenger ferry capsized in a gale off Port "
    "Ellery on Monday, {who} said. The vessel had passed a routine safety inspection at the "
    "national shipyard in January."
)


def copy(number, dead=12):
    text = WIRE.format(
        dead=dead,
        size=["crowded", "packed", "large"][number % 3],
        who=["police", "officials"][number % 2],
    )
    return article(f"c{number}", f"2024-03-26T09:{number:02}", text, source=f"Outlet {number}")


JANUARY = article("j", "2024-01-10", "The vessel passed a routine safety inspection.")
COPIES = [copy(number) for number in range(40)]


def test_forty_edited_copies_are_one_vote_and_each_wording_has_its_own_outlets(stories):
    stories.ingest("many", [JANUARY, *reversed(COPIES)])
    stories.ingest("one", [JANUARY, COPIES[0]])
    many, one = (
        [(d.references, d.month_votes) for d in stories.coverage(s)] for s in ("many", "one")
    )
    assert many == one == [(0, 1), (1, 0), (0, 0)]

    timeline = stories.publish("many")
    assert len(timeline.entries[-1].sentences) == len(timeline.latest.sentences) == 1
    log = stories.day_log("many", "2024-03-26").developments
    assert [each.outlets for each in reversed(log)] == [
        tuple(f"Outlet {n}" for n in range(first, 40, 3)) for first in range(3)
    ]


def test_retracting_the_earliest_copy_credits_the_next(stories):
    stories.ingest("ferry", COPIES[:9:3])
    stories.publish("ferry")
    stories.ingest("ferry", [{"id": "c0", "status": "retracted"}])
    assert content(stories.publish("ferry")) == content(build(COPIES[3:9:3]))
    assert stories.show("ferry").latest.sentences[0].outlets == ("Outlet 3", "Outlet 6")


def test_a_changed_toll_or_a_denial_is_no_copy():
    assert "At least 31" in build([*COPIES, copy(41, dead=31)]).latest.sentences[0].text
    claim = "The ferry captain was {}drinking on the bridge before the collision, prosecutors said."
    both = [article(n, f"2024-03-26T0{n}:00", claim.format("not " * n)) for n in (0, 1)]
    assert build_log(both, "2024-03-26").total == 2


def test_on_a_flooded_day_every_article_still_votes_and_order_does_not_matter(stories, monkeypatch):
    monkeypatch.setattr("storysofar.engine.summarising.candidate_pool.MAX_CANDIDATES", 10)
    text = "Boat {0} reached the wreck. Crew {0} rested. Diver {0} surfaced on Tuesday."
    records = [article(n, "2024-03-26", text.format(n)) for n in range(1, 31)]
    stories.ingest("ferry", records[::-1], batch_size=7)
    assert content(stories.publish("ferry")) == content(build(records))
    assert stories.coverage("ferry")[0].references == 30


def test_a_copy_padded_with_an_outlets_own_lines_still_casts_no_vote(stories):
    flash = "A crowded passenger ferry capsized in a gale off Port Ellery on Tuesday."
    padding = ["Wheat prices rose. Schools stayed open.", "Fog lifted early. Trains ran late."]
    stories.ingest(
        "ferry", [article(n, "2024-03-26", f"{flash} {own}") for n, own in enumerate(padding)]
    )
    assert stories.coverage("ferry")[0].references == 1


def test_the_same_words_about_someone_else_are_no_copy():
    text = "{} sent divers to help search the wreck of the Port Ellery ferry."
    records = [article(n, "2024-03-26", text.format(n), source=n) for n in ("Norway", "Denmark")]
    assert {quote.also for quote in build(records).entries[0].sentences} == {()}
