"""The arguments and options that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Argument, BadParameter, Option

from storysofar.api import Stories
from storysofar.engine.domain.settings import MAX_SENTENCES, METHODS, Settings, StoryOptions
from storysofar.formats.exports import EXPORTS
from storysofar.formats.read_options import ReadOptions
from storysofar.processes.deployment import load
from storysofar.state import open_store

FORMATS = ("text", *EXPORTS)


def known_format(name: str | None) -> str | None:
    if name not in (None, *FORMATS):
        raise BadParameter(f"choose from {', '.join(FORMATS)}")
    return name


Inputs = Annotated[
    list[Path],
    Argument(metavar="INPUT...", help="Files, folders, or - for standard input.", allow_dash=True),
]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]
Story = Annotated[str, Option(metavar="NAME", help="The story's name.")]
StoryArgument = Annotated[str, Argument(metavar="STORY", help="The story's name.")]
By = Annotated[str, Option(metavar="NAME", envvar="USER", help="Who you are, for the log.")]
Store = Annotated[
    str | None,
    Option(metavar="URL", help="A path, sqlite:///PATH or redis[s]://… [default: storysofar.db]"),
]
ConfigFile = Annotated[
    Path | None, Option(metavar="FILE", envvar="STORYSOFAR_CONFIG", help="A TOML file of settings.")
]
Archive = Annotated[str | None, Option(metavar="FILE", help="The archive.")]
Kafka = Annotated[str | None, Option(metavar="HOST:PORT", help="The broker.")]
Every = Annotated[float | None, Option(metavar="SECONDS", help="Between re-ranks. [default: 2]")]
MetricsPort = Annotated[int | None, Option(metavar="P", help="Serve /metrics and /healthz here.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Dates = Annotated[
    str | None,
    Option(
        metavar="N|auto",
        help="This many entries. 'default' is as many as the news warrants, up to 20.",
    ),
]
Sentences = Annotated[
    str | None,
    Option(
        metavar="K",
        help=f"This many a day, up to {MAX_SENTENCES}. 'default' is one, or two if both are fit.",
    ),
]
Start = Annotated[
    str | None, Option("--from", metavar="DAY", help="No entry before this day; or 'open'.")
]
End = Annotated[
    str | None, Option("--to", metavar="DAY", help="No entry after this day; or 'open'.")
]
Day = Annotated[
    str | None, Option("--day", metavar="DAY", help="That day's log, in place of the timeline.")
]
Keywords = Annotated[
    str | None, Option(metavar="A,B", help="Favour sentences that hold one. Filters no articles.")
]
Method = Annotated[str | None, Option(metavar="M", help=f"One of: {', '.join(METHODS)}.")]
Timezone = Annotated[
    str | None, Option(metavar="ZONE", help="File articles stamped in UTC by their day here.")
]
Map = Annotated[
    list[str] | None,
    Option("--map", metavar="FIELD=NAME", help="Where a field is: text=body.main. Repeatable."),
]
Encoding = Annotated[str | None, Option(metavar="E", help="Such as cp1252. [default: utf-8]")]
DayFirst = Annotated[
    bool | None, Option("--day-first/--month-first", help="How to read 03/04/2024.")
]
Format = Annotated[
    str, Option(metavar="F", callback=known_format, help=f"One of: {', '.join(FORMATS)}.")
]
Processes = Annotated[
    int | None, Option(metavar="N", min=1, help="How many to work in. [default: one a core]")
]
Strict = Annotated[bool, Option("--strict", help="Exit with 1 if any record was skipped.")]


def typed_story_options(**options: object) -> StoryOptions:
    """The options that were typed, checked before any work is done."""
    typed = cast(
        StoryOptions, {name: value for name, value in options.items() if value is not None}
    )
    Settings().with_options(**typed)
    return typed


def story_options(
    dates: Dates = None,
    sentences: Sentences = None,
    start: Start = None,
    end: End = None,
    keywords: Keywords = None,
    method: Method = None,
    timezone: Timezone = None,
) -> StoryOptions:
    return typed_story_options(**locals())


def read_options(
    mappings: Map = None, encoding: Encoding = None, day_first: DayFirst = None
) -> ReadOptions:
    return ReadOptions(tuple(mappings or ()), encoding, day_first)


Command = Callable[..., None]


def grouped(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """A decorator that lets commands share a set of options.

    With `grouped(options=story_options)`, the command's `options` parameter is replaced on the
    command line by the parameters of `story_options`, and receives that function's result.
    """
    members = {name: signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**typed: Any) -> None:
            for name, group in groups.items():
                typed[name] = group(**{option: typed.pop(option) for option in members[name]})
            command(**typed)

        parameters = [
            parameter.replace(kind=Parameter.KEYWORD_ONLY)
            for name, own in signature(command).parameters.items()
            for parameter in members.get(name, {name: own}).values()
        ]
        # Typer finds a command's options in these two.
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def stored(store: str | None, config: Path | None) -> Stories:
    """Open the store, which must exist already."""
    return Stories(open_store(load(config, store=store).store, create=False), processes=None)
