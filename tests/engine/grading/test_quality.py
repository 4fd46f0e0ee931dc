"""The default timeline tells what mattered, and does so because of its reader."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from storysofar import build
from storysofar.engine import function_cache
from storysofar.engine.batch_timeline import file_all, summarise_all
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.engine.domain.settings import Settings
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.models import line_scoring_model, shipped
from tests.newsroom import arrivals, article, content, sample_records, texts

_, *BLOCKS = Path(__file__).with_name("graded.txt").read_text(encoding="utf-8").split("== ")
STORIES = [[row.split(" ", 2) for row in block.splitlines()[1:]] for block in BLOCKS]
GRADES = {text: int(grade) for rows in STORIES for _, grade, text in rows}
MINE, MERGER = ([article(text, day, text) for day, _, text in rows] for rows in STORIES)
COLUMN = {
    "url": "https://gazette.example/opinion/columnists/mine-owners",
    "title": "Why we should be ashamed of the Kestrel Ridge mine",
    "text": "The owners of the Kestrel Ridge mine killed those miners as surely as any gunman.",
}


class Constant:
    def read(self, lines):
        return [LineScores(development=0.9, turning_point=0.5) for _ in lines]


class Shuffled:
    """Gives each line the reading of some other line."""

    def __init__(self, seed):
        self._others = dict(
            zip(GRADES, random.Random(seed).sample([*GRADES], len(GRADES)), strict=True)
        )

    def read(self, lines):
        def other(line):
            return replace(
                line, quote=replace(line.quote, text=self._others[line.quote.text], dates=())
            )

        return shipped().reader.read([(day, other(line)) for day, line in lines])


def tells_what_mattered(own):
    settings, models, first_lines = Settings(), replace(shipped(), reader=own), []
    for records in (MINE, MERGER):
        story = summarise_all(file_all(arrivals(records)), settings, models)
        first_lines += [
            entry.sentences[0].text for entry in EngineDraft(story, settings).selected.entries
        ]
    worthy = [text for text in first_lines if GRADES[text] >= 2]
    turning_points = {text for text, grade in GRADES.items() if grade == 3}
    return len(worthy) >= 0.75 * len(first_lines) and turning_points <= set(worthy)


def test_three_in_four_entries_are_worthy_and_every_turning_point_is_told():
    assert tells_what_mattered(shipped().reader)


@pytest.mark.parametrize("broken", [Constant(), *map(Shuffled, range(3))])
def test_a_broken_reader_fails_that_test(broken):
    assert not tells_what_mattered(broken)


@pytest.mark.parametrize("records", [MINE, sample_records()], ids=["mine", "sample"])
def test_a_shorter_timeline_is_the_most_important_part_of_a_longer_one(stories, records):
    longer = {entry.date: entry for entry in build(records, dates=10, sentences=1).entries}
    stories.ingest("story", records, dates=10, sentences=1)
    stories.publish("story")
    stories.configure("story", approval=True)  # so that views are cut from the revision
    for length in (1, 3, 6):
        shorter = build(records, dates=length, sentences=1).entries
        assert list(shorter) == [longer[entry.date] for entry in shorter]
        rest = [entry.importance for entry in longer.values() if entry not in shorter]
        assert 1 >= min(entry.importance for entry in shorter) >= max(rest) >= 0
        assert stories.show("story", dates=length).entries == shorter


def test_importance_is_the_same_streamed_as_built_and_changes_no_entry(stories):
    for record in MINE:
        before = stories.ingest("mine", [record]) and stories.show("mine")
        after = stories.publish("mine")
        same = {entry.date for entry in after.entries if entry in before.entries}
        assert same.isdisjoint(after.changes.changed) or after == before
    streamed, built = after.to_dict(), build(MINE).to_dict()
    assert (streamed["entries"], streamed["key_points"]) == (built["entries"], built["key_points"])
    assert all(0 <= each["importance"] <= 1 for each in built["entries"] + built["key_points"])


def test_comment_is_logged_but_is_no_entry_key_point_or_latest_news(stories):
    stories.ingest("mine", [*MINE, article("column", "2025-11-07", **COLUMN)])
    assert not {COLUMN["text"], COLUMN["title"]} & set(texts(stories.publish("mine")))
    assert stories.day_log("mine", "2025-11-07").developments[0].text == COLUMN["text"]


def test_latest_is_not_emptied_by_comment_on_the_newest_day():
    timeline = build([*MINE, article("column", "2025-11-06T23:00", **COLUMN)])
    assert [GRADES.get(each.text) for each in timeline.latest.sentences][:1] == [3]


def test_comment_overtakes_no_report():
    denial = (
        "Let's be honest: the jury did not convict the Kestrel Ridge mine managers of anything."
    )
    for text in (
        denial,
        "A jury should never have convicted the three Kestrel Ridge mine managers.",
    ):
        timeline = build([*MINE, article("column", "2025-11-06T23:00", **COLUMN | {"text": text})])
        assert (
            GRADES[timeline.entries[-1].sentences[0].text]
            == GRADES[timeline.key_points[0].text]
            == 3
        )


@pytest.mark.parametrize(
    "second",
    [
        "A judge sentenced former mayor Tom Reed to ten years for bribery on Tuesday.",
        "Rescuers found Tom Reed's yacht on Tuesday, and three MORE people were arrested.",
    ],
)
def test_the_next_days_news_is_neither_a_repeat_nor_debris(second):
    first = "A jury convicted former mayor Tom Reed of bribery on Monday."
    timeline = build([article("a", "2024-03-04", first), article("b", "2024-03-05", second)])
    assert [entry.sentences[0].text for entry in timeline.entries] == [first, second]


def test_neither_approval_nor_a_pin_changes_how_much_a_day_matters(stories):
    stories.configure("mine", approval=True)
    for record in MINE:
        stories.ingest("mine", [record])
        stories.publish("mine")
        stories.approve("mine", stories.pending("mine"))
    built = {entry.date: entry.importance for entry in build(MINE).entries}
    assert {entry.date: entry.importance for entry in stories.show("mine").entries} == built
    stories.edit("mine", "pin", day=(least := min(built, key=built.get)))
    assert next(e for e in stories.show("mine").entries if e.date == least).importance < 0.8


def test_ingest_reads_nothing_and_publishing_reads_each_line_once(stories):
    function_cache.clear()
    encoded = line_scoring_model._scores.cache_info
    before = encoded().misses
    stories.ingest("merger", MERGER)
    assert encoded().misses == before
    published = stories.publish("merger")
    once = encoded().misses
    assert content(build(MERGER)) == content(published)
    assert before < once == encoded().misses <= before + len(MERGER)


@pytest.mark.parametrize(
    "debris",
    [
        {"title": "Mine owner arrested after police find...", "text": ""},
        {"title": "Police arrest the owner of the Kestrel Ridge…", "text": ""},
        {
            "text": "Police arrested Alan Reese Alan James ReeseFive lessons from the mine "
            "Reese denies it all MORE on Friday over the Kestrel Ridge mine disaster."
        },
        {
            "text": "Police arrested Alan Reese Alan James ReeseWho is next? Ask the mine "
            "MORE on Friday."
        },
    ],
)
def test_debris_is_never_quoted_even_to_fill_a_length(debris):
    timeline = build([*MINE, article("debris", "2025-11-07", **debris)], dates=50, sentences=5)
    assert set(texts(timeline)) <= GRADES.keys()


def test_in_a_story_of_few_articles_the_event_leads_and_not_a_later_mention_of_it():
    sank = "A ferry sank off Port Ellery on Monday, and 12 people are missing."
    divers = "Divers reached the wreck of the ferry that sank on Monday."
    records = [
        article("sinking", "2024-03-26", sank, title="Ferry sinks off Port Ellery"),
        article("rescue", "2024-03-27", divers, title="Divers reach the wreck"),
    ]
    assert build(records).entries[0].sentences[0].text == sank
