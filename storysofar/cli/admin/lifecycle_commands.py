"""`storysofar stories`: export, import, erase, close, reopen and drop-texts."""

import gzip
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option

from storysofar import api
from storysofar.cli import shared_options as o
from storysofar.cli.admin.story_commands import app, story_line
from storysofar.cli.console import ask, print_json, warn
from storysofar.formats.display_text import counted, printable
from storysofar.formats.input_reading import STDIN


@app.command()
def export(
    story: o.StoryArgument,
    stories: o.StoredStories,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="In place of standard output. It may end in .gz.")
    ] = None,
    with_keys: Annotated[
        bool, Option("--with-keys", help="Keep its feeds' whole addresses, which may hold keys.")
    ] = False,
) -> None:
    """Write the whole story as one file: articles, settings, edits, approvals and revisions."""
    lines = stories.export_story(story, with_keys=with_keys)
    if out:
        _write_atomically(out, lines)
    else:
        sys.stdout.buffer.writelines(lines)


def _write_atomically(path: Path, lines: Iterable[bytes]) -> None:
    """Replace the file only once the new one is whole. A pipe or a device is written directly."""
    if path.exists() and not path.is_file():
        _write(path, lines)
        return
    target = path.resolve()
    with TemporaryDirectory(dir=target.parent, prefix=".export-") as folder:
        (draft := Path(folder, path.name)).touch(mode=0o600)
        _write(draft, lines)
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(target)


def _write(path: Path, lines: Iterable[bytes]) -> None:
    with gzip.open(path, "wb") if path.suffix.lower() == ".gz" else path.open("wb") as file:
        file.writelines(lines)


@app.command("import")
def import_story(
    file: Annotated[Path, Argument(metavar="FILE", help="An export, or -.", allow_dash=True)],
    deployment: o.WithStore,
    story: Annotated[str | None, Option(metavar="NAME", help="In place of its own name.")] = None,
    merge: Annotated[
        bool, Option("--merge", help="If the story exists, give it what it lacks.")
    ] = False,
) -> None:
    """Make a story from its export."""
    with api.connect(deployment.store) as stories:
        source = sys.stdin.buffer if file == STDIN else file
        print(story_line(stories.import_story(source, story=story, merge=merge)))


@app.command()
def erase(
    story: o.StoryArgument,
    article: Annotated[str, Option(metavar="ID", help="The article's id, link or guid.")],
    deployment: o.WithStoreAndArchive,
    yes: o.Yes = False,
    as_json: o.Json = False,
) -> None:
    """Take an article down for good, and remove its words from the store and the archive."""
    with o.stored(deployment) as stories:
        if not yes:
            ask(f"Erase {article!r} from {story!r}, and the edits that rest on it, for good?")
        erased = stories.erase(story, article, archive=deployment.archive)
    if as_json:
        print_json(erased)
        return
    what = f"{counted(len(erased.articles), 'article')} and {counted(erased.edits, 'edit')}"
    print(printable(f"{', '.join(erased.stories) or story}: {what} erased"))
    if erased.copies:
        warn(f"These articles repeat some of it, and stay: {', '.join(erased.copies)}")
    warn("Kafka, backups and exports may still hold the text; see docs/operators/lifecycle.md.")


@app.command()
def close(story: o.StoryArgument, stories: o.StoredStories) -> None:
    """Take no new articles. Corrections, retractions and edits go on."""
    print(story_line(stories.close_story(story)))


@app.command()
def reopen(story: o.StoryArgument, deployment: o.WithStoreAndArchive) -> None:
    """Take new articles again."""
    with o.stored(deployment) as stories:
        print(story_line(stories.reopen_story(story, archive=deployment.archive)))


@app.command("drop-texts")
def drop_texts(story: o.StoryArgument, stories: o.StoredStories, yes: o.Yes = False) -> None:
    """Free most of a closed story's space, for good. It keeps its page."""
    if not yes:
        ask(f"Drop the texts of {story!r} for good? It can then never be reopened.")
    print(story_line(stories.drop_texts(story)))
