"""Two schedulers share many changing stories, and then one is killed. `make chaos` runs this."""

import time
from contextlib import ExitStack
from dataclasses import asdict

import storysofar
from storysofar.state import open_store
from tests.newsroom import article
from tests.servers import Worker, wait_for

NEWS = [
    article("a", "2024-03-26", "A ferry sank off Port Ellery."),
    article("b", "2024-03-28", "Salvage cranes lifted the wreck from the seabed."),
    article("c", "2024-04-03", "Prosecutors charged the owner with manslaughter."),
]


def partitions_of(scheduler):
    """The partitions that the scheduler last logged as its own."""
    logged = [each["partitions"] for each in scheduler.events("sharing")]
    return logged[-1].split(",") if logged and logged[-1] != "all" else []


def run(folder, store_url, settings, stories):
    named = {**asdict(settings), "store": store_url, "every": 0.1, "session_timeout": 3}
    variables = {f"STORYSOFAR_{name.upper()}": str(value) for name, value in named.items() if value}
    with ExitStack() as running:
        first, second = pair = [
            running.enter_context(Worker(["schedule"], folder / f"{n}.log", variables=variables))
            for n in ("first", "second")
        ]
        desk = running.enter_context(storysofar.Stories(store := open_store(store_url)))

        def change_all(revision):
            for number in range(stories):
                desk.ingest(f"story-{number}", [NEWS[revision - 1]])
            wait_for(lambda: all(head.delivered == revision for head in store.heads()), 300)

        def ranked(scheduler, revision):
            return sum(each["revision"] == revision for each in scheduler.events("published"))

        half = settings.partitions // 2
        wait_for(lambda: all(len(partitions_of(each)) == half for each in pair), 90)
        change_all(1)
        change_all(2)
        shares = [ranked(each, 2) for each in pair]
        assert all(0.35 * stories <= share <= 0.65 * stories for share in shares), shares

        first.kill()
        killed = time.monotonic()
        wait_for(lambda: len(partitions_of(second)) == settings.partitions, 90)
        takeover = round(time.monotonic() - killed, 1)
        change_all(3)
        assert ranked(second, 3) == stories
        assert second.stop() == 0
        return {"stories": stories, "ranked_by_each": shares, "seconds_to_take_over": takeover}
