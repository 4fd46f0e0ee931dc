"""Printing a stored story. It loads nothing that reads or ranks articles, unless it must rank."""

from typing import Annotated

from typer import Option

from storysofar.cli import shared_options as o
from storysofar.cli.console import write
from storysofar.engine.domain.errors import InvalidSetting


def show(
    story: o.StoryArgument,
    view: o.View,
    deployment: o.WithStore,
    revision: Annotated[int | None, Option(metavar="N", help="An earlier revision.")] = None,
    proposed: Annotated[
        bool, Option("--proposed", help="Under approval, what the engine would publish.")
    ] = False,
    day: o.Day = None,
    format: o.Format = "text",
) -> None:
    """Print a stored story's last revision, or one day's log.

    Given a length or a window, rank its days afresh and publish nothing.
    """
    if day is not None and (view or proposed or revision is not None):
        raise InvalidSetting("a day's log takes no revision, length or window, nor --proposed")
    with o.stored(deployment) as stories:
        if day is None:
            write(stories.show(story, revision=revision, proposed=proposed, **view), format)
        else:
            write(stories.day_log(story, day), format)
