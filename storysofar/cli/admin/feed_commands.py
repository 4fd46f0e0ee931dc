"""`storysofar feeds`: the stored feeds that go to the wire."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from storysofar import api
from storysofar.cli import shared_options as o
from storysofar.cli.console import print_list, warn
from storysofar.consumers.feeds.feed_management import FirstPoll, add_each
from storysofar.formats.display_text import counted, printable
from storysofar.formats.input_limits import MAX_OPML

app = o.CommandsWithOptionGroups(
    help="List, add and remove the feeds that go to the wire.", no_args_is_help=True
)


@app.command("list")
def list_feeds(stories: o.StoredStories, as_json: o.Json = False) -> None:
    """List the wire's feeds."""
    feeds = stories.wire_feeds()
    print_list(feeds, feeds, "The wire has no feeds.", as_json=as_json)


@app.command()
def add(
    urls: Annotated[list[str], typer.Argument(metavar="URL...")], deployment: o.WithStoreAndArchive
) -> None:
    """Poll feeds into the wire now, and then in every `serve`."""
    networks, archive = deployment.private_networks, deployment.archive
    with api.connect(deployment.store, discovery=deployment.discovery) as stories:
        _report(
            add_each(
                urls, partial(stories.add_feed, None, private_networks=networks, archive=archive)
            )
        )


@app.command("import")
def import_opml(
    file: Annotated[Path, typer.Argument(metavar="FILE")], deployment: o.WithStoreAndArchive
) -> None:
    """Add every feed in an OPML file."""
    with file.open("rb") as opened:
        opml = opened.read(MAX_OPML + 1)
    networks, archive = deployment.private_networks, deployment.archive
    with api.connect(deployment.store, discovery=deployment.discovery) as stories:
        _report(stories.import_opml(opml, private_networks=networks, archive=archive))


@app.command()
def remove(url: Annotated[str, typer.Argument(metavar="URL")], stories: o.StoredStories) -> None:
    """Stop polling a feed. Its articles stay."""
    stories.remove_feed(None, url)
    print("removed")


def _report(polls: list[FirstPoll]) -> None:
    for each in polls:
        if each.error:
            warn(f"error: {each.feed}: {each.error}")
        else:
            print(printable(f"{each.feed}: added, with {counted(each.accepted, 'new article')}"))
    if any(each.error for each in polls):
        raise typer.Exit(1)
