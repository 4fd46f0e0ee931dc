"""`storysofar build`, `tag` and `ingest`: the commands that read files of articles."""

import sys
from dataclasses import replace
from typing import Annotated

from typer import Option

from storysofar import api
from storysofar.cli import shared_options as o
from storysofar.cli.console import (
    asking_with_bar,
    counts_line,
    is_interactive,
    print_json,
    warn,
    warn_of_misses,
    write,
)
from storysofar.cli.input_reader import InputReader
from storysofar.cli.tracked_ingest import TrackedIngest
from storysofar.consumers.stories.story_management import check_name, settings_of
from storysofar.engine.domain.incoming_records import Article
from storysofar.formats.display_text import counted


def build(
    inputs: o.Inputs,
    options: o.StorySettings,
    read_options: o.Reading,
    deployment: o.WithConfig,
    day: o.Day = None,
    format: o.Format = "text",
    processes: o.Processes = None,
    strict: o.Strict = False,
) -> None:
    """Print one timeline, or one day's log, keeping no state."""
    reader = InputReader(inputs, read_options)
    with asking_with_bar(deployment) as asking:
        result = (
            api.build(reader, processes=processes, asking=asking, **options)
            if day is None
            else api.build_log(reader, day, processes=processes, asking=asking, **options)
        )
    write(result, format)
    reader.finish(strict)


def tag(inputs: o.Inputs, read_options: o.Reading, strict: o.Strict = False) -> None:
    """Print the dates in each article's text, as JSON Lines."""
    from storysofar.engine import language

    reader = InputReader(
        inputs, replace(read_options, keep_entities=True), progress=not sys.stdout.isatty()
    )
    for record in reader:
        if isinstance(article := record.item, Article):
            mentions = language.tag(article.text, article.published.date())
            print_json({"id": article.id, "dates": mentions})
    reader.finish(strict)


def ingest(
    inputs: o.Inputs,
    story: o.Story,
    options: o.StorySettings,
    read_options: o.Reading,
    deployment: o.WithStore,
    batch_size: Annotated[
        int, Option(metavar="N", min=1, help="Records a batch; a batch summarises each day once.")
    ] = api.DEFAULT_BATCH,
    as_json: o.Json = False,
    format: Annotated[
        str | None, Option(metavar="F", callback=o.known_format, help="Print the timeline too.")
    ] = None,
    processes: o.Processes = None,
    strict: o.Strict = False,
) -> None:
    """Add articles to a stored story, and publish it.

    The options given become the story's settings; its others are kept.
    """
    check_name(story)
    reader = InputReader(inputs, read_options)
    tracked = TrackedIngest(reader, "ingest", story)
    with (
        tracked.store_and_records(deployment.store) as (opened, records),
        api.Stories(opened, processes=processes) as stories,
    ):
        report = stories.ingest(story, records, batch_size=batch_size, **options)
        report = tracked.record_run(opened, report)
        timeline = stories.publish(story)
        is_unasked = deployment.llm_url and settings_of(opened.head(story)).uses_llm

    warn_of_misses(report)
    if is_unasked and is_interactive():
        warn("note: the language model is asked by `serve`, `schedule` or `storysofar llm ask`")
    if as_json:
        print_json(report.to_dict())
    else:
        days = counted(len(report.days_recomputed), "day")
        summary = f"{counts_line(report)}; {days} recomputed; revision {timeline.revision}"
        (warn if format else print)(f"{story}: {summary}")
    if format:
        write(timeline, format)
    reader.finish(strict)
