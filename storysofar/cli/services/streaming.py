"""The commands of the streaming deployment."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from typer import Option

from storysofar.cli import options as o
from storysofar.cli.console import write
from storysofar.cli.input_reader import InputReader
from storysofar.consumers.stories.settings import check_name
from storysofar.engine.domain.article import Rejection
from storysofar.engine.domain.errors import InvalidSetting, ShutdownRequested
from storysofar.formats.display_text import counted
from storysofar.formats.read_options import ReadOptions
from storysofar.processes.deployment import load


@o.grouped(how=o.read_options)
def send(
    inputs: o.Inputs,
    how: ReadOptions,
    story: Annotated[
        str | None, Option(metavar="NAME", help="Without it, to the first newswire topic.")
    ] = None,
    kafka: o.Kafka = None,
    rate: Annotated[
        float | None, Option(metavar="N", min=0.001, help="Records a second, for a replay.")
    ] = None,
    strict: o.Strict = False,
    config: o.ConfigFile = None,
) -> None:
    """Put articles on the articles topic."""
    from storysofar.consumers.kafka.send_articles import send_articles

    deployment = load(config, needs_kafka=True, kafka=kafka)
    if story is None and not deployment.newswires:
        raise InvalidSetting("give --story NAME, or name a topic in STORYSOFAR_NEWSWIRE_TOPICS")
    topic = deployment.newswires[0] if story is None else deployment.articles_topic
    reading, sent = InputReader(inputs, how), 0
    for result in send_articles(
        deployment, topic, None if story is None else check_name(story), reading, rate
    ):
        if isinstance(result, Rejection):
            reading.skip(result)
        else:
            sent += 1
    print(f"{counted(sent, 'record')} sent to {topic}")
    reading.finish(strict or not sent)


def consume(
    kafka: o.Kafka = None,
    store: o.Store = None,
    metrics_port: o.MetricsPort = None,
    config: o.ConfigFile = None,
) -> None:
    """Ingest the articles topic into the store, as one of a consumer group."""
    from storysofar.processes import entry_points

    entry_points.consume(
        load(config, needs_kafka=True, kafka=kafka, store=store, metrics_port=metrics_port)
    )


def schedule(
    kafka: o.Kafka = None,
    store: o.Store = None,
    every: o.Every = None,
    metrics_port: o.MetricsPort = None,
    config: o.ConfigFile = None,
) -> None:
    """Keep publishing the stories that change; with a broker, to the timelines topic too."""
    from storysofar.processes import entry_points

    entry_points.schedule(
        load(config, kafka=kafka, store=store, every=every, metrics_port=metrics_port)
    )


def follow(
    story: o.StoryArgument,
    kafka: o.Kafka = None,
    history: Annotated[
        bool, Option("--history", help="Start from the oldest revision on the topic.")
    ] = False,
    format: o.Format = "text",
    config: o.ConfigFile = None,
) -> None:
    """Print a story's newest revision from the timelines topic, then each new one."""
    from storysofar.consumers.kafka.timeline_subscriber import subscribe
    from storysofar.processes.worker_process import stop_on_signal

    deployment = load(config, needs_kafka=True, kafka=kafka)
    with suppress(ShutdownRequested):
        show = partial(write, format=format)
        subscribe(deployment, check_name(story), show, stop_on_signal(), history=history)
