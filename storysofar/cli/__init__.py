"""The command line: thin commands over the library."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from storysofar.cli.command_menu import CommandMenu
from storysofar.engine.domain.errors import InvalidSetting, StorysofarError

app = typer.Typer(
    cls=CommandMenu,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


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
    # We make many small objects and few cycles, so frequent or final collections are wasted work.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Our matrices are small, so more threads would gain nothing, and would spin between products.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="storysofar")
    except (StorysofarError, OSError) as error:
        from storysofar.formats.display_text import printable

        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InvalidSetting) else 1)
