"""Two copies of a story that were upgraded apart merge to the newer one's decisions."""

from pathlib import Path

import pytest

from storysofar import StorysofarError
from tests.released.record_merging import DAY, ELEVEN, MENDED

FOLDER = Path(__file__).with_name("merging")


@pytest.mark.parametrize("order", [("earlier", "later"), ("later", "earlier", "earlier")])
def test_the_newer_verdicts_stand_and_no_decision_is_doubled(stories, order):
    stories.import_story(FOLDER / "later.jsonl", story="alone")
    for name in order:
        stories.import_story(FOLDER / f"{name}.jsonl", merge=True)
    assert [quote.text for each in stories.show("ferry").entries for quote in each.lines] == [
        ELEVEN
    ]
    assert [each.text for each in stories.day_log("ferry", DAY).developments] == [ELEVEN, MENDED]
    assert len(stories.edits("ferry").log) == len(stories.edits("alone").log)


def test_an_edit_that_was_undone_before_the_upgrade_cannot_come_back(stories):
    stories.import_story(FOLDER / "later.jsonl")
    [undo] = (each for each in stories.edits("ferry").log if each.action == "undone")
    with pytest.raises(StorysofarError, match="can be undone"):
        stories.undo("ferry", undo.id)
