"""The commands `serve` and `demo`."""

from typing import Annotated

from typer import Option

from storysofar.cli import shared_options as o
from storysofar.processes.deployment_settings import DeploymentSettings

_SETTINGS = o.settings(
    port=Annotated[int | None, Option(metavar="P", help="[default: 8000]")],
    host=Annotated[str | None, Option(metavar="ADDRESS", help="[default: 127.0.0.1]")],
    store=o.Store,
    every=o.Every,
    kafka=o.Kafka,
    archive=o.Archive,
)


def serve(deployment: Annotated[DeploymentSettings, _SETTINGS]) -> None:
    """Serve live pages and the API, poll any feeds, and publish; with a broker, consume too."""
    from storysofar.processes.server import run_server

    run_server(deployment)


def demo(
    port: Annotated[
        int, Option(metavar="P", min=0, max=65535, help="[default: a free one]", show_default=False)
    ] = 0,
    pause: Annotated[float, Option(metavar="SECONDS", min=0, help="Between articles.")] = 1,
) -> None:
    """Replay a fictional story into a live page."""
    from storysofar.processes.demo import run_demo

    run_demo(port, pause)
