"""The command that shows how input would be read."""

import json
from collections.abc import Iterator
from textwrap import shorten
from typing import Annotated

import typer

from storysofar.api.check_input import check_with
from storysofar.cli import shared_options as o
from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Article, iso
from storysofar.formats.display_text import counted, printable
from storysofar.formats.input_check import CheckedInput
from storysofar.processes.deployment_settings import load

# Characters shown of a text: enough to tell an article from a caption or a notice.
SHOWN = 240


def check(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT|URL...", help="Files, folders, - or a feed's URL.")
    ],
    read_options: o.Reading,
    as_json: o.Json = False,
    strict: o.Strict = False,
    config: o.ConfigFile = None,
) -> None:
    """Show how input would be read, and what would be skipped. Nothing is stored."""
    usable = rejected = 0
    networks = load(config).private_networks
    results = (result for each in inputs for result in check_with(each, read_options, networks))
    for number, checked in enumerate(results):
        usable += checked.articles + checked.retractions
        rejected += checked.rejected
        if as_json:
            print(json.dumps(checked.to_dict()))
        else:
            print("\n" * bool(number) + "\n".join(map(printable, _lines(checked))))
    if not usable:
        raise UnusableInput("no usable record in the input")
    if strict and rejected:
        raise typer.Exit(1)


def _lines(checked: CheckedInput) -> Iterator[str]:
    articles, retractions = checked.articles, checked.retractions
    yield checked.name
    yield _row("format", checked.format or "not recognised")
    found = f"{counted(articles, 'article')}, {counted(retractions, 'retraction')}"
    yield _row("records", f"{found}, {checked.rejected:,} skipped")
    if checked.fields or checked.ignored:
        yield from ("", "Fields")
    for field, names in checked.fields.items():
        yield _row(field, "from " + ", ".join(f"{name} ({n:,})" for name, n in names.items()))
    if checked.ignored:
        yield _row("ignored", ", ".join(checked.ignored))
    for number, article in enumerate(checked.first, start=1):
        yield from ("", f"Article {number}", *_article_rows(article))
    if checked.notes:
        yield from ("", "Notes")
    yield from (f"  {counted(count, 'article')}: {note}" for note, count in checked.notes.items())
    if checked.skipped:
        yield from ("", "Skipped")
    for each in checked.skipped:
        yield f"  {each.first}{f' and {each.count - 1:,} more' * (each.count > 1)}: {each.reason}"
    if unlisted := checked.rejected - sum(each.count for each in checked.skipped):
        yield f"  and {unlisted:,} more, for other reasons"


def _article_rows(article: Article) -> Iterator[str]:
    title, text = (shorten(each[: 2 * SHOWN], SHOWN) for each in (article.title, article.text))
    shown = {
        "id": article.id,
        "published": iso(article.published),
        "updated": article.updated and iso(article.updated),
        "source": article.source,
        "url": article.url,
        "title": title,
        "text": f"{text} ({len(article.text):,} characters)" if text else "(none)",
    }
    return (_row(name, value) for name, value in shown.items() if value)


def _row(name: str, value: str) -> str:
    return f"  {name:<10} {value}"
