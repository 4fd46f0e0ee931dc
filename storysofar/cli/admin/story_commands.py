"""`storysofar stories`: list, configure and delete stories."""

from contextlib import closing
from typing import Annotated, Literal

import typer

from storysofar import api
from storysofar.cli import shared_options as o
from storysofar.cli.console import (
    ask,
    counts_line,
    is_interactive,
    print_list,
    warn,
    warn_of_misses,
    warn_of_query,
    warn_of_rejections,
)
from storysofar.consumers.stories.story_management import StoryListing, check_name, every_article
from storysofar.formats.display_text import counted, printable
from storysofar.state import open_store

app = o.CommandsWithOptionGroups()


@app.callback(invoke_without_command=True)
def _stories(
    context: typer.Context,
    store: o.Store = None,
    as_json: o.Json = False,
    config: o.ConfigFile = None,
) -> None:
    """List, configure, move, close and delete stories. On its own, list them."""
    typed = {"store": store, "config": config, "as_json": as_json}
    if context.invoked_subcommand is None:
        list_stories(**typed)
    else:  # Options typed before the subcommand count as typed after it.
        context.default_map = {context.invoked_subcommand: {k: v for k, v in typed.items() if v}}


@app.command("list")
def list_stories(stories: o.StoredStories, as_json: o.Json = False) -> None:
    """List the stories, each with its revision and settings."""
    found = stories.list_stories()
    print_list(found, map(story_line, found), "There are no stories yet.", as_json=as_json)


@app.command()
def configure(
    story: o.StoryArgument,
    options: o.StorySettings,
    deployment: o.WithStoreAndArchive,
    query: Annotated[
        str | None, typer.Option(metavar="Q", help="Take the newswire's articles that match.")
    ] = None,
    approval: Annotated[
        Literal["on", "off"] | None, typer.Option(help="Publish only what an editor approves.")
    ] = None,
    featured: Annotated[
        Literal["on", "off"] | None, typer.Option(help="List it on the public front page.")
    ] = None,
    log: Annotated[
        Literal["on", "off"] | None, typer.Option(help="Publish each day's log of reports.")
    ] = None,
    add_feed: Annotated[
        str | None, typer.Option(metavar="URL", help="Poll it now, and then in every `serve`.")
    ] = None,
    remove_feed: Annotated[str | None, typer.Option(metavar="URL", help="Stop polling it.")] = None,
    by: o.By = "",
) -> None:
    """Change a story's settings, creating it if need be, and rebuild what they affect."""
    switch = None if approval is None else approval == "on"
    if featured:
        options["featured"] = featured
    if log:
        options["log"] = log
    warn_of_query(query)
    with api.connect(deployment.store) as stories:
        if is_interactive():
            for old in (each for each in stories.list_stories() if each.story == story):
                _ask_before_changing(old, switch, query)
        if remove_feed is not None:
            stories.remove_feed(story, remove_feed)
        changed = stories.configure(
            story, approval=switch, query=query, archive=deployment.archive, by=by, **options
        )
        if add_feed is not None:  # Last, so that its articles wait if they need approval.
            report = stories.add_feed(story, add_feed, private_networks=deployment.private_networks)
            warn_of_rejections(report)
            warn_of_misses(report)
            warn(f"first poll: {counts_line(report) or 'the feed is empty'}")
            changed = stories.configure(story)
    print(story_line(changed))


def _ask_before_changing(story: StoryListing, approval: bool | None, query: str | None) -> None:
    if approval is False and story.pending:
        ask(f"Turn approval off, and publish {counted(story.pending, 'waiting proposal')}?")
    if query and story.settings["query"] not in (None, query):
        ask("Change the query, and drop the routed articles that do not match the new one?")


@app.command()
def delete(story: o.StoryArgument, deployment: o.WithStore, yes: o.Yes = False) -> None:
    """Delete a story's articles and settings. Its subscribers get an empty timeline."""
    with closing(open_store(deployment.store, create=False)) as opened:
        if not yes and opened.head(check_name(story)).config:
            held = sum(bool(each.versions.current) for _, each in every_article(opened, story))
            ask(f"Delete {story!r} and its {counted(held, 'article')} for good?")
        api.Stories(opened).delete(story)
    print(f"{story}: deleted")


def story_line(story: StoryListing) -> str:
    """One line with the story's revision, settings and state."""
    defaults = dict.fromkeys({"dates", "sentences"} - {*story.settings["fills"]}, "default")
    switches = {name: story.settings[name] and "on" for name in ("approval", "featured")}
    switches |= {name: not story.settings[name] and "off" for name in ("llm", "log")}
    settings = story.settings | defaults | switches | {"fills": None, "standfirst": None}
    shown = {name: ",".join(v) if isinstance(v, list) else v for name, v in settings.items()}
    listed = " ".join(f"{name}={value}" for name, value in shown.items() if value)
    states = (
        *(f"{'paused ' * (feed in story.paused_feeds)}feed {feed}" for feed in story.feeds),
        story.pending and f"{story.pending:,} waiting",
        story.filling and "only partly filled from the archive",
        story.closed and ("closed" if story.has_texts else "closed, texts dropped"),
    )
    facts = [f"revision {story.revision}", listed, *(str(each) for each in states if each)]
    return printable(f"{story.story}: {'; '.join(facts)}")
