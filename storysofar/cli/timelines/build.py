"""Commands that turn files of articles into timelines."""

import json
import sys
from dataclasses import asdict, replace
from typing import Annotated

from typer import Option

from storysofar import api
from storysofar.cli import options as o
from storysofar.cli.console import tally, warn, warn_of_misses, write
from storysofar.cli.input_reader import InputReader
from storysofar.cli.tracked_ingest import TrackedIngest
from storysofar.consumers.stories.settings import check_name
from storysofar.engine.domain.article import Article
from storysofar.engine.domain.settings import StoryOptions
from storysofar.formats.display_text import counted
from storysofar.formats.read_options import ReadOptions
from storysofar.processes.deployment import load


@o.grouped(options=o.story_options, how=o.read_options)
def build(
    inputs: o.Inputs,
    options: StoryOptions,
    how: ReadOptions,
    day: o.Day = None,
    format: o.Format = "text",
    processes: o.Processes = None,
    strict: o.Strict = False,
) -> None:
    """Print one timeline, or one day's log, keeping no state."""
    reading = InputReader(inputs, how)
    if day is None:
        write(api.build(reading, processes=processes, **options), format)
    else:
        write(api.build_log(reading, day, processes=processes, **options), format)
    reading.finish(strict)


@o.grouped(how=o.read_options)
def tag(inputs: o.Inputs, how: ReadOptions, strict: o.Strict = False) -> None:
    """Print the dates in each article's text, as JSON Lines."""
    from storysofar.engine.english import dates

    reading = InputReader(
        inputs, replace(how, keep_entities=True), progress=not sys.stdout.isatty()
    )
    for arrival in reading:
        if isinstance(article := arrival.item, Article):
            mentions = dates.tag(article.text, article.published.date())
            print(json.dumps({"id": article.id, "dates": list(map(asdict, mentions))}))
    reading.finish(strict)


@o.grouped(options=o.story_options, how=o.read_options)
def ingest(
    inputs: o.Inputs,
    story: o.Story,
    options: StoryOptions,
    how: ReadOptions,
    store: o.Store = None,
    batch_size: Annotated[
        int, Option(metavar="N", min=1, help="Records a batch; a batch summarises each day once.")
    ] = api.DEFAULT_BATCH,
    as_json: o.Json = False,
    format: Annotated[
        str | None, Option(metavar="F", callback=o.known_format, help="Print the timeline too.")
    ] = None,
    processes: o.Processes = None,
    strict: o.Strict = False,
    config: o.ConfigFile = None,
) -> None:
    """Add articles to a stored story, and publish it.

    The options given become the story's settings; its others are kept.
    """
    check_name(story)
    reading = InputReader(inputs, how)
    feeding = TrackedIngest(reading, "ingest", story)
    with (
        feeding.into(load(config, store=store).store) as (opened, records),
        api.Stories(opened, processes=processes) as stories,
    ):
        report = stories.ingest(story, records, batch_size=batch_size, **options)
        report = feeding.noted(opened, report)
        timeline = stories.publish(story)

    warn_of_misses(report)
    if as_json:
        print(json.dumps(report.to_dict()))
    else:
        days = counted(len(report.days_recomputed), "day")
        summary = f"{tally(report)}; {days} recomputed; revision {timeline.revision}"
        (warn if format else print)(f"{story}: {summary}")
    if format:
        write(timeline, format)
    reading.finish(strict)
