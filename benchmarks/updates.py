"""What one more article costs, and what an idle story costs, on each store."""

import sqlite3
import tempfile
import threading
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from benchmarks import corpus
from benchmarks.measure import Plot, Row, clear_caches, seconds
from benchmarks.textbook import candidate_days, papers_timeline
from storysofar.consumers.batching import batches
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.scheduler import Scheduler
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.steps.summarise import kept_days
from storysofar.consumers.stories.story_management import configure
from storysofar.engine.language import sentence_spans, tag
from storysofar.models import shipped
from storysofar.state import open_store
from tests.servers import Redis

DAYS = 50
# Every so-manyth article is held back and timed, so that busy and quiet days both count.
EVERY = 24
TICKED = 1_000


@contextmanager
def stores():
    """Each kind of store, syncing every write, with a function that measures its bytes."""
    with (
        tempfile.TemporaryDirectory() as name,
        Redis(folder := Path(name)) as redis,
        closing(open_store(f"{name}/news.db")) as sqlite,
        closing(open_store(redis.url)) as shared,
    ):
        yield {
            "SQLite": (sqlite, lambda: sum(f.stat().st_size for f in folder.glob("news.db*"))),
            "Redis": (shared, lambda: redis.call("INFO", "memory")["used_memory"]),
        }


def load(store, story, articles, keywords):
    configure(store, story, dates=DAYS, keywords=keywords)
    for batch in batches(corpus.arrivals(articles), 1_000):
        ingest(store, shipped(), story, batch)


def one_at_a_time(store, names, articles):
    """For each story, the seconds to ingest and to publish each article.

    The stories take turns going first, so that neither gains from sentences the other has cached.
    """
    publisher, times = Publisher(store, shipped()), {name: [] for name in names}
    for name in names:
        publisher.publish(name)
    for number, arrival in enumerate(corpus.arrivals(articles)):
        for name in names[:: (-1) ** number]:
            taking = seconds(lambda n=name, a=arrival: ingest(store, shipped(), n, [a]))
            times[name].append((taking, seconds(lambda n=name: publisher.publish(n))))
    return [times[name] for name in names]


def with_nothing_kept(store, story, articles):
    """The seconds to ingest and to publish each article, with every cache emptied first."""
    for arrival in corpus.arrivals(articles):
        clear_caches()
        taking = seconds(lambda a=arrival: ingest(store, shipped(), story, [a]))
        clear_caches()
        yield taking, seconds(lambda: Publisher(store, shipped()).publish(story))


def by_step(times) -> str:
    taking, publishing = (1000 * median(each) for each in zip(*times, strict=True))
    return f"{taking:.0f} ms to ingest, {publishing:.0f} ms to publish"


def kept(store, story) -> str:
    with Publisher(store, shipped()).edited(story) as (_, edited):
        days = filter(None, (kept_days.take((story, day)) for day in edited.draft.story.digests))
        sizes = sum(day.size for _, day in days) / 1e6, edited.draft.story.size / 1e6
    return "{:.0f} MB of days, and {:.0f} MB to rank".format(*sizes)


def floor(articles) -> float:
    """The median seconds to split and tag an article, and to write it once with a sync."""
    with tempfile.TemporaryDirectory() as name, closing(sqlite3.connect(f"{name}/a.db")) as db:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (a)")

        def take(article):
            list(sentence_spans(article.text))
            tag(article.text, article.published.date())
            with db:
                db.execute("INSERT INTO t VALUES (?)", (article.text,))

        return median(seconds(lambda a=article: take(a)) for article in articles)


def run(data: Path):
    articles, keywords = corpus.topic(data, "bpoil"), corpus.keywords(data, "bpoil")
    text_bytes = sum(len(article.text.encode()) for article in articles)
    held, held_later = articles[::EVERY], articles[EVERY // 2 :: EVERY]
    rest = [article for n, article in enumerate(articles) if n % (EVERY // 2)]
    earlier = [
        corpus.years_earlier(article, years) for years in range(1, 10) for article in articles
    ]
    baseline, least = papers_timeline(articles, candidate_days(articles), DAYS), floor(held)
    bars = {"The papers' pipeline": 1000 * baseline, "The floor": 1000 * least}
    yield Row("The papers' pipeline, run again for one more article", f"{baseline:.1f} s")
    yield Row("The floor: splitting, tagging and one synced write", f"{1000 * least:.1f} ms")

    with stores() as kinds:
        for kind, (store, size) in kinds.items():
            empty = size()
            load(store, "bpoil", rest + held_later, keywords)
            [times] = one_at_a_time(store, ["bpoil"], held)
            bars[kind] = 1000 * (update := median(map(sum, times)))
            result = f"{1000 * update:.0f} ms; 1/{baseline / update:,.0f} of the papers' pipeline"
            yield Row(
                f"One article to a new revision, {kind}",
                f"{result}, {update / least:.0f}x the floor",
            )
            ratio = (size() - empty) / text_bytes
            yield Row(f"Stored bytes for bpoil, {kind}", f"{ratio:.1f}x the text", "4x", ratio <= 4)
            if kind == "Redis":
                yield Row("The two steps of an update, Redis", by_step(times))
                yield Row("Memory kept for them, as the caches count it", kept(store, "bpoil"))
                load(store, "cold", rest + held_later, keywords)
                Publisher(store, shipped()).publish("cold")
                cold = with_nothing_kept(store, "cold", held[::3])
                yield Row("The two steps with nothing kept in memory, Redis", by_step(cold))

            load(store, "large", earlier + rest, keywords)
            load(store, "small", rest, keywords)
            small, large = one_at_a_time(store, ["small", "large"], held + held_later)
            for step, name, most in ((0, "Ingesting", 1.3), (1, "Publishing after", 1.5)):
                before, after = (median(each[step] for each in times) for times in (small, large))
                result = f"{after / before:.2f}x: {1000 * before:.0f} ms to {1000 * after:.0f} ms"
                yield Row(
                    f"{name} one article with ten times the days, {kind}",
                    result,
                    f"{most}x",
                    after <= most * before,
                )

            for number in range(TICKED - len(store.heads())):
                configure(store, f"idle-{number}", keywords=keywords)
            scheduler = Scheduler(
                store, shipped(), ProcessMonitor("schedule", 60), 1, threading.Event()
            )
            scheduler.tick()
            tick = median(seconds(scheduler.tick) for _ in range(20))
            yield Row(
                f"A tick over {TICKED:,} unchanged stories, {kind}",
                f"{1000 * tick:.0f} ms",
                "50 ms",
                tick < 0.05,
            )
    yield Plot("update", "One more article to a 50-day timeline of bpoil", "milliseconds", bars)
