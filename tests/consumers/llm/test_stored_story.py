"""A stored story with a language model, on each store."""

import io
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from storysofar import Conflict, build
from storysofar.consumers.llm import background_asker, prompts
from storysofar.consumers.llm.background_asker import BackgroundAsker
from storysofar.consumers.llm.story_lease import StoryLease
from storysofar.consumers.monitoring.ops_overview import read_overview
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.steps.publish import Publisher
from storysofar.models import shipped
from storysofar.state.store_protocol import StoryHead
from tests.consumers.llm.ferry import (
    ARRESTED,
    ARTICLES,
    FINED,
    INQUIRY,
    LATER,
    RAISED,
    SANK,
    WITH_THE_MODEL,
    WITHOUT_THE_MODEL,
    first_lines,
)
from tests.newsroom import article, sample_records, scramble, weighed
from tests.servers.feeds import answer, endless


@pytest.fixture(autouse=True)
def ferry(stories):
    stories.ingest("ferry", ARTICLES)
    stories.publish("ferry")


@pytest.fixture
def monitor():
    return ProcessMonitor("schedule", 60)


@pytest.fixture
def asker(store, llm, monitor, monkeypatch):
    monkeypatch.setattr(background_asker, "RETRY", (0, 0))

    def start(**changes):
        given = store, Publisher(store, shipped()), llm.settings(**changes), monitor
        return BackgroundAsker(*given, threading.Event())

    return start


@pytest.fixture
def a_line_a_call(monkeypatch):
    monkeypatch.setattr(prompts, "MAX_LINES", 1)


def answers(store, story="ferry"):
    return [*store.held_answers(story), *store.snapshot(StoryHead(story)).answers]


def during_calls(llm, act):
    """Do something while each call about the news is under way."""

    def respond(call):
        if not call.is_check:
            act(call)
        return llm.by_the_rules(call)

    llm.respond = respond


def test_all_the_answers_make_one_revision_whoever_publishes(stories, llm, asker, a_line_a_call):
    seen, before = [], stories.show("ferry").revision

    def rank_again(_):
        seen.append(stories.configure("ferry", end=f"{2030 + len(seen)}-01-01").revision)

    during_calls(llm, rank_again)
    asker().tick()
    assert len(seen) > 3 and set(seen) == {before}
    timeline = stories.publish("ferry")
    assert (timeline.revision, first_lines(timeline)) == (before + 1, WITH_THE_MODEL)


def test_a_call_that_hangs_delays_no_article_or_withdrawal(stories, llm, asker):
    published = []

    def go_on(_):
        if not published:
            stories.ingest("ferry", [LATER, {"id": "sank", "status": "retracted"}])
            published.append(first_lines(stories.publish("ferry")))

    during_calls(llm, go_on)
    asker().tick()
    assert published == [[ARRESTED, RAISED, FINED]]
    assert first_lines(stories.publish("ferry")) == [INQUIRY, FINED]


def test_workers_side_by_side_or_restarted_ask_nothing_twice(stories, llm, asker, a_line_a_call):
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(BackgroundAsker.tick, [asker() for _ in range(3)]))
    stories.ingest("ferry", [LATER])
    stories.publish("ferry")
    asker().tick()
    assert sorted(llm.graded) == sorted([SANK, ARRESTED, INQUIRY, RAISED, FINED])
    assert len({call.prompt for call in llm.calls}) == len(llm.calls)


def test_a_dead_workers_story_is_taken_over(stories, store, llm, asker, time_machine):
    StoryLease(store.llm_progress, "ferry", 120).__enter__()
    asker().tick()
    assert llm.calls == []
    time_machine.move_to(time.time() + 151)
    asker().tick()
    assert first_lines(stories.publish("ferry")) == WITH_THE_MODEL


