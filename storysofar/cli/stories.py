"""`storysofar stories`: list, configure and delete stories."""

import json
from contextlib import closing
from typing import Annotated, Any

import msgspec
import typer

from storysofar.api import Stories
from storysofar.cli import options as o
from storysofar.consumers.steps import stories
from storysofar.engine.domain.settings import StoryOptions
from storysofar.formats.wording import counted, printable
from storysofar.processes.deployment import load
from storysofar.state import open_store
from storysofar.state.store import Head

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
    with closing(open_store(load(config, store=store).store, create=False)) as opened:
        heads = [head for head in opened.heads() if head.config]
    if as_json:
        print(json.dumps(list(map(_facts, heads))))
    else:
        print("\n".join(map(_line, heads)) or "There are no stories yet.")


@app.command()
@o.grouped(options=o.story_options)
def configure(
    story: o.StoryArgument,
    options: StoryOptions,
    query: Annotated[
        str | None, typer.Option(metavar="Q", help="Take the newswire's articles that match.")
    ] = None,
    archive: o.Archive = None,
    store: o.Store = None,
    config: o.ConfigFile = None,
) -> None:
    """Change a story's settings, creating it if need be, and rebuild what they affect."""
    deployment = load(config, store=store, archive=archive)
    with closing(open_store(deployment.store)) as opened:
        if query is None:
            stories.configure(opened, story, **options)
            Stories(opened).publish(story)
        else:
            Stories(opened).follow(story, query, archive=deployment.archive, **options)
        print(_line(opened.head(story)))


@app.command()
def delete(
    story: o.StoryArgument,
    store: o.Store = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    config: o.ConfigFile = None,
) -> None:
    """Delete a story's articles and settings. Its subscribers get an empty timeline."""
    from storysofar.consumers.steps.publish import Publisher
    from storysofar.models import shipped

    with closing(open_store(load(config, store=store).store, create=False)) as opened:
        stories.existing(opened, story)
        if not yes:
            held = counted(len(opened.article_ids(story)), "article")
            typer.confirm(f"Delete {story!r} and its {held} for good?", abort=True, err=True)
        opened.delete(story)
        Publisher(opened, shipped()).publish(story)
    print(f"{story}: deleted")


def _facts(head: Head) -> dict[str, Any]:
    settings = msgspec.to_builtins(stories.settings_of(head))
    settings["edits"] = len(settings["edits"])
    return {"story": head.story, "revision": head.revision, "settings": settings}


def _line(head: Head) -> str:
    settings = _facts(head)["settings"]
    del settings["given"]
    for length in ("dates", "sentences"):
        if not stories.settings_of(head).fills(length):
            settings[length] = "default"
    shown = {
        name: ",".join(v) if isinstance(v, list | tuple) else v for name, v in settings.items()
    }
    listed = " ".join(f"{name}={value}" for name, value in shown.items() if value)
    return printable(f"{head.story}: revision {head.revision}; {listed}")
