"""The command that finds the stories in a mixed set of articles."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from storysofar import api
from storysofar.api.discovering import current_versions
from storysofar.cli import shared_options as o
from storysofar.cli.console import asking_with_bar, found_lines, print_json, progress_bar, warn
from storysofar.cli.input_reader import InputReader
from storysofar.formats.exports import export_named

LISTED = 20


def discover(
    inputs: o.Inputs,
    read_options: o.Reading,
    deployment: o.WithConfig,
    format: Annotated[Literal["text", "json"], Option(help="How to list the stories.")] = "text",
    top: Annotated[
        int | None,
        Option(metavar="N", min=1, help=f"Only the biggest. [default: {LISTED}; in JSON, all]"),
    ] = None,
    timelines: Annotated[
        Path | None,
        Option(metavar="FOLDER", file_okay=False, help="Write each listed story's timeline here."),
    ] = None,
    timeline_format: Annotated[str, Option(metavar="F", help="The export for those.")] = "html",
    processes: o.Processes = None,
    strict: o.Strict = False,
) -> None:
    """List the stories in a mixed set of articles, biggest first, keeping no state."""
    export = export_named(timeline_format)
    if timelines:
        timelines.mkdir(parents=True, exist_ok=True)
    records = list(reader := InputReader(inputs, read_options))
    with progress_bar() as bar:
        task = bar.add_task("Finding stories", total=None)
        found = api.discover(
            records,
            processes=processes,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    listed = found[: top or (LISTED if format == "text" else None)]
    if format == "json":
        print_json({"stories": listed})
    else:
        print("\n".join(map(found_lines, listed)) or "No two articles seem to be about one story.")
    if not top and len(listed) < len(found):
        warn(f"note: these are the biggest {len(listed)} of {len(found):,}; --top lists more")
    if timelines:
        articles = current_versions(records)
        for story in listed:
            with asking_with_bar(deployment) as asking:
                built = api.build(map(articles.__getitem__, story.articles), asking=asking)
            text = export.signature + export.write(replace(built, story=story.story))
            (timelines / f"{story.story}.{export.suffix}").write_text(text, "utf-8", newline="")
    reader.finish(strict)
