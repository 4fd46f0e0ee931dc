"""The command line: thin commands over the library."""

import gc
import sys
from typing import Annotated

import typer

from storysofar.cli import (
    check,
    edit,
    evaluate,
    keeping,
    newswire,
    ops,
    serve,
    stories,
    streaming,
    timelines,
    tokens,
    watch,
)
from storysofar.engine.domain.errors import InvalidSetting, StorysofarError
from storysofar.formats.wording import printable

app = typer.Typer(
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    *(timelines.build, check.check, timelines.tag, timelines.ingest, timelines.show),
    *(streaming.send, streaming.consume, streaming.schedule, streaming.follow),
    *(watch.watch, serve.serve, serve.demo, ops.ops),
    *(newswire.route, newswire.archive, newswire.search, evaluate.evaluate),
):
    app.command()(command)
stories.app.add_typer(keeping.app)
app.add_typer(stories.app, name="stories")
app.add_typer(edit.app, name="edit")
app.add_typer(tokens.app, name="tokens")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("storysofar"))
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Keep a news story's timeline current as articles stream in."""


def main() -> None:
    # We make many small objects and few cycles, so the default pace of collection is wasted work.
    gc.set_threshold(50_000)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="storysofar")
    except (StorysofarError, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InvalidSetting) else 1)
