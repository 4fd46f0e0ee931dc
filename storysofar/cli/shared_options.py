"""The arguments and options that several commands share."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal, cast, get_args

from typer import Argument, BadParameter, Option, Typer

from storysofar.api import Stories
from storysofar.engine.domain.settings import (
    MAX_SENTENCES,
    METHODS,
    Settings,
    StoryOptions,
    ViewOptions,
)
from storysofar.formats.exports import EXPORTS
from storysofar.formats.read_options import ReadOptions
from storysofar.processes.deployment_settings import DeploymentSettings, load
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
Kafka = Annotated[str | None, Option(metavar="HOST:PORT", help="The broker.")]
Archive = Annotated[str | None, Option(metavar="FILE", help="The archive.")]
MetricsPort = Annotated[int | None, Option(metavar="P", help="Serve /metrics and /healthz here.")]
Every = Annotated[float | None, Option(metavar="SECONDS", help="Between re-ranks. [default: 2]")]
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
Llm = Annotated[
    Literal["on", "off"] | None, Option(help="Let the language model read it, if one is set up.")
]
Prefer = Annotated[
    str | None, Option(metavar="A,B", help="Choose these outlets' lines over others as good.")
]
Exclude = Annotated[str | None, Option(metavar="A,B", help="Leave out these outlets' articles.")]
Title = Annotated[str | None, Option(metavar="TEXT", help="Its heading, in place of its name.")]
Standfirst = Annotated[str | None, Option(metavar="TEXT", help="A sentence or two under that.")]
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


class OptionGroup:
    """Optional flags that commands share, and the function that makes one value from them.

    A command's parameter of the type `Annotated[T, OptionGroup(…)]` is replaced on the command
    line by the group's options, and receives that value.
    """

    def __init__(self, make: Callable[..., object], **options: object) -> None:
        self.make, self.options = make, options


class CommandsWithOptionGroups(Typer):
    """A set of commands that may take option groups."""

    def command(self, *args: Any, **kwargs: Any) -> Callable[[Any], Any]:
        register = super().command(*args, **kwargs)
        return lambda command: register(_with_groups_expanded(command))


def _with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    own = signature(command).parameters
    groups = {
        name: group
        for name, parameter in own.items()
        for group in get_args(parameter.annotation)
        if isinstance(group, OptionGroup)
    }

    @wraps(command)
    def run(**typed: Any) -> None:
        with ExitStack() as to_close:
            for name, group in groups.items():
                value = group.make(**{option: typed.pop(option) for option in group.options})
                typed[name] = to_close.enter_context(value) if isinstance(value, Stories) else value
            command(**typed)

    parameters = [parameter for name, parameter in own.items() if name not in groups]
    parameters += (
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for group in groups.values()
        for name, annotation in group.options.items()
    )
    # Typer finds a command's options in these two.
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def settings(*, needs_kafka: bool = False, **flags: object) -> OptionGroup:
    """The deployment's settings: `--config`, and flags named for the settings that they set."""
    return OptionGroup(partial(load, needs_kafka=needs_kafka), **flags, config=ConfigFile)


def stored(deployment: DeploymentSettings) -> Stories:
    """Open the store, which must exist already."""
    return Stories(
        open_store(deployment.store, create=False), processes=None, discovery=deployment.discovery
    )


def _story_options(**options: object) -> StoryOptions:
    """The options that were typed, checked before any work is done."""
    typed = cast(
        StoryOptions, {name: value for name, value in options.items() if value is not None}
    )
    Settings().with_options(**typed)
    return typed


def _read_options(map: list[str] | None, **others: Any) -> ReadOptions:
    return ReadOptions(tuple(map or ()), **others)


_VIEW = {"dates": Dates, "sentences": Sentences, "start": Start, "end": End}
View = Annotated[ViewOptions, OptionGroup(_story_options, **_VIEW)]
StorySettings = Annotated[
    StoryOptions,
    OptionGroup(
        _story_options,
        **_VIEW,
        keywords=Keywords,
        method=Method,
        timezone=Timezone,
        llm=Llm,
        prefer=Prefer,
        exclude=Exclude,
        title=Title,
        standfirst=Standfirst,
    ),
]
Reading = Annotated[
    ReadOptions, OptionGroup(_read_options, map=Map, encoding=Encoding, day_first=DayFirst)
]
WithConfig = Annotated[DeploymentSettings, settings()]
WithStore = Annotated[DeploymentSettings, settings(store=Store)]
WithStoreAndArchive = Annotated[DeploymentSettings, settings(store=Store, archive=Archive)]
StoredStories = Annotated[
    Stories, OptionGroup(lambda **flags: stored(load(**flags)), store=Store, config=ConfigFile)
]
