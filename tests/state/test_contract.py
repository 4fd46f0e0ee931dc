"""What every store must do."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest

from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import Decision
from storysofar.engine.domain.discovery_types import Candidate, Headline, Member, Profile
from storysofar.engine.domain.edit_types import Edit
from storysofar.engine.domain.excerpt import RULES
from storysofar.engine.domain.llm_types import Answer, LlmVersion
from storysofar.engine.domain.model_readings import Readings, TextReadings
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.engine.sentence_filing import file_article
from storysofar.state import codec
from storysofar.state.discovery_store import Commit, DiscoveryWrite
from storysofar.state.heartbeat_types import Heartbeat
from storysofar.state.routing_store import ROUTING_TEXT_SECONDS, RoutingRecord, RoutingRecordWrite
from storysofar.state.store_protocol import (
    FEW_ARTICLES,
    KEPT_REVISIONS,
    ArticleWrite,
    StoredArticle,
    StoryConfig,
    StoryHead,
)
from storysofar.state.token_types import Token
from tests.newsroom import arrivals, article

pytestmark = pytest.mark.parametrize(
    "store_url",
    ["sqlite", *(pytest.param(kind, marks=pytest.mark.redis) for kind in ("redis", "cluster"))],
    indirect=True,
)

CONFIG = StoryConfig(Settings(keywords=("ferry",), start=date(2024, 1, 1)), RULES)
MONDAY, TUESDAY = date(2024, 3, 25), date(2024, 3, 26)
NOW = 1_711_400_000.5
TEXT = "A ferry sank off Port Ellery on Monday. It had been refitted in January."


@pytest.fixture
def head(store):
    assert store.configure(StoryHead("ferry"), CONFIG, restamp=False)
    return store.head("ferry")


def change(store, text=TEXT, id="a", story="ferry"):
    [arrival] = arrivals([article(id, "2024-03-26T09:00-04:00", text)])
    [read] = store.articles(story, [id])
    return ArticleWrite(id, read, ArticleVersions(undated=arrival.item), file_article(arrival.item))


def summarise(store, day, published=1):
    dirty = store.read_day("ferry", day)
    store.store_digests(dirty.head, [(dirty.stamp, DayDigest(day, published))])


def add_revisions(store, count):
    for _ in range(count):
        store.configure(store.head("ferry"), CONFIG, restamp=False)
        head = store.head("ferry")
        assert store.record_ranking(head, Timeline(story="ferry", revision=head.revision + 1), NOW)


def kept(store):
    return [timeline.revision for timeline in store.revisions("ferry", 1, 1000)]


def test_an_unknown_story_is_blank_and_reading_it_creates_nothing(store):
    assert store.head("ferry") == StoryHead("ferry")
    assert store.articles("ferry", ["a"]) == [StoredArticle()]
    assert store.snapshot(StoryHead("ferry")).digests == []
    assert store.read_day("ferry", MONDAY) is None
    store.delete("ferry")
    assert store.heads() == []


def test_a_config_is_set_only_over_the_generation_that_was_read(store, head):
    assert not store.configure(StoryHead("ferry"), StoryConfig(Settings(), RULES), restamp=False)
    assert store.heads() == [head]
    assert head.config == CONFIG


def test_filing_keeps_the_article_and_dirties_only_its_days(store, head):
    filed = change(store)
    assert store.file(head, [filed], NOW) == [True]
    [stored] = store.articles("ferry", ["a"])
    assert stored.versions == filed.versions
    assert stored.versions.current.published.isoformat() == "2024-03-26T09:00:00-04:00"
    assert store.article_ids("ferry") == ["a"]
    assert store.dirty_days("ferry") == [MONDAY, TUESDAY]
    assert store.head("ferry").dirty == 2
    assert store.read_day("ferry", MONDAY).excerpts == [filed.excerpts["2024-03-25"]]
    assert store.snapshot(head).months == {"2024-01": [filed.excerpts["2024-01"]]}


def test_filing_is_refused_per_article_if_it_changed_since_it_was_read(store, head):
    stale = change(store, "An older version of the report.")
    store.file(head, [change(store)], NOW)
    assert store.file(head, [stale, change(store, id="b")], NOW) == [False, True]
    assert store.articles("ferry", ["a"])[0].versions.current.text == TEXT


def test_filing_is_refused_after_a_change_of_config(store, head):
    store.configure(head, CONFIG, restamp=False)
    assert store.file(head, [change(store)], NOW) == [False]


def test_a_correction_stamps_the_periods_that_it_leaves(store, head):
    store.file(head, [change(store)], NOW)
    summarise(store, MONDAY)
    before = store.head("ferry")
    store.file(head, [change(store, "A ferry sank off Port Ellery.")], NOW)
    assert store.read_day("ferry", MONDAY).excerpts == []
    assert store.snapshot(before).months == {"2024-01": []}


def test_a_snapshot_has_only_the_changed_part_of_a_month_unless_much_has_changed(store, head):
    store.file(head, [change(store)], NOW)
    before = store.head("ferry")
    store.file(head, [change(store, id="b")], NOW)
    few = store.snapshot(before)
    assert (few.changed, [each.article_id for each in few.months["2024-01"]]) == (["b"], ["b"])
    store.file(head, [change(store, id=f"c{n}") for n in range(FEW_ARTICLES)], NOW)
    many = store.snapshot(before)
    assert (many.changed, len(many.months["2024-01"])) == (None, FEW_ARTICLES + 2)


def test_readings_from_before_a_change_of_config_are_not_kept(store, head):
    readings = Readings("1", [TextReadings(-5, {7: (0.5,)}, topic=b"\xff")])
    store.configure(head, CONFIG, restamp=False)
    assert store.record_ranking(head, None, NOW, readings=readings)
    assert store.readings("ferry") is None
    assert store.record_ranking(store.head("ferry"), None, NOW, readings=readings)
    assert store.readings("ferry") == readings
    store.delete("ferry")
    assert store.readings("ferry") is None


def test_some_heads_are_read_together(store, head):
    assert store.heads(["none", "ferry"]) == [StoryHead("none"), head]
    assert store.heads() == [head]


def test_a_change_without_excerpts_touches_no_day(store, head):
    store.file(head, [change(store)], NOW)
    summarise(store, MONDAY)
    assert store.file(head, [replace(change(store), excerpts=None)], NOW) == [True]
    assert store.dirty_days("ferry") == [TUESDAY]
    assert "2024-03-25" in store.articles("ferry", ["a"])[0].periods


def test_a_slow_digest_neither_cleans_its_day_nor_replaces_a_newer_one(store, head):
    store.file(head, [change(store)], NOW)
    slow = store.read_day("ferry", MONDAY)
    store.file(head, [change(store, id="b")], NOW)
    assert store.head("ferry").dirty == 2
    store.store_digests(slow.head, [(slow.stamp, DayDigest(MONDAY, 1))])
    assert MONDAY in store.dirty_days("ferry")
    summarise(store, MONDAY, published=2)
    store.store_digests(slow.head, [(slow.stamp, DayDigest(MONDAY, 1))])
    assert store.snapshot(head).digests == [DayDigest(MONDAY, 2)]
    assert store.dirty_days("ferry") == [TUESDAY]


def test_a_snapshot_holds_only_what_changed_since_the_last(store, head):
    store.file(head, [change(store)], NOW)
    summarise(store, MONDAY)
    first = store.snapshot(head)
    assert first.dirty == [TUESDAY]
    summarise(store, TUESDAY)
    second = store.snapshot(first.head)
    assert (second.whole, second.digests, second.months) == (False, [DayDigest(TUESDAY, 1)], {})


def test_a_reader_ahead_of_a_restored_store_is_given_everything(store, head):
    store.file(head, [change(store)], NOW)
    summarise(store, MONDAY)
    snapshot = store.snapshot(replace(head, counter=1000))
    assert (snapshot.whole, snapshot.digests) == (True, [DayDigest(MONDAY, 1)])


def test_restamping_dirties_every_day_even_one_being_summarised(store, head):
    store.file(head, [change(store)], NOW)
    summarise(store, MONDAY)
    slow = store.read_day("ferry", TUESDAY)
    store.configure(head, CONFIG, restamp=True)
    store.store_digests(slow.head, [(slow.stamp, DayDigest(TUESDAY))])
    assert store.dirty_days("ferry") == [MONDAY, TUESDAY]


def test_a_ranking_is_recorded_once_and_only_against_the_last_revision(store, head):
    store.file(head, [change(store)], NOW)
    newer = store.head("ferry")
    assert store.record_ranking(head, Timeline(revision=1), NOW)
    assert not store.record_ranking(head, Timeline(revision=1), NOW)
    assert not store.record_ranking(newer, Timeline(revision=1), NOW)
    assert store.record_ranking(store.head("ferry"), None, NOW)
    assert not store.record_ranking(replace(head, revision=1), Timeline(revision=2), NOW)
    assert (kept(store), store.head("ferry").ranked) == ([1], newer.counter)


def test_only_the_last_hundred_revisions_are_kept_if_nothing_delivers_them(store, head):
    add_revisions(store, KEPT_REVISIONS + 3)
    assert kept(store) == list(range(4, KEPT_REVISIONS + 4))


def test_undelivered_revisions_are_kept_and_the_cursor_only_goes_forward(store, head):
    store.mark_delivered("ferry", 0)
    add_revisions(store, KEPT_REVISIONS + 3)
    assert kept(store)[0] == 1
    store.mark_delivered("ferry", 2)
    store.mark_delivered("ferry", 1)
    assert (kept(store)[0], store.head("ferry").delivered) == (3, 2)


def test_deleting_drops_the_content_and_refuses_writers_from_before(store, head):
    store.file(head, [change(store)], NOW)
    summarise(store, MONDAY)
    add_revisions(store, 3)
    store.mark_delivered("ferry", 1)
    store.configure(store.head("ferry"), CONFIG, restamp=False)
    slow = store.read_day("ferry", TUESDAY)
    store.delete("ferry")

    assert store.file(slow.head, [change(store)], NOW) == [False]
    store.store_digests(slow.head, [(slow.stamp, DayDigest(TUESDAY))])
    assert not store.record_ranking(slow.head, None, NOW)
    after = store.snapshot(slow.head)
    assert (after.whole, after.digests, after.months, after.dirty) == (True, [], {}, [])
    assert (after.head.config, after.head.revision, after.head.delivered) == (None, 3, 1)
    assert after.head.counter > slow.head.counter
    assert (store.article_ids("ferry"), kept(store)) == ([], [2, 3])

    store.configure(after.head, CONFIG, restamp=False)
    store.file(store.head("ferry"), [change(store, id="b")], NOW)
    assert [excerpt.article_id for excerpt in store.read_day("ferry", MONDAY).excerpts] == ["b"]


def test_stories_with_awkward_names_stay_apart(store):
    names = sorted(["a", "a:articles", "{a}", "}{", "a*", "a' OR '1'='1", "a%7B", "ferry ⛴"])
    for name in names:
        store.configure(StoryHead(name), CONFIG, restamp=False)
        store.file(store.head(name), [change(store, id=name, story=name)], NOW)
    store.delete("a*")
    assert [head.story for head in store.heads()] == names
    assert [store.article_ids(name) for name in names] == [[n] * (n != "a*") for n in names]


def test_a_story_waits_from_its_oldest_arrival_until_it_is_ranked(store, head):
    store.file(head, [change(store)], NOW)
    store.file(head, [change(store, id="b")], NOW + 1)
    assert store.head("ferry").waiting_since == NOW
    store.record_ranking(store.head("ferry"), None, NOW + 2)
    assert (store.head("ferry").waiting_since, store.head("ferry").ranked_at) == (None, NOW + 2)


def test_each_worker_has_one_heartbeat_until_it_is_dropped(store):
    store.put_heartbeat(Heartbeat("gone", "consume", NOW))
    store.put_heartbeat(Heartbeat("here", "schedule", NOW))
    store.put_heartbeat(later := Heartbeat("here", "schedule", NOW + 10**6))
    assert len(store.heartbeats()) == 2
    store.drop_heartbeat("gone")
    assert store.heartbeats() == [later]


def test_no_change_to_a_table_is_lost_to_another(store):
    with ThreadPoolExecutor(4) as pool:
        for _ in range(100):
            pool.submit(store.dismissals.change, "count", lambda old: (old or 0) + 1)
    assert store.dismissals.all() == {"count": 100}
    store.dismissals.change("count", lambda _: None)
    assert store.dismissals.all() == {}


def test_a_wire_record_is_written_only_over_what_was_read_and_expires(store):
    ids = [str(number) for number in range(100)]
    versions = ArticleVersions(
        undated=arrivals([article("a", "2024-03-26", "A ferry sank.")])[0].item
    )
    first = [RoutingRecordWrite(id, b"", RoutingRecord(versions)) for id in ids]
    first[9] = RoutingRecordWrite("9", b"", RoutingRecord(versions, (("ferry", 0),)))
    assert store.wire.write(first, NOW) == [True] * 100
    assert store.wire.write(first[:2], NOW) == [False] * 2
    stored, unknown = store.wire.read(["7", "unknown"])
    assert (codec.routing_record(stored), unknown) == (first[7].record, b"")
    assert store.wire.write([RoutingRecordWrite("7", stored, RoutingRecord())], NOW + 5) == [True]
    assert store.wire.changed_since(NOW + 1) == ["7"]

    later = [RoutingRecordWrite(f"new {id}", b"", RoutingRecord()) for id in ids]
    store.wire.write(later, NOW + ROUTING_TEXT_SECONDS + 1)
    assert [id for id, body in zip(ids, store.wire.read(ids), strict=True) if body] == ["7", "9"]
    assert codec.routing_record(*store.wire.read(["9"])) == RoutingRecord(holders=(("ferry", 0),))
    assert "9" not in store.wire.changed_since(0)


def test_decisions_are_written_with_the_config_and_a_reader_gets_each_once(store, head):
    first, second, third = (Decision("", "", Edit(id, "pin", MONDAY)) for id in (1, 2, 3))
    assert store.configure(head, CONFIG, restamp=False, decisions=[first, second])
    assert not store.configure(head, CONFIG, restamp=False, decisions=[third])
    read = store.snapshot(StoryHead("ferry"))
    assert read.head.generation == third.id
    assert store.configure(read.head, CONFIG, restamp=False, decisions=[third])
    assert (read.decisions, store.snapshot(read.head).decisions) == ([first, second], [third])
    store.delete("ferry")
    assert store.snapshot(read.head).decisions == []


def test_a_ranking_replaces_the_waits(store, head):
    assert store.record_ranking(head, None, NOW, waits := {"a": NOW - 5, "b": NOW})
    head = store.head("ferry")
    assert (store.waits("ferry"), head.pending, head.pending_since) == (waits, 2, NOW - 5)
    add_revisions(store, 1)
    head = store.head("ferry")
    assert (store.waits("ferry"), head.pending, head.pending_since) == ({}, 0, None)


def test_a_token_is_kept_and_replaced_by_its_hash(store):
    store.tokens.change("1f", lambda _: Token("night desk", "edit", "2024-03-26"))
    store.tokens.change("1f", lambda token: replace(token, revoked=True))
    assert store.tokens.all() == {"1f": Token("night desk", "edit", "2024-03-26", revoked=True)}


def test_a_day_is_read_for_only_the_articles_changed_since_unless_they_are_many(store, head):
    store.file(head, [change(store, id="a"), change(store, id="b")], NOW)
    seen = store.read_day("ferry", MONDAY)
    assert seen.changed is None
    gone = replace(change(store, id="b"), excerpts={})
    store.file(head, [gone, change(store, id='new "é"')], NOW)

    since = store.read_day("ferry", MONDAY, seen.head, 2)
    assert since.changed == ["b", 'new "é"']
    assert [each.article_id for each in since.excerpts] == ['new "é"']
    for other, most in ((seen.head, 1), (replace(seen.head, mark="12345678"), 2)):
        assert store.read_day("ferry", MONDAY, other, most) == store.read_day("ferry", MONDAY)


def test_answers_are_held_and_then_released_as_one_change(store, head):
    first, second = (Answer(key, LlmVersion("m", 1), NOW, ("a",), "ok", 2) for key in "xy")
    assert not store.hold_answers(StoryHead("ferry"), [first])
    assert store.hold_answers(head, [first, second]) and store.hold_answers(head, [first])
    assert (store.held_answers("ferry"), store.snapshot(head).answers) == ([first, second], [])

    assert store.release_answers("ferry") and not store.release_answers("ferry")
    changes = store.snapshot(head)
    assert (changes.answers, changes.head.counter) == ([first, second], head.counter + 1)
    assert store.held_answers("ferry") == store.snapshot(changes.head).answers == []

    store.drop_answers("ferry", [first])
    assert store.snapshot(StoryHead("ferry")).answers == [second]


def test_a_commit_of_candidates_is_whole_and_refused_if_it_is_stale(store):
    headline = Headline("A ferry sank.", "a b", "Gazette", None, MONDAY, 0)
    member = Member("one", headline, Profile({"ferri": 1}, b"\0<"), "v1", "first")
    found, one, two = store.discovery, Candidate("one"), Candidate("two")
    assert found.write(DiscoveryWrite("", Commit("1"), {"one": one}, {"a b": member}))
    moved = {"one": None, "two": two}, {"a b": replace(member, candidate="two")}
    assert not found.write(DiscoveryWrite("", Commit("2"), *moved))
    assert (found.candidates(None), found.members_of("one")) == ([one], [member])

    assert found.write(DiscoveryWrite("1", Commit("2"), *moved))
    assert [each.mark for each in found.commits(5)] == ["2", "1"]
    assert (found.candidates(["one", "two"]), found.members_of("one")) == ([two], [])
    assert found.members_of("two") == found.members(["a b", "c"]) == [moved[1]["a b"]]
