from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from threading import Event

import pytest

from scripts import sharing
from scripts.chaos import read_topic
from storysofar.consumers.kafka.scheduler_group import (
    ALL_PARTITIONS,
    PartitionShare,
    SchedulerGroup,
)
from storysofar.consumers.kafka.topic_producer import Message, TopicProducer
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from tests.servers import wait_for

pytestmark = [pytest.mark.kafka, pytest.mark.xdist_group("kafka")]


def test_two_schedulers_share_the_stories_and_one_takes_over(settings, store_url, tmp_path):
    tally = sharing.run(tmp_path, store_url, replace(settings, partitions=4), stories=40)
    assert sum(tally["ranked_by_each"]) == 40


def test_a_share_holds_the_stories_whose_revisions_go_to_its_partitions(settings):
    settings, names = replace(settings, partitions=5), [f"færge {n}" for n in range(30)]
    with closing(TopicProducer(settings, settings.timelines_topic)) as sender:
        sender.send([Message(name.encode(), b"{}") for name in names])
    records, share = (
        read_topic(settings, settings.timelines_topic),
        PartitionShare(frozenset({1, 3}), 5),
    )
    placed = {record.key.decode() for record in records if record.partition in (1, 3)}
    assert placed == {name for name in names if name in share} != set()


def test_a_stuck_scheduler_gives_up_its_share_until_it_gets_on_again(settings):
    settings, stop = replace(settings, partitions=2, session_timeout=3), Event()
    monitors = [ProcessMonitor("schedule", 600) for _ in range(2)]
    stuck, fit = pair = [SchedulerGroup(settings, monitor, stop) for monitor in monitors]
    with ThreadPoolExecutor(2) as threads, ExitStack() as running:
        running.callback(stop.set)
        for each in pair:
            threads.submit(each.run)
        wait_for(lambda: len(stuck.share.partitions) == len(fit.share.partitions) == 1, 90)
        monitors[0].progress("publishing", -601)
        wait_for(lambda: fit.share.partitions == {0, 1} and stuck.share == ALL_PARTITIONS, 90)
        monitors[0].progress("publishing")
        wait_for(lambda: len(stuck.share.partitions) == len(fit.share.partitions) == 1, 90)


def test_no_story_is_left_without_a_scheduler_when_the_topic_grows(settings, admin):
    settings, stop = replace(settings, partitions=2, session_timeout=3), Event()
    leader, follower = pair = [
        SchedulerGroup(settings, ProcessMonitor("schedule", 600), stop) for _ in range(2)
    ]
    with ThreadPoolExecutor(2) as threads, ExitStack() as running:
        running.callback(stop.set)
        threads.submit(leader.run)
        wait_for(lambda: leader.share.total, 90)
        admin.create_partitions({settings.timelines_topic: 5})
        wait_for(
            lambda: len(admin.describe_topics([settings.timelines_topic])[0]["partitions"]) == 5
        )
        threads.submit(follower.run)
        wait_for(lambda: follower.share.total and leader.share.total == follower.share.total, 90)
        wait_for(lambda: all(sum(each.owns(f"s{n}") for each in pair) == 1 for n in range(50)), 90)