def test_a_fault_shows_and_what_was_answered_before_it_is_kept(
    stories, store, llm, asker, monitor, a_line_a_call
):
    llm.respond = lambda c: answer(status=503) if RAISED in c.prompt else llm.by_the_rules(c)
    (worker := asker()).tick()
    assert first_lines(stories.publish("ferry")) == WITHOUT_THE_MODEL
    seen = read_overview(store, monitor.heartbeat())
    [row], [trouble] = seen.language_models, seen.troubles
    assert (row.calls, row.tokens, row.errors, row.waiting_lines) == (6, 500, 1, 4)
    assert seen.current and trouble.kind == "LanguageModelFailing" and "503" in trouble.message
    sample = monitor.metrics.registry.get_sample_value
    assert sample("storysofar_llm_calls_total", {"outcome": "failed"}) == 1
    assert (sample("storysofar_llm_tokens_total"), sample("storysofar_llm_waiting_lines")) == (
        500,
        4,
    )

    llm.respond = llm.by_the_rules
    worker.tick()
    assert first_lines(stories.publish("ferry")) == WITH_THE_MODEL
    assert llm.graded.count(SANK) == 1
    seen = read_overview(store, monitor.heartbeat())
    assert (seen.troubles, seen.language_models[0].waiting_lines) == ([], 0)


def test_a_model_too_slow_for_a_batch_is_given_smaller_ones(stories, llm, asker):
    hang = endless(b"HTTP/1.0 200 OK\r\n\r\n")
    llm.respond = lambda c: llm.by_the_rules(c) if c.is_check or len(c.lines) <= 18 else hang
    stories.ingest("bridge", sample_records())
    stories.publish("bridge")
    (worker := asker(llm_timeout=2)).tick()
    worker.tick()
    first, *rest = (len(call.lines) for call in llm.asked)
    assert first > 18 == max(rest)


def test_it_makes_no_call_before_retry_after_but_counts_what_waits(stories, llm, asker, monitor):
    llm.respond = lambda call: answer(status=429, Retry_After="3600")
    (worker := asker()).tick()
    stories.ingest("ferry", [LATER])
    stories.publish("ferry")
    worker.tick()
    assert (len(llm.calls), monitor.heartbeat().llm.waiting) == (1, 5)


def test_a_story_can_turn_it_off_and_on(stories, llm, asker):
    stories.configure("ferry", llm=False)
    asker().tick()
    with pytest.raises(Conflict, match="its llm setting is off"):
        stories.ask_llm("ferry", llm.request())
    assert llm.calls == []
    stories.configure("ferry", llm=True)
    assert first_lines(stories.ask_llm("ferry", llm.request())) == WITH_THE_MODEL
    stories.configure("ferry", llm=False)
    assert first_lines(stories.show("ferry")) == WITHOUT_THE_MODEL


def test_nothing_more_is_sent_once_it_is_turned_off(stories, llm, asker, a_line_a_call):
    during_calls(llm, lambda _: stories.configure("ferry", llm=False))
    asker().tick()
    assert llm.graded == [SANK]


@pytest.mark.parametrize("change", [{"status": "retracted"}, LATER | {"updated": "2024-03-30"}])
def test_a_line_withdrawn_during_a_round_is_not_sent(stories, llm, asker, a_line_a_call, change):
    during_calls(llm, lambda _: stories.ingest("ferry", [change | {"id": "raised"}]))
    asker().tick()
    assert llm.asked and not any(RAISED in call.prompt for call in llm.asked)


def test_a_line_that_awaits_its_answer_does_not_displace_one_found_worthy(stories, llm, asker):
    stories.ingest("ferry", [{"id": "arrested", "status": "retracted"}])
    llm.grade = lambda text: (2, "lean" if text == ARRESTED else "ok")
    seen = [first_lines(stories.ask_llm("ferry", llm.request()))]
    stories.ingest("ferry", [article(n, "2024-03-27T09:00Z", ARRESTED, source=n) for n in "ABC"])
    seen.append(first_lines(stories.publish("ferry")))
    seen.append(first_lines(stories.ask_llm("ferry", llm.request())))
    assert seen == [[SANK, INQUIRY, RAISED]] * 3


def test_a_story_that_the_model_fails_on_holds_up_no_other(stories, llm, asker, monkeypatch):
    monkeypatch.setattr(background_asker, "RETRY", (0.2, 0.2))
    stories.ingest("cursed", [LATER])
    stories.publish("cursed")
    llm.respond = lambda c: answer(status=500) if FINED in c.prompt else llm.by_the_rules(c)
    (worker := asker()).tick()
    time.sleep(0.4)
    worker.tick()
    assert first_lines(stories.publish("ferry")) == WITH_THE_MODEL


