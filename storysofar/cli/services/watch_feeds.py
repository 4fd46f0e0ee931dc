"""The command that polls feeds."""

from dataclasses import replace
from typing import Annotated

import typer
from msgspec.structs import asdict
from typer import Argument, Option

from storysofar.cli import shared_options as o
from storysofar.cli.console import warn, warn_of_misses, warn_of_rejections
from storysofar.consumers.feeds.settings import POLL_SECONDS, Feed
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.read_options import ReadOptions
from storysofar.processes.deployment_settings import DeploymentSettings, checked, load
from storysofar.state.store_protocol import WIRE


def watch(
    how: o.Reading,
    urls: Annotated[
        list[str] | None,
        Argument(metavar="[URL]...", help="Feeds. With none, the [[feeds]] of the settings."),
    ] = None,
    story: Annotated[str | None, Option(metavar="NAME", help="The story for the URLs.")] = None,
    wire: Annotated[bool, Option("--wire", help="Send the URLs to the wire instead.")] = False,
    store: o.Store = None,
    kafka: o.Kafka = None,
    every: Annotated[
        float | None, Option(metavar="SECONDS", help=f"Between polls. [default: {POLL_SECONDS}]")
    ] = None,
    once: Annotated[bool, Option("--once", help="Poll each feed once, and exit.")] = False,
    metrics_port: o.MetricsPort = None,
    config: o.ConfigFile = None,
) -> None:
    """Poll RSS, Atom and JSON feeds into a story or the wire, in the store or through Kafka."""
    from storysofar.processes.feed_polling import keep_polling

    if store and kafka:
        raise InvalidSetting("feeds go to one place; give --store or --kafka, not both")
    deployment = load(config, store=store, kafka=kafka, metrics_port=metrics_port)
    feeds = _feeds(deployment, urls, story, wire, every, how)
    deployment = replace(deployment, feeds=feeds, kafka=None if store else deployment.kafka)
    if not once:
        keep_polling(deployment)
    elif not _poll_once(deployment):
        raise typer.Exit(1)


def _poll_once(deployment: DeploymentSettings) -> bool:
    """Whether every feed was read."""
    from storysofar.processes.feed_polling import poll_once, topic_for

    succeeded = True
    for feed, result in poll_once(deployment):
        if isinstance(result, Exception):
            warn(f"error: {feed.name}: {str(result) or 'interrupted'}")
            succeeded = False
            continue
        warn_of_rejections(result)
        warn_of_misses(result)
        counts = ", ".join(f"{count:,} {name}" for name, count in result.counts().items())
        if deployment.kafka:
            counts = (
                f"read into {topic_for(deployment, wire=feed.wire)}, {result.rejected:,} rejected"
            )
        print(f"{feed.story or 'the wire'}: {feed.name}: {counts}")
    return succeeded


def _feeds(
    deployment: DeploymentSettings,
    urls: list[str] | None,
    story: str | None,
    wire: bool,
    every: float | None,
    how: ReadOptions,
) -> tuple[Feed, ...]:
    if bool(urls) != (story is not None or wire):
        raise InvalidSetting(
            "give URLs with --story or --wire, or none of them to use the [[feeds]]"
        )
    common = {"story": story or WIRE, "wire": wire, "private_networks": deployment.private_networks}
    feeds = [{"url": url, **common} for url in urls] if urls else map(asdict, deployment.feeds)
    given = {
        "every": every,
        "map": how.map or None,
        "encoding": how.encoding,
        "day_first": how.day_first,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    if not (chosen := tuple(checked({**feed, **changes}, Feed) for feed in feeds)):
        raise InvalidSetting("no feed is named; give URLs and --story, or [[feeds]] in --config")
    return chosen
