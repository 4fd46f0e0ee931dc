import json
import shutil
from datetime import date

import pytest

import storysofar
from tests.newsroom import article, content, texts
from tests.released import RELEASES, fields, records
from tests.released.record import shown
from tests.released.surface import OPTIONS
from tests.servers import Redis

DOCUMENTED_SETTINGS = {*OPTIONS, "query", "approval"}

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture(params=["sqlite", pytest.param("redis", marks=pytest.mark.redis)])
def kind(request):
    return request.param


@pytest.fixture
def store_url(kind, release, tmp_path):
    """A copy of the released store, in place of the usual empty one."""
    if kind == "sqlite":
        yield str(shutil.copy(release / "store.sqlite", tmp_path))
    else:
        shutil.copy(release / "dump.rdb", tmp_path)
        with Redis(tmp_path, options=[]) as server:
            yield f"{server.url}?accept_data_loss=yes"


def test_every_revision_edit_and_setting_reads_as_it_did(kind, release, store_url):
    then, now = json.loads((release / "shown.json").read_text())[kind], shown(store_url)
    assert [len(each) > 3 for each in then["revisions"].values()] == [True, True]
    for each in then["stories"]:
        each["settings"] = {k: v for k, v in each["settings"].items() if k in DOCUMENTED_SETTINGS}
    now = dict(fields(now))
    assert {path: now.get(path, "gone") for path, _ in fields(then)} == dict(fields(then))


def test_every_article_correction_and_retraction_is_remembered(release, stories):
    before = stories.show("ferry").revision
    early = article("early", "2024-04-10", "A second ferry sank off Skerry Point on Wednesday.")
    report = stories.ingest("ferry", [*records(release / "ferry.jsonl"), early])
    assert report.duplicates == sum(report.counts().values()) == 9

    timeline = stories.publish("ferry")
    said = " ".join(texts(timeline))
    assert timeline.revision >= before
    assert "eleven people" in said and "Divers began a search." in said and "mourning" in said
    assert "four people" not in said and "cook" not in said and "second ferry" not in said


def test_a_story_with_a_query_goes_on_from_where_it_stood(release, stories):
    before, wire = stories.show("strike").revision, records(release / "wire.jsonl")
    news = [
        {"id": "walkout", "status": "retracted"},
        article("back", "2024-05-13", "The port of Marlow reopened on Monday after the strike."),
    ]
    assert stories.route(wire).records.duplicates == len(wire)
    stories.route(news)
    timeline = stories.publish("strike")
    matching = [each for each in wire + news if each["id"] != "orchids"]
    built = storysofar.build(matching, dates=5, sentences=1, keywords="strike,dock,port")
    assert content(timeline) == content(built)
    assert [entry.date for entry in timeline.entries] == [date(2024, 5, 9), date(2024, 5, 13)]
    assert timeline.revision == before + 1


def test_a_released_story_goes_under_approval_with_all_that_it_showed(release, stories):
    before = stories.publish("ferry")
    stories.configure("ferry", approval=True)
    stories.ingest("ferry", [article("new", "2024-04-10", "The Ellery ferry was raised.")])
    assert stories.publish("ferry") == before
    stories.approve("ferry", stories.pending("ferry"))
    assert "The Ellery ferry was raised." in texts(stories.show("ferry"))
    assert stories.add_token("night desk", "edit") and len(stories.list_tokens()) == 1


def test_a_deleted_story_keeps_its_revision_number(release, stories):
    stories.ingest("deleted", records(release / "ferry.jsonl"))
    assert stories.publish("deleted").revision == 3


def test_the_archive_finds_what_stands_and_takes_more(release, tmp_path):
    archive, wire = shutil.copy(release / "news.archive", tmp_path), records(release / "wire.jsonl")
    found = storysofar.search("strike OR orchid", archive)
    assert found.matched == 3
    assert content(found.timeline) == content(storysofar.build(wire, keywords="strike,orchid"))
    assert "6 percent" in " ".join(texts(found.timeline))
    report = storysofar.archive([*wire, {"id": "deal", "status": "retracted"}], archive)
    assert (report.duplicates, report.retracted) == (len(wire), 1)
    assert storysofar.search("strike", archive).matched == 1
