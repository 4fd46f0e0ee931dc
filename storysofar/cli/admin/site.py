"""`storysofar site`: the name and the look of the public pages."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, cast

from typer import Option

from storysofar import api
from storysofar.cli import shared_options as o
from storysofar.cli.console import print_list
from storysofar.consumers.stories.site_settings import MAX_FILE, SiteOptions
from storysofar.engine.domain.errors import UnusableInput

Colour = Annotated[str | None, Option(metavar="#RRGGBB", help="A colour.")]
File = Annotated[str | None, Option(metavar="FILE", help="It is copied into the store.")]


def site(
    deployment: o.WithStore,
    name: Annotated[str | None, Option(metavar="TEXT", help="The site's name.")] = None,
    url: Annotated[str | None, Option("--url", metavar="URL", help="Its public address.")] = None,
    accent: Colour = None,
    masthead: Colour = None,
    logo: File = None,
    stylesheet: File = None,
    as_json: o.Json = False,
) -> None:
    """Change those of the site's settings that are given, and print them. '' removes one."""
    try:
        css = None if stylesheet is None else _read(stylesheet).decode("utf-8-sig")
    except UnicodeError:
        raise UnusableInput(f"{stylesheet} is not UTF-8; save it as that") from None
    typed = {"name": name, "url": url, "accent": accent, "masthead": masthead, "stylesheet": css}
    given = typed | {"logo": None if logo is None else _read(logo)}
    options = cast(SiteOptions, {name: v for name, v in given.items() if v is not None})
    with api.connect(deployment.store) as stories:
        saved = stories.configure_site(**options)
    lines = [f"{name}: {value}" for name, value in asdict(saved).items() if value]
    print_list(saved, lines, "Nothing is set.", as_json=as_json)


def _read(path: str) -> bytes:
    if not path:
        return b""
    with Path(path).open("rb") as file:
        return file.read(2 * MAX_FILE)  # Enough to be refused.