def test_editors_words_and_withdrawn_lines_are_never_sent(stories, llm, asker):
    stories.edit(
        "ferry", "post", text="Our reporter saw the ferry wreck lifted.", at="2024-03-28T11:00Z"
    )
    stories.edit("ferry", "reword-line", text="Our own words on the ferry wreck.", replaces=RAISED)
    stories.edit("ferry", "ban-sentence", text=ARRESTED)
    asker().tick()
    sent = " ".join(call.prompt for call in llm.asked)
    assert SANK in sent and "Our " not in sent and ARRESTED not in sent


def test_under_approval_its_choices_are_only_proposed(stories, llm):
    stories.configure("ferry", approval=True, sentences=1)
    assert first_lines(stories.ask_llm("ferry", llm.request())) == WITHOUT_THE_MODEL
    proposed = [each.proposed for each in stories.pending("ferry") if each.kind == "entry"]
    assert [each and each.sentences[0].text for each in proposed] == [INQUIRY, None]


def test_the_old_models_answers_stand_until_the_new_ones_are_all_there(stories, llm, asker):
    asker().tick()
    llm.grade, seen = lambda text: (3, "ok") if text == RAISED else (0, "off"), []
    during_calls(llm, lambda _: seen.append(first_lines(stories.publish("ferry"))))
    stories.publish("ferry")
    asker(llm_model="newer").tick()
    assert seen and all(each == WITH_THE_MODEL for each in seen)
    assert first_lines(stories.publish("ferry")) == [RAISED]


def test_answers_travel_in_an_export_and_the_key_does_not(stories, llm):
    stories.ask_llm("ferry", llm.request(llm_key="sk-secret"))
    exported, calls = b"".join(stories.export_story("ferry")), len(llm.calls)
    assert b"sk-secret" not in exported and llm.url.encode() not in exported
    stories.import_story(io.BytesIO(exported), story="copy")
    assert first_lines(stories.show("copy")) == WITH_THE_MODEL
    stories.ask_llm("copy", llm.request())
    assert len(llm.calls) == calls


def test_erasing_an_article_erases_its_answers_and_deleting_the_story_all(stories, store, llm):
    stories.ask_llm("ferry", llm.request())
    exported = b"".join(stories.export_story("ferry"))
    kept = [each for each in answers(store) if "inquiry" not in each.articles]
    assert 0 < len(kept) < len(answers(store)) - 1

    stories.erase("ferry", "inquiry")
    assert set(answers(store)) == set(kept)
    stories.import_story(io.BytesIO(exported), merge=True)
    assert set(answers(store)) == set(kept)
    stories.delete("ferry")
    assert answers(store) == []


@pytest.mark.parametrize("erased", ["sank", "raised"])
def test_an_article_erased_during_a_call_is_neither_kept_nor_sent_again(
    stories, store, llm, asker, a_line_a_call, erased
):
    during_calls(llm, lambda _: len(llm.asked) == 1 and stories.erase("ferry", erased))
    asker().tick()
    text = next(each["text"] for each in ARTICLES if each["id"] == erased)
    assert not any(text in call.prompt for call in llm.asked[1:])
    assert answers(store) and not any(erased in each.articles for each in answers(store))


@pytest.mark.parametrize("seed", range(2))
def test_streamed_equals_batch_given_the_same_answers(stories, llm, asker, seed):
    llm.grade = lambda text: (len(text) % 4, "lean" if len(text) % 7 == 0 else "ok")
    llm.overtakes = lambda earlier, later: (len(earlier) + 2 * len(later)) % 5 == 0
    records, worker = sample_records(), asker()
    delivery = scramble(records, random.Random(seed))
    for start in range(0, len(delivery), 6):
        stories.ingest("bridge", delivery[start : start + 6])
        stories.publish("bridge")
        worker.tick()
    streamed = weighed(stories.publish("bridge"))
    assert streamed == weighed(build(records, asking=llm.request()))
    assert streamed != weighed(build(records))
