"""Commands for a whole newswire: routing by query, the archive, and searching it."""

from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storysofar import api
from storysofar.cli import shared_options as o
from storysofar.cli.console import (
    asking_with_bar,
    counts_line,
    is_interactive,
    print_json,
    progress_bar,
    warn,
    warn_of_misses,
    warn_of_query,
    write,
)
from storysofar.cli.input_reader import InputReader
from storysofar.cli.tracked_ingest import TrackedIngest
from storysofar.engine.domain.errors import InvalidSetting, ShutdownRequested
from storysofar.engine.domain.settings import StoryOptions
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.formats.display_text import counted
from storysofar.processes.deployment_settings import DeploymentSettings, load
from storysofar.state.sqlite.archive import Archive


def route(
    inputs: o.Inputs,
    read_options: o.Reading,
    deployment: o.WithStoreAndArchive,
    processes: o.Processes = None,
    as_json: o.Json = False,
    strict: o.Strict = False,
) -> None:
    """Add articles to stories by their queries, find new stories, and publish."""
    reader = InputReader(inputs, read_options)
    tracked = TrackedIngest(reader, "route")
    with (
        tracked.store_and_records(deployment.store) as (opened, records),
        api.Stories(opened, processes=processes, discovery=deployment.discovery) as stories,
    ):
        routed = stories.route(records, archive=deployment.archive)
        routed = replace(routed, records=tracked.record_run(opened, routed.records))
        for story in routed.stories:
            stories.publish(story)
        suggested = len(stories.found.suggestions())
    warn_of_misses(routed.records)
    if suggested and is_interactive():
        warn(f"note: `storysofar found list` has {counted(suggested, 'suggestion')}")
    if as_json:
        print_json(routed.to_dict())
    else:
        print(f"{counts_line(routed.records)}; {routed.unmatched:,} matched no story")
        for story, report in routed.stories.items():
            print(f"{story}: {counts_line(report)}")
    reader.finish(strict)


def archive(
    read_options: o.Reading,
    inputs: Annotated[
        list[Path] | None,
        Argument(metavar="[INPUT...]", help="With none, keep reading Kafka.", allow_dash=True),
    ] = None,
    archive: o.Archive = None,
    kafka: o.Kafka = None,
    processes: o.Processes = None,
    as_json: o.Json = False,
    strict: o.Strict = False,
    metrics_port: o.MetricsPort = None,
    config: o.ConfigFile = None,
) -> None:
    """Tag articles into a searchable archive, from files or from Kafka."""
    deployment = load(config, archive=archive, kafka=kafka, metrics_port=metrics_port)
    if bool(inputs) == bool(kafka or (deployment.kafka and not inputs)):
        raise InvalidSetting("give either files to archive or --kafka HOST:PORT")
    if not inputs:
        from storysofar.consumers.kafka.archive_consumer import keep_archive
        from storysofar.processes.worker_process import monitored

        with (
            closing(Archive(_archive_path(deployment))) as opened,
            monitored("archive", deployment) as (monitor, stop),
            suppress(ShutdownRequested),
        ):
            keep_archive(opened, deployment, monitor, stop, processes)
        return
    reader = InputReader(inputs, read_options)
    report = api.archive(reader, _archive_path(deployment), processes=processes)
    report = reader.with_all_rejections(report)
    if as_json:
        print_json(report.counts() | report.warnings())
    else:
        print(f"{deployment.archive}: {counts_line(report)}")
    reader.finish(strict)


def search(
    query: Annotated[str, Argument(metavar="QUERY", help='Such as: "oil spill" AND (bp OR rig)')],
    options: o.StorySettings,
    deployment: o.WithStoreAndArchive,
    limit: Annotated[
        int, Option(metavar="N", min=1, help="Use at most this many, the best-matching.")
    ] = api.DEFAULT_LIMIT,
    follow: Annotated[
        str | None, Option(metavar="STORY", help="Make it a live story of this name.")
    ] = None,
    format: o.Format = "text",
    processes: o.Processes = None,
) -> None:
    """Print a timeline of the archived articles that match."""
    from storysofar.consumers.newswire.archive_search import nothing_found

    warn_of_query(query)
    if follow:
        write(_follow(deployment, follow, query, options, processes), format)
        return
    path = _archive_path(deployment)
    with asking_with_bar(deployment) as asking:
        found = api.search(query, path, limit=limit, processes=processes, asking=asking, **options)
    if found.llm_note:
        warn(found.llm_note)
    matched = counted(found.matched, "article")
    if found.capped:
        warn(f"{matched} match; the best {limit:,} were used. Raise --limit, or narrow the search.")
    elif not found.matched:
        warn(nothing_found(found.covers))
    write(found.timeline, format)


def _follow(
    deployment: DeploymentSettings,
    story: str,
    query: str,
    options: StoryOptions,
    processes: int | None,
) -> Timeline:
    """Make the search a live story. It gets the search's window, so that it shows the same days."""
    options = {"start": None, "end": None, **options}
    with api.connect(deployment.store, processes=processes) as stories:
        old = next((s.settings["query"] for s in stories.list_stories() if s.story == story), None)
        with progress_bar() as bar:
            task = bar.add_task("Filling from the archive", total=None)
            timeline = stories.follow(
                story,
                query,
                archive=_archive_path(deployment),
                progress=lambda done, total: bar.update(task, completed=done, total=total),
                **options,
            )
    if old not in (None, query):
        warn(
            f"note: articles that matched only the story's old query have left it. That was: {old}"
        )
    if not timeline.articles:
        warn("No article matches yet.")
    return timeline


def _archive_path(deployment: DeploymentSettings) -> Path:
    if not deployment.archive:
        raise InvalidSetting("no archive is named; give --archive FILE or set STORYSOFAR_ARCHIVE")
    return Path(deployment.archive)
