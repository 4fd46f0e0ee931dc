"""`storysofar stories`: list, configure and delete stories."""

from contextlib import closing
from itertools import chain
from typing import Annotated, Literal

import msgspec
import typer

from storysofar import api
from storysofar.cli import options as o
from storysofar.cli.console import print_list
from storysofar.consumers.steps.stories import Listed, existing
from storysofar.consumers.steps.writing import batches
from storysofar.engine.domain.settings import Settings, StoryOptions
from storysofar.formats.wording import counted, printable
from storysofar.processes.deployment import load
from storysofar.state import open_store

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _stories(
    context: typer.Context,
    store: o.Store = None,
    as_json: o.Json = False,
    config: o.ConfigFile = None,
) -> None:
    """List, configure and delete stories. On its own, list them."""
    if context.invoked_subcommand is None:
        list_stories(store, as_json, config)
    else:  # StoryOptions typed before the subcommand count as typed after it.
        typed = {"store": store, "config": config, "as_json": as_json}
        context.default_map = {context.invoked_subcommand: {k: v for k, v in typed.items() if v}}


@app.command("list")
def list_stories(
    store: o.Store = None, as_json: o.Json = False, config: o.ConfigFile = None
) -> None:
    """List the stories, each with its revision and settings."""
    with o.stored(store, config) as stories:
        found = stories.list_stories()
    print_list(found, map(_line, found), "There are no stories yet.", as_json=as_json)


@app.command()
@o.grouped(options=o.story_options)
def configure(
    story: o.StoryArgument,
    options: StoryOptions,
    query: Annotated[
        str | None, typer.Option(metavar="Q", help="Take the newswire's articles that match.")
    ] = None,
    approval: Annotated[
        Literal["on", "off"] | None, typer.Option(help="Publish only what an editor approves.")
    ] = None,
    archive: o.Archive = None,
    store: o.Store = None,
    config: o.ConfigFile = None,
) -> None:
    """Change a story's settings, creating it if need be, and rebuild what they affect."""
    deployment = load(config, store=store, archive=archive)
    switch = None if approval is None else approval == "on"
    with api.connect(deployment.store) as stories:
        changed = stories.configure(
            story, approval=switch, query=query, archive=deployment.archive, **options
        )
    print(_line(changed))


@app.command()
def delete(
    story: o.StoryArgument,
    store: o.Store = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    config: o.ConfigFile = None,
) -> None:
    """Delete a story's articles and settings. Its subscribers get an empty timeline."""
    with closing(open_store(load(config, store=store).store, create=False)) as opened:
        existing(opened, story)
        if not yes:
            stored = (
                opened.articles(story, ids) for ids in batches(opened.article_ids(story), 500)
            )
            held = counted(
                sum(bool(a.versions.current) for a in chain.from_iterable(stored)), "article"
            )
            typer.confirm(f"Delete {story!r} and its {held} for good?", abort=True, err=True)
        api.Stories(opened).delete(story)
    print(f"{story}: deleted")


def _line(story: Listed) -> str:
    settings = story.settings | {"approval": story.settings["approval"] and "on", "given": None}
    parsed = msgspec.convert(story.settings | {"edits": ()}, Settings)
    for length in ("dates", "sentences"):
        if not parsed.fills(length):
            settings[length] = "default"
    shown = {name: ",".join(v) if isinstance(v, list) else v for name, v in settings.items()}
    listed = " ".join(f"{name}={value}" for name, value in shown.items() if value)
    waiting = f"; {story.pending:,} waiting" if story.pending else ""
    return printable(f"{story.story}: revision {story.revision}; {listed}{waiting}")
