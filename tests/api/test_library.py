import subprocess
import sys
from datetime import datetime

import pytest

import storysofar
from storysofar import Article, StorysofarError
from tests.newsroom import article

TEXT = "A ferry sank off Port Ellery."


def test_articles_may_be_objects_or_dicts():
    as_object = Article(id="a", published=datetime(2024, 3, 26), text=TEXT, source="Gazette")
    assert storysofar.build(iter([as_object])) == storysofar.build(
        [article("a", "2024-03-26", TEXT)]
    )


def test_build_logs_a_bad_record_and_keeps_the_rest(caplog):
    assert storysofar.build([{"text": TEXT}, article("a", "2024-03-26", TEXT)]).articles == 1
    assert "record 1: no publication date" in caplog.text


def test_one_article_in_place_of_a_list_is_explained():
    with pytest.raises(StorysofarError, match="expected a list of articles"):
        storysofar.build(article("a", "2024-03-26", TEXT))


@pytest.mark.parametrize(
    "options",
    [
        {"dates": 0},
        {"sentences": 11},
        {"start": "March"},
        {"start": "2024-03-02", "end": "2024-03-01"},
        {"method": "magic"},
        {"days": 3},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(StorysofarError):
        storysofar.build([], **options)


@pytest.mark.parametrize("name", ["", "a/b", "two\nlines", " padded", "..", "x" * 201])
def test_a_bad_story_name_is_refused(stories, name):
    with pytest.raises(StorysofarError, match="cannot name a story"):
        stories.ingest(name, [])


def test_an_unknown_story_or_revision_is_named(stories):
    with pytest.raises(StorysofarError, match="no story 'ferry'"):
        stories.publish("ferry")
    stories.ingest("ferry", [article("a", "2024-03-26", TEXT)])
    stories.publish("ferry")
    with pytest.raises(StorysofarError, match="no revision 2; its newest is 1"):
        stories.show("ferry", revision=2)


def test_keywords_may_come_from_an_iterator(store, stories):
    stories.ingest("ferry", [], keywords=map(str.strip, ["Ferry ", " gale"]))
    assert store.head("ferry").config.settings.keywords == ("ferry", "gale")


def test_a_tilde_in_a_path_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    storysofar.connect("~/news.db").close()
    storysofar.archive([], "~/news.archive")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["news.archive", "news.db"]


def test_reading_a_stored_story_loads_no_numerical_library(tmp_path):
    with storysofar.connect(path := tmp_path / "news.db") as stories:
        stories.ingest("ferry", [article("a", "2024-03-26", TEXT)])
        stories.publish("ferry")
    code = (
        "import sys, storysofar;"
        "print(storysofar.connect(sys.argv[1]).show('ferry').revision, 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "1 False\n"
