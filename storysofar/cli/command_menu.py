"""The list of commands. Each is loaded only when it is run, so that the others cost no time."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

# Each command's module, and its line in the help.
COMMANDS = {
    "build": (
        "timelines.build_and_ingest",
        "Print one timeline, or one day's log, keeping no state.",
    ),
    "check": ("timelines.check_input", "Show how input would be read, and what would be skipped."),
    "tag": ("timelines.build_and_ingest", "Print the dates in each article's text, as JSON Lines."),
    "ingest": ("timelines.build_and_ingest", "Add articles to a stored story, and publish it."),
    "show": ("timelines.show", "Print a stored story's last revision, or one day's log."),
    "send": ("services.kafka_commands", "Put articles on the articles topic."),
    "consume": ("services.kafka_commands", "Ingest the articles topic into the store."),
    "schedule": ("services.kafka_commands", "Keep publishing the stories that change."),
    "follow": ("services.kafka_commands", "Print a story's revisions from the timelines topic."),
    "watch": ("services.watch_feeds", "Poll RSS, Atom and JSON feeds."),
    "serve": ("services.serve", "Serve live pages and the API, poll any feeds, and publish."),
    "demo": ("services.serve", "Replay a fictional story into a live page."),
    "ops": ("services.ops_status", "Say whether readers are getting current timelines."),
    "route": (
        "timelines.newswire_commands",
        "Add articles to stories by their queries, and find new stories.",
    ),
    "discover": ("timelines.discover", "List the stories in a mixed set of articles."),
    "found": ("editing.found_commands", "List and decide on the stories found in the wire."),
    "feeds": ("admin.feed_commands", "List, add and remove the feeds that go to the wire."),
    "archive": ("timelines.newswire_commands", "Tag articles into a searchable archive."),
    "search": (
        "timelines.newswire_commands",
        "Print a timeline of the archived articles that match.",
    ),
    "evaluate": ("timelines.evaluate", "Score a method against journalists' timelines."),
    "stories": ("admin.lifecycle_commands", "List, configure, move, close and delete stories."),
    "edit": ("editing.edit_commands", "Approve, post, pin, hide, write or ban."),
    "alerts": ("admin.alert_commands", "Tell webhooks, chat and mail when something happens."),
    "site": ("admin.site", "Give the public pages a name, a logo and colours."),
    "tokens": ("admin.token_commands", "Show the server's token, and manage named ones."),
    "llm": ("admin.llm_commands", "Check the language model, or ask it about a story."),
    "save-encoder": (
        "admin.save_encoder",
        "Save the sentence encoder, for a machine with no network.",
    ),
}


class _LazyCommands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        from storysofar.cli.shared_options import CommandsWithOptionGroups

        module = import_module(f"storysofar.cli.{COMMANDS[name][0]}")
        holder = CommandsWithOptionGroups(rich_markup_mode=None)
        if group := getattr(module, "app", None):
            holder.add_typer(group, name=name)
        else:
            holder.command()(getattr(module, name.replace("-", "_")))
        return typer.main.get_group(holder).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class CommandMenu(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = _LazyCommands()  # type: ignore[assignment]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])
