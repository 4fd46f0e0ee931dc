"""`storysofar evaluate`: score a method against a dataset's reference timelines."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Option

from storysofar.cli import options as o
from storysofar.cli.console import warn
from storysofar.engine.domain.article import Rejection
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import Settings
from storysofar.formats.display_text import counted

T = TypeVar("T")

Dataset = Annotated[Path, Argument(metavar="DATASET_DIR", help="A folder of topics, or one topic.")]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="Write the method's timelines to DIR/TOPIC/NAME.txt.")
]
Against = Annotated[
    str | None, Option(metavar="M2", help="Run this method too, and test the differences.")
]
StopWords = Annotated[
    Path | None, Option(metavar="FILE", help="The words that ROUGE ignores. [default: our own]")
]
IrregularForms = Annotated[
    Path | None, Option(metavar="FILE", help="Lines such as 'sank sink', for ROUGE's stemming.")
]
WithLeaked = Annotated[
    bool, Option("--with-leaked", help="Also read TOPIC/leaked.jsonl.gz, where there is one.")
]
Each = Annotated[bool, Option("--each", help="Print each reference's figures too.")]


def evaluate(
    dataset: Dataset,
    method: o.Method = None,
    out: Out = None,
    against: Against = None,
    stop_words: StopWords = None,
    irregular_forms: IrregularForms = None,
    with_leaked: WithLeaked = False,
    each: Each = False,
    as_json: o.Json = False,
) -> None:
    """Score a method against journalists' timelines."""
    from storysofar.api.model_loading import models_on
    from storysofar.evaluation.datasets import read_topics
    from storysofar.evaluation.report import as_text, report
    from storysofar.evaluation.trials import Trial, run_trials, save
    from storysofar.evaluation.word_lists import read_stems

    method = _spelled("default" if method is None else method)
    against = None if against is None else _spelled(against)
    if against == method:
        raise InvalidSetting(f"--against names the method under test, {method!r}; name another")
    methods = [method] if against is None else [method, against]
    stems = read_stems(stop_words, irregular_forms)
    topics = read_topics(dataset, leaked=with_leaked)
    if out:
        out.mkdir(parents=True, exist_ok=True)  # So that a bad path fails before the long part.

    trials: list[Trial] = []
    skipped: list[Rejection] = []
    with models_on(None) as models:
        for topic in _with_progress(topics):
            trials += run_trials(topic, topic.articles(skipped.append), methods, models, stems)
    if skipped:
        warn(f"skipped {counted(len(skipped), 'record')}, starting with {skipped[0]}")

    ours = [trial for trial in trials if trial.method == method]
    if out:
        for trial in ours:
            save(trial, out)
    results = report(ours, [trial for trial in trials if trial.method == against], each=each)
    print(json.dumps(results) if as_json else as_text(results))


def _spelled(method: str) -> str:
    """The method as trials name it."""
    return Settings().with_options(method=method).method


def _with_progress(topics: Sequence[T]) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not sys.stderr.isatty()) as bar:
        yield from bar.track(topics, description="Evaluating topics")
