"""The commands of the streaming deployment."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from typer import Option

from storysofar.cli import shared_options as o
from storysofar.cli.console import write
from storysofar.cli.input_reader import InputReader
from storysofar.consumers.stories.story_management import check_name
from storysofar.engine.domain.errors import InvalidSetting, ShutdownRequested
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.formats.display_text import counted
from storysofar.processes.deployment_settings import DeploymentSettings

WithKafka = Annotated[DeploymentSettings, o.settings(needs_kafka=True, kafka=o.Kafka)]
_WORKER_FLAGS: dict[str, Any] = {"kafka": o.Kafka, "store": o.Store, "metrics_port": o.MetricsPort}


def send(
    inputs: o.Inputs,
    how: o.Reading,
    deployment: WithKafka,
    story: Annotated[
        str | None, Option(metavar="NAME", help="Without it, to the first newswire topic.")
    ] = None,
    rate: Annotated[
        float | None, Option(metavar="N", min=0.001, help="Records a second, for a replay.")
    ] = None,
    strict: o.Strict = False,
) -> None:
    """Put articles on the articles topic."""
    from storysofar.consumers.kafka.send_articles import send_articles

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
    deployment: Annotated[DeploymentSettings, o.settings(needs_kafka=True, **_WORKER_FLAGS)],
) -> None:
    """Ingest the articles topic into the store, as one of a consumer group."""
    from storysofar.processes.worker_process import start_worker

    with start_worker("consume", deployment) as worker:
        worker.run(worker.consume)


def schedule(
    deployment: Annotated[DeploymentSettings, o.settings(every=o.Every, **_WORKER_FLAGS)],
) -> None:
    """Keep publishing the stories that change; with a broker, to the timelines topic too."""
    from storysofar.processes.worker_process import start_worker

    with start_worker("schedule", deployment) as worker:
        worker.run(worker.schedule)


def follow(
    story: o.StoryArgument,
    deployment: WithKafka,
    history: Annotated[
        bool, Option("--history", help="Start from the oldest revision on the topic.")
    ] = False,
    format: o.Format = "text",
) -> None:
    """Print a story's newest revision from the timelines topic, then each new one."""
    from storysofar.consumers.kafka.timeline_subscriber import subscribe
    from storysofar.processes.worker_process import stop_on_signal

    with suppress(ShutdownRequested):
        show = partial(write, format=format)
        subscribe(deployment, check_name(story), show, stop_on_signal(), history=history)
