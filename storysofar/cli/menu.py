"""The list of commands. Each is loaded only when it is run, so that the others cost no time."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

# Each command's module, and its line in the help.
COMMANDS = {
    "build": ("timelines.build", "Print one timeline, or one day's log, keeping no state."),
    "check": ("timelines.check", "Show how input would be read, and what would be skipped."),
    "tag": ("timelines.build", "Print the dates in each article's text, as JSON Lines."),
    "ingest": ("timelines.build", "Add articles to a stored story, and publish it."),
    "show": ("timelines.show", "Print a stored story's last revision, or one day's log."),
    "send": ("services.streaming", "Put articles on the articles topic."),
    "consume": ("services.streaming", "Ingest the articles topic into the store."),
    "schedule": ("services.streaming", "Keep publishing the stories that change."),
    "follow": ("services.streaming", "Print a story's revisions from the timelines topic."),
    "watch": ("services.watch", "Poll RSS, Atom and JSON feeds."),
    "serve": ("services.serve", "Serve live pages and the API, poll any feeds, and publish."),
    "demo": ("services.serve", "Replay a fictional story into a live page."),
    "ops": ("services.ops", "Say whether readers are getting current timelines."),
    "route": ("timelines.newswire", "Add each article to every story whose query it matches."),
    "archive": ("timelines.newswire", "Tag articles into a searchable archive."),
    "search": ("timelines.newswire", "Print a timeline of the archived articles that match."),
    "evaluate": ("timelines.evaluate", "Score a method against journalists' timelines."),
    "stories": ("admin.lifecycle", "List, configure, move, close and delete stories."),
    "edit": ("editing.edit", "Approve, post, pin, hide, write or ban."),
    "tokens": ("admin.tokens", "Show the server's token, and manage named ones."),
    "save-encoder": (
        "admin.save_encoder",
        "Save the sentence encoder, for a machine with no network.",
    ),
}


class _LazyCommands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        from storysofar.cli.options import Commands

        module = import_module(f"storysofar.cli.{COMMANDS[name][0]}")
        holder = Commands(rich_markup_mode=None)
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
