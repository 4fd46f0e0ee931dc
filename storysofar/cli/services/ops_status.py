"""The command that says whether all is well."""

from typing import Annotated

import typer

from storysofar.cli import shared_options as o
from storysofar.cli.console import print_json
from storysofar.formats.display_text import printable


def ops(
    stories: o.StoredStories,
    dismiss: Annotated[
        str | None, typer.Option(metavar="NAME", help="A retired worker, or a loss made good.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Say whether readers are getting current timelines, and what is wrong. If not, exit with 1."""
    if dismiss is not None:
        stories.dismiss(dismiss)
    seen = stories.ops()
    if as_json:
        print_json(seen)
    else:
        print(f"{seen.headline}.")
        for trouble in seen.troubles:
            way_out = f" (--dismiss {trouble.dismiss})" if trouble.dismiss else ""
            print(printable(f"{trouble.kind}: {trouble.message}{way_out}"))
    if not seen.current:
        raise typer.Exit(1)
